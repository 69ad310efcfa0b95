#include "kernels/isa/avx2.h"
#include "kernels/panel/loops.h"

/* A vector holds four columns of row r, then of row r + 4. The loads do the one step that crosses lanes.
 * Unconverted halves stay 16 bits wide, so it holds eight columns of those. */
enum { TILE_ROWS = 8, TILE_COLS = 4, TILE_COLS_OF_HALVES = 8 };

SB_INLINE __m128i load_row(sb_grid tile, size_t row) {
    if (row >= tile.rows)
        return _mm_setzero_si128();
    return sb_load128(tile.src + row * tile.src_stride_bytes, tile.cols * sb_src_bytes(tile.conversion));
}

SB_INLINE __m256i load_rows(sb_grid tile, size_t row) {
    const __m128i upper = load_row(tile, row);
    const __m128i lower = load_row(tile, row + 4);
    if (tile.conversion == SB_F16_TO_F32)
        return _mm256_castps_si256(_mm256_cvtph_ps(_mm_unpacklo_epi64(upper, lower)));
    return _mm256_set_m128i(lower, upper);
}

SB_INLINE void store_column(sb_grid tile, size_t col, __m256i column) {
    if (col >= tile.cols)
        return;
    uint8_t *dst = tile.dst + col * tile.dst_stride_bytes;
    if (tile.conversion == SB_F32_TO_F16)
        sb_store128(dst, _mm256_cvtps_ph(_mm256_castsi256_ps(column), 0), 2 * tile.rows, SB_STORE_CACHED);
    else if (tile.conversion == SB_F16_TO_F16)
        sb_store128(dst, _mm256_castsi256_si128(column), 2 * tile.rows, SB_STORE_CACHED);
    else
        sb_store256(dst, column, 4 * tile.rows, SB_STORE_CACHED);
}

/* Each lane of `columns` has four rows of one column and then of the next. */
SB_INLINE void store_two_columns(sb_grid tile, size_t col, __m256i columns) {
    const __m256i whole = _mm256_permute4x64_epi64(columns, _MM_SHUFFLE(3, 1, 2, 0));
    store_column(tile, col, whole);
    store_column(tile, col + 1, _mm256_castsi128_si256(_mm256_extracti128_si256(whole, 1)));
}

SB_INLINE void transpose_halves(sb_grid tile, const __m256i v[4]) {
    const __m256i left01 = _mm256_unpacklo_epi16(v[0], v[1]), right01 = _mm256_unpackhi_epi16(v[0], v[1]);
    const __m256i left23 = _mm256_unpacklo_epi16(v[2], v[3]), right23 = _mm256_unpackhi_epi16(v[2], v[3]);
    store_two_columns(tile, 0, _mm256_unpacklo_epi32(left01, left23));
    store_two_columns(tile, 2, _mm256_unpackhi_epi32(left01, left23));
    store_two_columns(tile, 4, _mm256_unpacklo_epi32(right01, right23));
    store_two_columns(tile, 6, _mm256_unpackhi_epi32(right01, right23));
}

SB_INLINE void transpose_tile(sb_grid tile) {
    const __m256i v[4] = {load_rows(tile, 0), load_rows(tile, 1), load_rows(tile, 2), load_rows(tile, 3)};
    if (tile.conversion == SB_F16_TO_F16) {
        transpose_halves(tile, v);
        return;
    }
    const __m256i low01 = _mm256_unpacklo_epi32(v[0], v[1]);
    const __m256i high01 = _mm256_unpackhi_epi32(v[0], v[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(v[2], v[3]);
    const __m256i high23 = _mm256_unpackhi_epi32(v[2], v[3]);
    store_column(tile, 0, _mm256_unpacklo_epi64(low01, low23));
    store_column(tile, 1, _mm256_unpackhi_epi64(low01, low23));
    store_column(tile, 2, _mm256_unpacklo_epi64(high01, high23));
    store_column(tile, 3, _mm256_unpackhi_epi64(high01, high23));
}

void sb_transpose_avx2(const sb_grid *grid) {
    if (grid->conversion == SB_F16_TO_F16)
        transpose_tiles(*grid, TILE_ROWS, TILE_COLS_OF_HALVES, SB_F16_TO_F16);
    else
        transpose_grid(grid, TILE_ROWS, TILE_COLS);
}
