/* Elements are transposed in their source type, and each column of eight is then converted. */
#include "kernels/convert/portable.h"

#include "kernels/panel/loops.h"

enum { TILE_ROWS = 8, TILE_COLS = 4 };

template <class D> SB_INLINE hn::Vec<D> load_row(D lanes, sb_grid tile, size_t row) {
    if (row >= tile.rows)
        return Zero(lanes);
    return sb_load128(lanes, tile.src + row * tile.src_stride_bytes, tile.cols * sizeof(hn::TFromD<D>));
}

/* A row of halves fills half a vector, so the first of three shuffles has no upper halves to mix. */
SB_INLINE void load_half_columns(sb_grid tile, u16x8 (&columns)[TILE_COLS]) {
    SB_UNROLL(4)
    for (size_t row = 0; row < 4; row++)
        columns[row] = InterleaveLower(load_row(u16, tile, row), load_row(u16, tile, row + 4));
    sb_shuffle(columns);
    sb_shuffle(columns);
}

SB_INLINE void load_float_columns(sb_grid tile, size_t first_row, u32x4 (&columns)[TILE_COLS]) {
    SB_UNROLL(4)
    for (size_t row = 0; row < 4; row++)
        columns[row] = load_row(u32, tile, first_row + row);
    sb_shuffle(columns);
    sb_shuffle(columns);
}

SB_INLINE void store_column(sb_grid tile, size_t col, sb_pair<u16x8> column) {
    if (col < tile.cols)
        store_converted(column, tile.dst + col * tile.dst_stride_bytes, tile.rows, SB_STORE_CACHED,
                        tile.conversion);
}

SB_INLINE void transpose_tile(sb_grid tile) {
    if (sb_src_bytes(tile.conversion) == sizeof(uint16_t)) {
        u16x8 columns[TILE_COLS];
        load_half_columns(tile, columns);
        SB_UNROLL(4)
        for (size_t col = 0; col < TILE_COLS; col++)
            store_column(tile, col, {columns[col], Zero(u16)});
    } else {
        u32x4 upper[TILE_COLS], lower[TILE_COLS];
        load_float_columns(tile, 0, upper);
        load_float_columns(tile, 4, lower);
        SB_UNROLL(4)
        for (size_t col = 0; col < TILE_COLS; col++)
            store_column(tile, col, {BitCast(u16, upper[col]), BitCast(u16, lower[col])});
    }
}

void sb_transpose_portable(const sb_grid *grid) {
    transpose_grid(grid, TILE_ROWS, TILE_COLS);
}
