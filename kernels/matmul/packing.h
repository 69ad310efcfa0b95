/* From GGUF blocks to the layouts of matmul.h, for every tier. Before it includes this, a tier defines
 *
 *   TRANSPOSE_ROWS, transpose_codes(codes, row_stride, quads, quad_stride)   that many rows' codes to quads
 *   sum_codes(codes)                                                         the sum of 32 signed bytes
 *   widen_scale(half) */
#ifndef SB_KERNELS_MATMUL_PACKING_H
#define SB_KERNELS_MATMUL_PACKING_H

#include "kernels/floats.h"
#include "kernels/matmul/hints.h"
#include "kernels/registry.h"

/* Four scales are joined in an integer register, which leaves the vector units alone and saves stores. */
SB_INLINE void gather_scales(const uint8_t *blocks, size_t row_bytes, uint8_t *scales) {
    UNROLLED (group, TRANSPOSE_ROWS / 4) {
        uint64_t four = 0;
        UNROLLED (i, 4)
            four |= (uint64_t)sb_read_u16(blocks + (4 * group + i) * row_bytes) << (16 * i);
        memcpy(scales + group * sizeof four, &four, sizeof four);
    }
}

/* n_blocks records from `width` rows of GGUF blocks, while as many bytes are prefetched from `ahead`. */
static __attribute__((noinline)) void pack_records(const uint8_t *src, size_t row_bytes, uint8_t *records,
                                                   size_t width, size_t n_blocks, uintptr_t ahead) {
    const size_t record_bytes = width * SB_Q4_0_BLOCK_BYTES;
    size_t lane = 0;
    for (; lane + TRANSPOSE_ROWS <= width; lane += TRANSPOSE_ROWS) {
        for (size_t block = 0; block < n_blocks; block++, ahead += TRANSPOSE_ROWS * SB_Q4_0_BLOCK_BYTES) {
            prefetch(ahead, TRANSPOSE_ROWS * SB_Q4_0_BLOCK_BYTES);
            const uint8_t *first = src + lane * row_bytes + block * SB_Q4_0_BLOCK_BYTES;
            uint8_t *record = records + block * record_bytes;
            transpose_codes(first + sizeof(uint16_t), row_bytes, record + sb_quad_offset(width, 0, lane),
                            width * SB_QUAD_BYTES);
            gather_scales(first, row_bytes, record + sb_scale_offset(lane));
        }
    }
    for (; lane < width; lane++)
        for (size_t block = 0; block < n_blocks; block++)
            sb_pack_block(src + lane * row_bytes + block * SB_Q4_0_BLOCK_BYTES,
                          records + block * record_bytes, width, lane);
}

SB_INLINE void pack(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {
    const size_t row_bytes = n_blocks * SB_Q4_0_BLOCK_BYTES;
    for (size_t row = 0; row < rows; row += SB_PANEL_ROWS)
        pack_records(src + row * row_bytes, row_bytes, dst + row * row_bytes, sb_panel_width(rows, row),
                     n_blocks, (uintptr_t)src + (row + SB_PANEL_ROWS) * row_bytes);
}

SB_INLINE void prepare(const uint8_t *src, sb_activations *dst, size_t n_blocks) {
    for (size_t block = 0; block < n_blocks; block++, src += SB_Q8_0_BLOCK_BYTES, dst++) {
        memcpy(dst->codes, src + sizeof(uint16_t), SB_BLOCK_LENGTH);
        dst->bias = -8 * sum_codes(src + sizeof(uint16_t));
        dst->scale = widen_scale(sb_read_u16(src));
    }
}

/* Tiers that differ only in how they multiply leave these to the tier below them. */
#define SB_LAYOUT_VARIANTS(tier)                                                                             \
    void sb_q4_0_pack_##tier(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {               \
        pack(src, dst, rows, n_blocks);                                                                      \
    }                                                                                                        \
    void sb_q4_0_prepare_##tier(const uint8_t *src, sb_activations *dst, size_t n_blocks) {                  \
        prepare(src, dst, n_blocks);                                                                         \
    }

#endif
