/* Slices of 8 rows: all but the integer sum, for the avx2 and avxvnni tiers. */
#ifndef SB_KERNELS_MATMUL_AVX2_SLICES_H
#define SB_KERNELS_MATMUL_AVX2_SLICES_H

#include "kernels/isa/avx2.h"
#include "kernels/matmul/x86.h"

typedef __m256i quad_bytes, partial_sums, block_sums;
typedef __m256 floats;

enum { TILE_VECTORS = 4, MOST_SLICE_ROWS = 8, TRANSPOSE_ROWS = 8 };

SB_INLINE size_t slice_rows(void) {
    return 8;
}

SB_INLINE size_t tile_slices(size_t vectors) {
    return vectors == 1 ? 4 : 2;
}

SB_INLINE quad_bytes load_quad(const uint8_t *src) {
    return sb_load256(src, 32);
}

SB_INLINE __m256i low_nibbles(quad_bytes w) {
    return _mm256_and_si256(w, _mm256_set1_epi8(15));
}

SB_INLINE __m256i high_nibbles(quad_bytes w) {
    return low_nibbles(_mm256_srli_epi16(w, 4));
}

SB_INLINE floats load_scales(const uint8_t *src) {
    return _mm256_cvtph_ps(sb_load128(src, 16));
}

SB_INLINE floats zero_floats(void) {
    return _mm256_setzero_ps();
}

SB_INLINE floats load_floats(const float *src) {
    return _mm256_loadu_ps(src);
}

SB_INLINE void store_floats(float *dst, floats totals) {
    _mm256_storeu_ps(dst, sb_canonical_ps(totals));
}

SB_INLINE floats add_block(floats total, block_sums sum, floats w_scale, float x_scale) {
    return _mm256_fmadd_ps(_mm256_cvtepi32_ps(sum), _mm256_mul_ps(w_scale, _mm256_set1_ps(x_scale)), total);
}

/* Register i holds rows i and i + 4, so a 4 x 4 transposition within each half leaves the rows in order. */
SB_INLINE void transpose_codes(const uint8_t *codes, size_t row_stride, uint8_t *quads, size_t quad_stride) {
    __m256i rows[4];
    SB_UNROLL(4)
    for (size_t i = 0; i < 4; i++)
        rows[i] = _mm256_set_m128i(sb_load128(codes + (i + 4) * row_stride, 16),
                                   sb_load128(codes + i * row_stride, 16));
    const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    const __m256i high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    sb_store256(quads, _mm256_unpacklo_epi64(low01, low23), 32, SB_STORE_CACHED);
    sb_store256(quads + quad_stride, _mm256_unpackhi_epi64(low01, low23), 32, SB_STORE_CACHED);
    sb_store256(quads + 2 * quad_stride, _mm256_unpacklo_epi64(high01, high23), 32, SB_STORE_CACHED);
    sb_store256(quads + 3 * quad_stride, _mm256_unpackhi_epi64(high01, high23), 32, SB_STORE_CACHED);
}

#endif
