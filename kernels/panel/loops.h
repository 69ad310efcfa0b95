/* The walk over tiles, for every tier. A tier's file supplies the function declared here. */
#ifndef SB_KERNELS_PANEL_LOOPS_H
#define SB_KERNELS_PANEL_LOOPS_H

#include "kernels/registry.h"

/* Transposes a grid of at most the tier's tile size. */
SB_INLINE void transpose_tile(sb_grid tile);

SB_INLINE void tile_at(sb_grid grid, size_t row, size_t col, size_t rows, size_t cols) {
    grid.src += row * grid.src_stride_bytes + col * sb_src_bytes(grid.conversion);
    grid.dst += col * grid.dst_stride_bytes + row * sb_dst_bytes(grid.conversion);
    grid.rows = rows;
    grid.cols = cols;
    transpose_tile(grid);
}

/* One row of tiles. */
SB_INLINE void transpose_strip(sb_grid grid, size_t row, size_t rows, size_t col, size_t end,
                               size_t tile_cols) {
    for (; end - col >= tile_cols; col += tile_cols)
        tile_at(grid, row, col, rows, tile_cols);
}

/* The grid goes in blocks of this many rows and columns, whose lines stay in the L1 cache until they are used
 * up. */
enum { BLOCK = 64 };

SB_INLINE void transpose_tiles(sb_grid grid, size_t tile_rows, size_t tile_cols, sb_conversion conversion) {
    grid.conversion = conversion;
    const size_t whole_cols = grid.cols / tile_cols * tile_cols;
    const size_t block_cols = BLOCK / tile_cols * tile_cols;
    for (size_t top = 0; top < grid.rows; top += BLOCK) {
        const size_t bottom = sb_min_size(top + BLOCK, grid.rows);
        for (size_t left = 0; left < whole_cols; left += block_cols) {
            const size_t right = sb_min_size(left + block_cols, whole_cols);
            size_t row = top;
            for (; bottom - row >= tile_rows; row += tile_rows)
                transpose_strip(grid, row, tile_rows, left, right, tile_cols);
            /* Panels of 4, 6, 12 or 24 rows end in a half or three quarters of a tile. */
            if (bottom - row == tile_rows / 2)
                transpose_strip(grid, row, tile_rows / 2, left, right, tile_cols);
            else if (bottom - row == tile_rows / 4 * 3)
                transpose_strip(grid, row, tile_rows / 4 * 3, left, right, tile_cols);
            else if (row < bottom)
                transpose_strip(grid, row, bottom - row, left, right, tile_cols);
        }
        for (size_t row = top; row < bottom && whole_cols < grid.cols; row += tile_rows)
            tile_at(grid, row, whole_cols, sb_min_size(bottom - row, tile_rows), grid.cols - whole_cols);
    }
}

SB_INLINE void transpose_grid(const sb_grid *grid, size_t tile_rows, size_t tile_cols) {
    if (grid->conversion == SB_F16_TO_F32)
        transpose_tiles(*grid, tile_rows, tile_cols, SB_F16_TO_F32);
    else if (grid->conversion == SB_F32_TO_F16)
        transpose_tiles(*grid, tile_rows, tile_cols, SB_F32_TO_F16);
    else if (grid->conversion == SB_F16_TO_F16)
        transpose_tiles(*grid, tile_rows, tile_cols, SB_F16_TO_F16);
    else
        transpose_tiles(*grid, tile_rows, tile_cols, SB_F32_TO_F32);
}

#endif
