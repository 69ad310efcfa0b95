/* Exact int32 products from hardware that only multiplies small floats. Include <samebits.h>. */
#ifndef SAMEBITS_LIMB_H
#define SAMEBITS_LIMB_H

#include "base.h"

/* What recombination writes in place of a bad total. No product of two int32 has this value. */
#define SB_LIMB_BAD_TOTAL INT64_MIN

/* Four-bit limbs. a = sum of a_i * 16^i, where limbs 0 to 6 are unsigned nibbles and limb 7 is a >> 28. A
 * product has 15 coefficients, each a sum of 8 terms. */
enum { SB_LIMB_TERMS = 8, SB_LIMB_SUMS = 15 };

/* `pairs` is [n_pairs][2], each a then b. x and y are [n_pairs][15][8]: x[p][s][i] = a_i, and
 * y[p][s][i] = b_(s-i), or +0 where there is no such limb. */
SB_API void sb_limb_expand_f16(const int32_t *pairs, uint16_t *x, uint16_t *y, size_t n_pairs);
SB_API void sb_limb_expand_i32(const int32_t *pairs, int32_t *x, int32_t *y, size_t n_pairs);

/* z[j] is the sum of p_i = x[8j + i] * y[8j + i] for i below 8. A pair makes 15 sums.
 *
 * For any f16 input: each p_i is exact in f32, ((p0 + p1) + (p2 + p3)) + ((p4 + p5) + (p6 + p7)) is added in
 * f32, and the result is rounded to f16. Every rounding is to nearest even, and a NaN is 0x7E00. On limbs
 * nothing rounds. The int32 form wraps modulo 2^32. */
SB_API void sb_limb_mulsum_f16(const uint16_t *x, const uint16_t *y, uint16_t *z, size_t n_sums);
SB_API void sb_limb_mulsum_i32(const int32_t *x, const int32_t *y, int32_t *z, size_t n_sums);

/* products[p] is the exact sum of z[p][s] * 16^s, for any z of shape [n_pairs][15].
 *
 * A pair gets SB_LIMB_BAD_TOTAL if a coefficient is a fraction, an infinity or a NaN (SB_NOT_INTEGER), or if
 * its total does not fit int64 (SB_TOTAL_OVERFLOW). The other pairs are unaffected. If both happen in one
 * call, the status is SB_NOT_INTEGER. */
SB_API sb_status sb_limb_recombine_f16(const uint16_t *z, int64_t *products, size_t n_pairs);
SB_API sb_status sb_limb_recombine_i32(const int32_t *z, int64_t *products, size_t n_pairs);

/* Eight-bit limbs in bf16, for the gate of gate.h. Limbs 0 to 2 are unsigned bytes and limb 3 is a >> 24. The
 * gate's 16 products, of 7 coefficients each, are one matrix product. Product k is term k % 4 of row k / 4,
 * without its sign. */
enum { SB_LIMB8_PRODUCTS = 16, SB_LIMB8_SUMS = 7, SB_LIMB8_ROWS = 112, SB_LIMB8_DEPTH = 16 };

/* 8 entries to weights [112][16]. If product k multiplies entry e by amplitude component c, then
 * weights[7k + s][4c + j] = e_(s-j). The rest is +0. */
SB_API void sb_limb8_weights(const int32_t *entries, uint16_t *weights);

/* Amplitudes [4][n] to limbs [16][n]: row 4c + j holds limb j of component c. */
SB_API void sb_limb8_expand(const int32_t *amplitudes, uint16_t *limbs, size_t n);

/* coefficients [112][n] = weights [112][16] times limbs [16][n].
 *
 * For any bf16 input: an output starts at +0 and takes sum = fma(weight, limb, sum) in f32, to nearest even,
 * for each nonzero weight of its row from left to right. As in a sparse product, a zero weight adds nothing,
 * even against an infinity or a NaN. A NaN is 0x7FC00000. On limbs nothing rounds. */
SB_API void sb_limb8_matmul(const uint16_t *weights, const uint16_t *limbs, float *coefficients, size_t n);

/* Coefficients [112][n] to products [16][n]: products[k][i] is the exact sum of
 * coefficients[7k + s][i] * 256^s. Bad data is treated as by sb_limb_recombine_f16, and a coefficient outside
 * the range of int32 counts as SB_NOT_INTEGER. */
SB_API sb_status sb_limb8_recombine(const float *coefficients, int64_t *products, size_t n);

#endif
