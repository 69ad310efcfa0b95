/* Slices of 4 rows: all but the integer sum, for the NEON tiers. */
#ifndef SB_KERNELS_MATMUL_NEON_SLICES_H
#define SB_KERNELS_MATMUL_NEON_SLICES_H

#include "kernels/isa/neon.h"
#include "kernels/matmul/arm.h"

typedef uint8x16_t quad_bytes;
typedef int32x4_t block_sums;
typedef float32x4_t floats;

enum { MOST_SLICE_ROWS = 4 };

SB_INLINE size_t slice_rows(void) {
    return MOST_SLICE_ROWS;
}

SB_INLINE size_t tile_slices(size_t vectors) {
    return vectors == 1 ? 4 : 2;
}

SB_INLINE quad_bytes load_quad(const uint8_t *src) {
    return vld1q_u8(src);
}

/* Nibbles are 0 to 15, so they are signed bytes too. */
SB_INLINE int8x16_t low_nibbles(quad_bytes w) {
    return vreinterpretq_s8_u8(vandq_u8(w, vdupq_n_u8(15)));
}

SB_INLINE int8x16_t high_nibbles(quad_bytes w) {
    return vreinterpretq_s8_u8(vshrq_n_u8(w, 4));
}

SB_INLINE floats load_scales(const uint8_t *src) {
    return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(src)));
}

SB_INLINE floats zero_floats(void) {
    return vdupq_n_f32(0);
}

SB_INLINE floats load_floats(const float *src) {
    return vld1q_f32(src);
}

SB_INLINE void store_floats(float *dst, floats totals) {
    vst1q_f32(dst, sb_canonical_f32(totals));
}

SB_INLINE floats add_block(floats total, block_sums sum, floats w_scale, float x_scale) {
    return vfmaq_f32(total, vcvtq_f32_s32(sum), vmulq_n_f32(w_scale, x_scale));
}

#endif
