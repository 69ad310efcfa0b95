#ifndef SB_KERNELS_CONVERT_H
#define SB_KERNELS_CONVERT_H

#include "kernels/kernel.h"

/* A copy within one type keeps every bit, even of a signalling NaN. */
typedef enum {
    SB_F16_TO_F32,
    SB_F32_TO_F16,
    SB_BF16_TO_F32,
    SB_F32_TO_BF16,
    SB_F32_TO_F32,
    SB_F16_TO_F16,
} sb_conversion;

SB_INLINE size_t sb_src_bytes(sb_conversion conversion) {
    return conversion == SB_F16_TO_F32 || conversion == SB_BF16_TO_F32 || conversion == SB_F16_TO_F16 ? 2 : 4;
}

SB_INLINE size_t sb_dst_bytes(sb_conversion conversion) {
    return conversion == SB_F32_TO_F16 || conversion == SB_F32_TO_BF16 || conversion == SB_F16_TO_F16 ? 2 : 4;
}

/* `rows` runs of `cols` source elements. Neither count is zero. */
typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    size_t src_stride_bytes, dst_stride_bytes;
    size_t rows, cols;
    sb_conversion conversion;
} sb_grid;

typedef void sb_grid_kernel(const sb_grid *grid, sb_store store);

/* Source row r becomes destination column r. There is no bf16 form. */
typedef void sb_transpose_kernel(const sb_grid *grid);

#endif
