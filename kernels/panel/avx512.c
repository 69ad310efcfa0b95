#include "kernels/isa/avx512.h"
#include "kernels/panel/loops.h"

enum { TILE = 16 };

SB_INLINE __m512i load_row(const uint8_t *src, size_t count, sb_conversion conversion) {
    if (conversion == SB_F16_TO_F32)
        return _mm512_castps_si512(sb_widen_ph(sb_load256(src, 2 * count)));
    if (conversion == SB_F16_TO_F16)
        return _mm512_cvtepu16_epi32(sb_load256(src, 2 * count));
    return sb_load512(src, 4 * count);
}

SB_INLINE void store_column(uint8_t *dst, __m512i column, size_t count, sb_conversion conversion) {
    if (conversion == SB_F32_TO_F16)
        sb_store256(dst, sb_narrow_ps(_mm512_castsi512_ps(column)), 2 * count, SB_STORE_CACHED);
    else if (conversion == SB_F16_TO_F16)
        sb_store256(dst, _mm512_cvtepi32_epi16(column), 2 * count, SB_STORE_CACHED);
    else
        sb_store512(dst, column, 4 * count, SB_STORE_CACHED);
}

/* Left to itself, the compiler keeps a pointer for each of the 32 rows and columns, and spills most of them.
 */
SB_INLINE size_t advance(size_t offset, size_t stride_bytes) {
    __asm__ volatile("" : "+r"(offset));
    return offset + stride_bytes;
}

SB_INLINE void transpose_tile(sb_grid tile) {
    __m512i v[TILE];
    SB_UNROLL(16)
    for (size_t row = 0, at = 0; row < TILE; row++, at = advance(at, tile.src_stride_bytes))
        v[row] =
            row < tile.rows ? load_row(tile.src + at, tile.cols, tile.conversion) : _mm512_setzero_si512();
    SB_UNROLL(4)
    for (size_t quad = 0; quad < TILE; quad += 4)
        sb_transpose_within_lanes(v + quad);

    /* 128-bit lane l of v[4q + j] now holds rows 4q to 4q + 3 of column 4l + j. */
    SB_UNROLL(4)
    for (size_t j = 0; j < 4; j++) {
        const __m512i top_even = _mm512_shuffle_i32x4(v[j], v[4 + j], 0x88);
        const __m512i top_odd = _mm512_shuffle_i32x4(v[j], v[4 + j], 0xDD);
        const __m512i bottom_even = _mm512_shuffle_i32x4(v[8 + j], v[12 + j], 0x88);
        const __m512i bottom_odd = _mm512_shuffle_i32x4(v[8 + j], v[12 + j], 0xDD);
        v[j] = _mm512_shuffle_i32x4(top_even, bottom_even, 0x88);
        v[4 + j] = _mm512_shuffle_i32x4(top_odd, bottom_odd, 0x88);
        v[8 + j] = _mm512_shuffle_i32x4(top_even, bottom_even, 0xDD);
        v[12 + j] = _mm512_shuffle_i32x4(top_odd, bottom_odd, 0xDD);
    }
    SB_UNROLL(16)
    for (size_t col = 0, at = 0; col < TILE; col++, at = advance(at, tile.dst_stride_bytes))
        if (col < tile.cols)
            store_column(tile.dst + at, v[col], tile.rows, tile.conversion);
}

void sb_transpose_avx512(const sb_grid *grid) {
    transpose_grid(grid, TILE, TILE);
}
