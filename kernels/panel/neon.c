#include "kernels/isa/neon.h"
#include "kernels/panel/loops.h"

/* A column is one vector of f16, or a pair of vectors of f32. */
enum { TILE_ROWS = 8, TILE_COLS = 4 };

SB_INLINE uint32x4_t load_words(sb_grid tile, size_t row) {
    if (row >= tile.rows)
        return vdupq_n_u32(0);
    return vreinterpretq_u32_u8(sb_load128(tile.src + row * tile.src_stride_bytes, 4 * tile.cols));
}

SB_INLINE uint32x4x4_t columns_of_words(sb_grid tile, size_t row) {
    const uint32x4x2_t rows02 = vzipq_u32(load_words(tile, row), load_words(tile, row + 2));
    const uint32x4x2_t rows13 = vzipq_u32(load_words(tile, row + 1), load_words(tile, row + 3));
    const uint32x4x2_t cols01 = vzipq_u32(rows02.val[0], rows13.val[0]);
    const uint32x4x2_t cols23 = vzipq_u32(rows02.val[1], rows13.val[1]);
    return (uint32x4x4_t){{cols01.val[0], cols01.val[1], cols23.val[0], cols23.val[1]}};
}

SB_INLINE uint8x8_t load_halves(sb_grid tile, size_t row) {
    return row < tile.rows ? sb_load64(tile.src + row * tile.src_stride_bytes, 2 * tile.cols) : vdup_n_u8(0);
}

/* Two rows as f16, end to end. */
SB_INLINE uint16x8_t two_rows(sb_grid tile, size_t row) {
    if (tile.conversion != SB_F32_TO_F16)
        return vreinterpretq_u16_u8(vcombine_u8(load_halves(tile, row), load_halves(tile, row + 1)));
    const float16x4_t first = vcvt_f16_f32(vreinterpretq_f32_u32(load_words(tile, row)));
    return vreinterpretq_u16_f16(vcvt_high_f16_f32(first, vreinterpretq_f32_u32(load_words(tile, row + 1))));
}

/* If either side is f16 the tile is transposed as f16, which takes half the shuffles. */
SB_INLINE uint16x8x4_t columns_of_halves(sb_grid tile) {
    const uint16x8x2_t upper = vuzpq_u16(two_rows(tile, 0), two_rows(tile, 2));
    const uint16x8x2_t lower = vuzpq_u16(two_rows(tile, 4), two_rows(tile, 6));
    const uint16x8x2_t cols02 = vuzpq_u16(upper.val[0], lower.val[0]);
    const uint16x8x2_t cols13 = vuzpq_u16(upper.val[1], lower.val[1]);
    return (uint16x8x4_t){{cols02.val[0], cols13.val[0], cols02.val[1], cols13.val[1]}};
}

SB_INLINE void store_column(sb_grid tile, size_t col, float16x8_t halves) {
    uint8_t *dst = tile.dst + col * tile.dst_stride_bytes;
    if (tile.conversion == SB_F16_TO_F32)
        sb_store256(dst, vreinterpretq_u8_f32(vcvt_f32_f16(vget_low_f16(halves))),
                    vreinterpretq_u8_f32(vcvt_high_f32_f16(halves)), 4 * tile.rows);
    else
        sb_store128(dst, vreinterpretq_u8_f16(halves), 2 * tile.rows);
}

SB_INLINE void transpose_tile(sb_grid tile) {
    if (tile.conversion == SB_F32_TO_F32) {
        const uint32x4x4_t upper = columns_of_words(tile, 0), lower = columns_of_words(tile, 4);
        SB_UNROLL(4)
        for (size_t col = 0; col < TILE_COLS; col++)
            if (col < tile.cols)
                sb_store256(tile.dst + col * tile.dst_stride_bytes, vreinterpretq_u8_u32(upper.val[col]),
                            vreinterpretq_u8_u32(lower.val[col]), 4 * tile.rows);
        return;
    }
    const uint16x8x4_t columns = columns_of_halves(tile);
    SB_UNROLL(4)
    for (size_t col = 0; col < TILE_COLS; col++)
        if (col < tile.cols)
            store_column(tile, col, vreinterpretq_f16_u16(columns.val[col]));
}

void sb_transpose_neon(const sb_grid *grid) {
    transpose_grid(grid, TILE_ROWS, TILE_COLS);
}
