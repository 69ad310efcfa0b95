/* Inputs for recombination, with limbs of 4 or 8 bits. */
#ifndef SB_TESTS_CHECK_COEFFICIENTS_H
#define SB_TESTS_CHECK_COEFFICIENTS_H

#include "tools/random.h"

/* The kinds of case. Only the last holds non-integers, so the others show whether a status is missed or
 * raised without cause. */
typedef enum { TOTALS_FIT, ONE_TOTAL_AT_THE_EDGE, ANY_INTEGERS, SOME_NON_INTEGERS, TOTAL_KINDS } total_kind;

/* The digits of a total, with random carries moved between them. They are below 2048, so f16 holds them. At
 * the edge the total is within 2 of either end of int64, on either side. */
static inline void draw_coefficients(rng *r, int32_t *coefficients, int bits, int at_the_edge) {
    const int top = 2 * (32 / bits) - 2;
    const int32_t base = 1 << bits;
    const uint64_t draw = random_u64(r);
    for (int s = 0; s < top; s++)
        coefficients[s] = at_the_edge ? 0 : (int32_t)(draw >> (bits * s)) & (base - 1);
    const int32_t limit = 1 << (63 - bits * top);
    if (at_the_edge) {
        coefficients[0] = (int32_t)random_below(r, 4) - 2;
        coefficients[top] = draw & 1 ? limit : -limit;
    } else {
        coefficients[top] = (int32_t)random_below(r, 2 * (size_t)limit) - limit;
    }
    for (int s = 0; s < top; s++) {
        const int32_t carry = (int32_t)random_below(r, 13) - 6;
        coefficients[s] -= carry * base;
        coefficients[s + 1] += carry;
    }
}

#endif
