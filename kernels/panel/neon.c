#include "kernels/isa/neon.h"
#include "kernels/panel/loops.h"

/* Two 4 x 4 transpositions, one above the other, so that a column is stored as a pair of vectors. */
enum { TILE_ROWS = 8, TILE_COLS = 4 };

SB_INLINE uint32x4_t load_row(sb_grid tile, size_t row) {
    if (row >= tile.rows)
        return vdupq_n_u32(0);
    const uint8_t *src = tile.src + row * tile.src_stride_bytes;
    if (tile.conversion == SB_F16_TO_F32)
        return vreinterpretq_u32_f32(vcvt_f32_f16(vreinterpret_f16_u8(sb_load64(src, 2 * tile.cols))));
    if (tile.conversion == SB_F16_TO_F16)
        return vmovl_u16(vreinterpret_u16_u8(sb_load64(src, 2 * tile.cols)));
    return vreinterpretq_u32_u8(sb_load128(src, 4 * tile.cols));
}

SB_INLINE uint32x4x4_t load_columns(sb_grid tile, size_t row) {
    const uint32x4x2_t rows02 = vzipq_u32(load_row(tile, row), load_row(tile, row + 2));
    const uint32x4x2_t rows13 = vzipq_u32(load_row(tile, row + 1), load_row(tile, row + 3));
    const uint32x4x2_t cols01 = vzipq_u32(rows02.val[0], rows13.val[0]);
    const uint32x4x2_t cols23 = vzipq_u32(rows02.val[1], rows13.val[1]);
    return (uint32x4x4_t){{cols01.val[0], cols01.val[1], cols23.val[0], cols23.val[1]}};
}

SB_INLINE void store_column(sb_grid tile, size_t col, uint32x4_t upper, uint32x4_t lower) {
    uint8_t *dst = tile.dst + col * tile.dst_stride_bytes;
    if (tile.conversion == SB_F32_TO_F16) {
        const float16x8_t halves =
            vcvt_high_f16_f32(vcvt_f16_f32(vreinterpretq_f32_u32(upper)), vreinterpretq_f32_u32(lower));
        sb_store128(dst, vreinterpretq_u8_f16(halves), 2 * tile.rows);
    } else if (tile.conversion == SB_F16_TO_F16) {
        const uint16x8_t halves = vuzp1q_u16(vreinterpretq_u16_u32(upper), vreinterpretq_u16_u32(lower));
        sb_store128(dst, vreinterpretq_u8_u16(halves), 2 * tile.rows);
    } else {
        sb_store256(dst, vreinterpretq_u8_u32(upper), vreinterpretq_u8_u32(lower), 4 * tile.rows);
    }
}

SB_INLINE void transpose_tile(sb_grid tile) {
    const uint32x4x4_t upper = load_columns(tile, 0);
    const uint32x4x4_t lower = load_columns(tile, 4);
    SB_UNROLL(4)
    for (size_t col = 0; col < TILE_COLS; col++)
        if (col < tile.cols)
            store_column(tile, col, upper.val[col], lower.val[col]);
}

void sb_transpose_neon(const sb_grid *grid) {
    transpose_grid(grid, TILE_ROWS, TILE_COLS);
}
