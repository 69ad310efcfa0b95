/* What the Arm tiers share. SVE's unpacked product packs with NEON too, which beats gathers on short vectors.
 */
#ifndef SB_KERNELS_MATMUL_ARM_H
#define SB_KERNELS_MATMUL_ARM_H

#include "kernels/floats.h"
#include "kernels/matmul/matmul.h"

#include <arm_neon.h>

/* The tiles are written in an order that fits the registers. gcc's first scheduling pass would hoist loads
 * until they spill. */
#ifndef __clang__
#pragma GCC optimize("no-schedule-insns")
#endif

enum { TRANSPOSE_ROWS = 8 };

SB_INLINE void transpose_codes(const uint8_t *codes, size_t row_stride, uint8_t *quads, size_t quad_stride) {
    SB_UNROLL(2)
    for (size_t first = 0; first < TRANSPOSE_ROWS; first += 4) {
        uint32x4_t rows[4];
        SB_UNROLL(4)
        for (size_t i = 0; i < 4; i++)
            rows[i] = vreinterpretq_u32_u8(vld1q_u8(codes + (first + i) * row_stride));
        const uint32x4_t low02 = vzip1q_u32(rows[0], rows[2]), high02 = vzip2q_u32(rows[0], rows[2]);
        const uint32x4_t low13 = vzip1q_u32(rows[1], rows[3]), high13 = vzip2q_u32(rows[1], rows[3]);
        uint8_t *dst = quads + first * SB_QUAD_BYTES;
        vst1q_u8(dst, vreinterpretq_u8_u32(vzip1q_u32(low02, low13)));
        vst1q_u8(dst + quad_stride, vreinterpretq_u8_u32(vzip2q_u32(low02, low13)));
        vst1q_u8(dst + 2 * quad_stride, vreinterpretq_u8_u32(vzip1q_u32(high02, high13)));
        vst1q_u8(dst + 3 * quad_stride, vreinterpretq_u8_u32(vzip2q_u32(high02, high13)));
    }
}

SB_INLINE int32_t sum_codes(const uint8_t *codes) {
    const int8_t *bytes = (const int8_t *)codes;
    return vaddvq_s16(vpadalq_s8(vpaddlq_s8(vld1q_s8(bytes)), vld1q_s8(bytes + 16)));
}

SB_INLINE float widen_scale(uint16_t half) {
    return vgetq_lane_f32(vcvt_f32_f16(vreinterpret_f16_u16(vdup_n_u16(half))), 0);
}

#endif
