/* Loads and stores of a vector's first `bytes` bytes; a load pads with zeros. With a constant full size each
 * is one instruction.
 *
 * NEON variants ignore SB_STORE_STREAMING: Cortex and Neoverse cores notice a run of whole-line writes and
 * stop allocating by themselves (write streaming), and the STNP hint has no intrinsic. */
#ifndef SB_KERNELS_ISA_NEON_H
#define SB_KERNELS_ISA_NEON_H

#include "kernels/floats.h"
#include "kernels/isa/pieces.h"

#include <arm_neon.h>

SB_INLINE uint8x8_t sb_load64(const void *src, size_t bytes) {
    return bytes == 8 ? vld1_u8(src) : vcreate_u8(sb_load_piece(src, bytes));
}

SB_INLINE uint8x16_t sb_load128(const void *src, size_t bytes) {
    if (bytes == 16)
        return vld1q_u8(src);
    const uint8x8_t piece = sb_load64((const uint8_t *)src + (bytes & 8), bytes & 7);
    return bytes & 8 ? vcombine_u8(vld1_u8(src), piece) : vcombine_u8(piece, vdup_n_u8(0));
}

SB_INLINE uint8x16x2_t sb_load256(const void *src, size_t bytes) {
    if (bytes <= 16)
        return (uint8x16x2_t){{sb_load128(src, bytes), vdupq_n_u8(0)}};
    return (uint8x16x2_t){{vld1q_u8(src), sb_load128((const uint8_t *)src + 16, bytes - 16)}};
}

SB_INLINE void sb_store64(void *dst, uint8x8_t value, size_t bytes) {
    if (bytes == 8)
        vst1_u8(dst, value);
    else
        sb_store_piece(dst, vget_lane_u64(vreinterpret_u64_u8(value), 0), bytes);
}

SB_INLINE void sb_store128(void *dst, uint8x16_t value, size_t bytes) {
    if (bytes == 16) {
        vst1q_u8(dst, value);
        return;
    }
    if (bytes & 8)
        vst1_u8(dst, vget_low_u8(value));
    sb_store64((uint8_t *)dst + (bytes & 8), bytes & 8 ? vget_high_u8(value) : vget_low_u8(value), bytes & 7);
}

SB_INLINE void sb_store256(void *dst, uint8x16_t low, uint8x16_t high, size_t bytes) {
    if (bytes <= 16) {
        sb_store128(dst, low, bytes);
        return;
    }
    vst1q_u8(dst, low);
    sb_store128((uint8_t *)dst + 16, high, bytes - 16);
}

SB_INLINE float32x4_t sb_canonical_f32(float32x4_t value) {
    return vbslq_f32(vceqq_f32(value, value), value, vreinterpretq_f32_u32(vdupq_n_u32(SB_F32_NAN)));
}

#endif
