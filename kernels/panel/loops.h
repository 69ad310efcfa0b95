/* The walk over tiles, for every tier. A tier's file supplies the function declared here. */
#ifndef SB_KERNELS_PANEL_LOOPS_H
#define SB_KERNELS_PANEL_LOOPS_H

#include "kernels/registry.h"

/* Transposes a grid of at most the tier's tile size. Elements travel in 32-bit lanes, whatever their type. */
SB_INLINE void transpose_tile(sb_grid tile);

SB_INLINE void tile_at(sb_grid grid, size_t row, size_t col, size_t rows, size_t cols) {
    grid.src += row * grid.src_stride_bytes + col * sb_src_bytes(grid.conversion);
    grid.dst += col * grid.dst_stride_bytes + row * sb_dst_bytes(grid.conversion);
    grid.rows = rows;
    grid.cols = cols;
    transpose_tile(grid);
}

/* A band is as tall as the tallest usual panel. So packing writes its panel from start to end, and unpacking
 * keeps a band's lines in the cache until they are used up. */
enum { BAND_ROWS = 64 };

SB_INLINE void transpose_tiles(sb_grid grid, size_t tile_rows, size_t tile_cols, sb_conversion conversion) {
    grid.conversion = conversion;
    for (size_t band = 0; band < grid.rows; band += BAND_ROWS) {
        const size_t end = sb_min_size(band + BAND_ROWS, grid.rows);
        for (size_t col = 0; col < grid.cols; col += tile_cols) {
            const size_t cols = sb_min_size(grid.cols - col, tile_cols);
            size_t row = band;
            if (cols == tile_cols) {
                for (; end - row >= tile_rows; row += tile_rows)
                    tile_at(grid, row, col, tile_rows, tile_cols);
                if (end - row >= tile_rows / 2) {
                    tile_at(grid, row, col, tile_rows / 2, tile_cols);
                    row += tile_rows / 2;
                }
            }
            for (; row < end; row += tile_rows)
                tile_at(grid, row, col, sb_min_size(end - row, tile_rows), cols);
        }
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
