#include "kernels/requant/lanes/portable.h"

#include "kernels/affine/affine.h"

struct constants {
    f32x4 scale;
    vector zero_point;
};

SB_INLINE constants derive(vector m, vector, vector post, sb_recipe recipe) {
    return {BitCast(f32, m), post - splat(recipe.offset)};
}

/* A zero point lies within the output type, so anything beyond 2^22 saturates just as 2^22 does. */
SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const f32x4 v = BitCast(f32, t);
    const f32x4 value =
        recipe.form == SB_FORM_DIVIDE ? IfThenZeroElse(IsNaN(v), v) / k.scale : ConvertTo(f32, t) * k.scale;
    return sb_nearest_int(Min(Max(value, Set(f32, -0x1p22f)), Set(f32, 0x1p22f))) + k.zero_point;
}

/* Unfused, which keeps the bracket: rounding cannot carry a product past the quotient, itself a float. */
SB_INLINE vector round_product(vector v, vector r) {
    return BitCast(i32, BitCast(f32, v) * BitCast(f32, r) + BitCast(f32, splat(SB_ROUNDER)));
}

SB_INLINE hn::Mask128<float> equal(vector a, vector b) {
    return BitCast(f32, a) == BitCast(f32, b);
}

SB_INLINE bool all_equal(vector a0, vector a1, vector b0, vector b1, vector c0, vector c1, vector d0,
                         vector d1) {
    return AllTrue(f32, And(And(equal(a0, a1), equal(b0, b1)), And(equal(c0, c1), equal(d0, d1))));
}

SB_INLINE size_t dequantize_lanes() {
    return 8;
}

/* Interleaving makes each byte the low bits of 2^23. */
SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const u16x8 q = PromoteTo(u16, LowerHalf(sb_load128(u8, src, count) ^ Set(u8, scale.flip)));
    const sb_pair<f32x4> raised = sb_interleave(f32, q, Set(u16, SB_TWO_TO_23 >> 16));
    const f32x4 zero = BitCast(f32, splat(SB_TWO_TO_23 | scale.zero_point));
    const f32x4 step = Set(f32, scale.scale);
    sb_store256<f32x4>(dst, {(raised.first - zero) * step, (raised.second - zero) * step}, 4 * count, store);
}

#include "kernels/affine/bracket.h"
#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(portable)
