/* The scalar specification of splitting and recombining, for limbs of 4 or 8 bits. */
#ifndef SB_KERNELS_LIMB_ELEMENT_H
#define SB_KERNELS_LIMB_ELEMENT_H

#include "kernels/floats.h"

/* Limb i of a value. The top one carries the sign, and those that do not exist are 0. */
static inline int32_t sb_limb_of(int32_t value, int i, int bits) {
    const int top = 32 / bits - 1;
    if (i < 0 || i > top)
        return 0;
    return i == top ? value >> (bits * i) : value >> (bits * i) & ((1 << bits) - 1);
}

/* What recombination has met so far. */
typedef struct {
    bool not_integer, overflow;
} sb_limb_faults;

static inline sb_status sb_limb_status(sb_limb_faults faults) {
    return faults.not_integer ? SB_NOT_INTEGER : faults.overflow ? SB_TOTAL_OVERFLOW : SB_OK;
}

/* The sum of coefficients[s] * 2^(bits * s), which can need 88 bits. It is taken as low + high * 2^32: no
 * weight within a half is above 2^28, so both stay below 2^60. */
static inline int64_t sb_limb_total(const int32_t *coefficients, int bits, sb_limb_faults *faults) {
    const int limbs = 32 / bits;
    int64_t halves[2] = {0, 0};
    for (int s = 0; s < 2 * limbs - 1; s++)
        halves[s / limbs] += coefficients[s] * ((int64_t)1 << (bits * (s % limbs)));
    const int64_t top = halves[1] + (halves[0] >> 32);
    if (top < INT32_MIN || top > INT32_MAX) {
        faults->overflow = true;
        return SB_LIMB_BAD_TOTAL;
    }
    return top * ((int64_t)1 << 32) + (uint32_t)halves[0];
}

static inline int64_t sb_limb_total_of_floats(const float *coefficients, int bits, sb_limb_faults *faults) {
    int32_t integers[SB_LIMB_SUMS];
    for (int s = 0; s < 2 * (32 / bits) - 1; s++) {
        const float value = coefficients[s];
        if (!(value >= -0x1p31f && value < 0x1p31f) || (float)(int32_t)value != value) {
            faults->not_integer = true;
            return SB_LIMB_BAD_TOTAL;
        }
        integers[s] = (int32_t)value;
    }
    return sb_limb_total(integers, bits, faults);
}

#endif
