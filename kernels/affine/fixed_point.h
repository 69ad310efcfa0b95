/* The step of quantize.h on x86, by one product with 16 bits of fraction.
 *
 * With q = fl(v / scale), the code is the floor of T / 2^16 for T = 2^16 * (q + zero_point + 1/2), unless T
 * is a multiple of 2^16, which is a tie. The step takes y = rint(fma(v, 2^16 * fl(1 / scale), addend)) for T
 * + 1.5. From |y| = 2^23 both saturate alike. Below that, |q| < 256, and y is off by less than 2.25: under 1
 * from the reciprocal, 1/2 from the rounding of q, 1/4 from that of the sum and 1/2 from rint. So if the low
 * half of y is at least 4, its high half is the code. x86 converts a NaN or an overflow to 2^31, whose low
 * half is 0.
 *
 * Saturating both halves to signed bytes gives the code in the high one, and keeps whether the low one, read
 * as unsigned, is under 4. */
#ifndef SB_KERNELS_AFFINE_FIXED_POINT_H
#define SB_KERNELS_AFFINE_FIXED_POINT_H

#include "kernels/affine/affine.h"

enum { LEAST_SURE_FRACTION = 4 };

/* A tier's file supplies these. */
SB_INLINE float reciprocal_of(float scale);

/* rint(fma(v, factor, addend)) for two vectors of floats, each 16-bit half saturated to a byte. */
SB_INLINE vector to_fixed_point(const int32_t *src, float factor, float addend);
SB_INLINE bool any_near_a_tie(vector first, vector second);

/* XORs the high bytes with `flip` and stores them in the order of the floats. */
SB_INLINE void store_codes(uint8_t *dst, vector first, vector second, int32_t flip, sb_store store);

/* At a moderate scale its scalar arithmetic is exact, and so the same in any floating-point mode. */
SB_INLINE bool multiply_four(const int32_t *src, uint8_t *dst, float reciprocal, int32_t zero_point,
                             sb_store store, sb_recipe recipe) {
    const float factor = reciprocal * 0x1p16f, addend = (float)(zero_point * 0x10000 + 0x8000) + 1.5f;
    const vector first = to_fixed_point(src, factor, addend);
    const vector second = to_fixed_point(src + 2 * lanes(), factor, addend);
    if (SB_UNLIKELY(any_near_a_tie(first, second)))
        return false;
    store_codes(dst, first, second, recipe.offset, store);
    return true;
}

#endif
