/* The step of quantize.h on x86, by one product with 16 bits of fraction.
 *
 * With q = fl(v / scale), the code is the floor of T / 2^16 for T = 2^16 * (q + zero_point + 1/2), unless T
 * is a multiple of 2^16, which is a tie. The step takes y = rint(fma(v, 2^16 * fl(1 / scale), addend)) for T
 * + 1.5. From |y| = 2^23 both saturate alike. Below that, |q| < 256, and y is off by less than 2.25: under 1
 * from the reciprocal, 1/2 from the rounding of q, 1/4 from that of the sum and 1/2 from rint. So if the low
 * half of y is at least 4, its high half is the code. x86 converts a NaN or an overflow to 2^31, whose low
 * half is 0. */
#ifndef SB_KERNELS_AFFINE_FIXED_POINT_H
#define SB_KERNELS_AFFINE_FIXED_POINT_H

#include "kernels/affine/affine.h"

enum { LEAST_SURE_FRACTION = 4 };

/* A tier's file supplies these three. The first is rint(fma(v, factor, addend)) for a vector of floats. */
SB_INLINE vector to_fixed_point(const int32_t *src, float factor, float addend);
SB_INLINE bool any_near_a_tie(vector a, vector b, vector c, vector d);

/* Saturates the high halves to bytes, XORs them with `flip` and stores them in order. */
SB_INLINE void store_high_halves(uint8_t *dst, vector a, vector b, vector c, vector d, int32_t flip,
                                 sb_store store);

SB_INLINE bool multiply_four(const int32_t *src, uint8_t *dst, float reciprocal, int32_t zero_point,
                             sb_store store, sb_recipe recipe) {
    const float factor = reciprocal * 0x1p16f, addend = (float)(zero_point * 0x10000 + 0x8000) + 1.5f;
    const size_t n = lanes();
    const vector a = to_fixed_point(src, factor, addend), b = to_fixed_point(src + n, factor, addend);
    const vector c = to_fixed_point(src + 2 * n, factor, addend),
                 d = to_fixed_point(src + 3 * n, factor, addend);
    if (SB_UNLIKELY(any_near_a_tie(a, b, c, d)))
        return false;
    store_high_halves(dst, a, b, c, d, recipe.offset, store);
    return true;
}

#endif
