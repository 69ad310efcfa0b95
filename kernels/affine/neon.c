#include "kernels/requant/lanes/neon.h"

#include "kernels/affine/affine.h"

typedef struct {
    float32x4_t scale;
    vector zero_point;
} constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    (void)s;
    return (constants){vreinterpretq_f32_s32(m), add_lanes(post, splat(-recipe.offset))};
}

/* Arm's conversion saturates and gives 0 for a NaN, so it needs no clamp before it. */
SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const float32x4_t scaled = recipe.form == SB_FORM_DIVIDE ? vdivq_f32(vreinterpretq_f32_s32(t), k.scale)
                                                             : vmulq_f32(vcvtq_f32_s32(t), k.scale);
    return vqaddq_s32(vcvtnq_s32_f32(scaled), k.zero_point);
}

SB_INLINE vector round_product(vector v, vector r) {
    return vreinterpretq_s32_f32(vfmaq_f32(vreinterpretq_f32_s32(splat(SB_ROUNDER)), vreinterpretq_f32_s32(v),
                                           vreinterpretq_f32_s32(r)));
}

SB_INLINE uint32x4_t equal(vector a, vector b) {
    return vceqq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b));
}

SB_INLINE bool all_equal(vector a0, vector a1, vector b0, vector b1, vector c0, vector c1, vector d0,
                         vector d1) {
    return vminvq_u32(
        vandq_u32(vandq_u32(equal(a0, a1), equal(b0, b1)), vandq_u32(equal(c0, c1), equal(d0, d1))));
}

SB_INLINE size_t dequantize_lanes(void) {
    return 16;
}

/* Zipping with 0x4B00 makes each 16-bit value the low bits of 2^23, where a float counts in ones. Unlike a
 * widening move and a conversion, the zip and the subtraction run on every vector pipe. */
SB_INLINE void dequantize_eight(uint8x16_t halves, float *dst, size_t count, sb_byte_scale scale) {
    const uint16x8_t q = vreinterpretq_u16_u8(halves), two_to_23 = vdupq_n_u16(SB_TWO_TO_23 >> 16);
    const float32x4_t zero = vreinterpretq_f32_s32(splat(SB_TWO_TO_23 | scale.zero_point));
    const float32x4_t low = vsubq_f32(vreinterpretq_f32_u16(vzip1q_u16(q, two_to_23)), zero);
    const float32x4_t high = vsubq_f32(vreinterpretq_f32_u16(vzip2q_u16(q, two_to_23)), zero);
    sb_store256(dst, vreinterpretq_u8_f32(vmulq_n_f32(low, scale.scale)),
                vreinterpretq_u8_f32(vmulq_n_f32(high, scale.scale)), 4 * count);
}

SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    (void)store;
    const uint8x16_t q = veorq_u8(sb_load128(src, count), vdupq_n_u8(scale.flip));
    dequantize_eight(vzip1q_u8(q, vdupq_n_u8(0)), dst, sb_min_size(count, 8), scale);
    if (count > 8)
        dequantize_eight(vzip2q_u8(q, vdupq_n_u8(0)), dst + 8, count - 8, scale);
}

#include "kernels/affine/bracket.h"
#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(neon)
