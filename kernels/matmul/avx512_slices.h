/* Slices of 16 rows: all but the integer sum, for the AVX-512 tiers. */
#ifndef SB_KERNELS_MATMUL_AVX512_SLICES_H
#define SB_KERNELS_MATMUL_AVX512_SLICES_H

#include "kernels/isa/avx512.h"
#include "kernels/matmul/x86.h"

typedef __m512i quad_bytes, partial_sums, block_sums;
typedef __m512 floats;

enum { TILE_VECTORS = 6, MOST_SLICE_ROWS = 16, TRANSPOSE_ROWS = 16 };

SB_INLINE size_t slice_rows(void) {
    return 16;
}

SB_INLINE size_t tile_slices(size_t vectors) {
    (void)vectors;
    return 2;
}

SB_INLINE quad_bytes load_quad(const uint8_t *src) {
    return sb_load512(src, 64);
}

SB_INLINE __m512i low_nibbles(quad_bytes w) {
    return _mm512_and_si512(w, _mm512_set1_epi8(15));
}

SB_INLINE __m512i high_nibbles(quad_bytes w) {
#ifdef __GFNI__
    /* Byte 7 - i of the bit matrix picks the source of bit i: bit i + 4 for the low four, none for the rest.
     */
    return _mm512_gf2p8affine_epi64_epi8(w, _mm512_set1_epi64(0x1020408000000000), 0);
#else
    return low_nibbles(_mm512_srli_epi16(w, 4));
#endif
}

SB_INLINE floats load_scales(const uint8_t *src) {
    return _mm512_cvtph_ps(sb_load256(src, 32));
}

SB_INLINE floats zero_floats(void) {
    return _mm512_setzero_ps();
}

SB_INLINE floats load_floats(const float *src) {
    return _mm512_loadu_ps(src);
}

SB_INLINE void store_floats(float *dst, floats totals) {
    _mm512_storeu_ps(dst, sb_canonical_ps(totals));
}

SB_INLINE floats add_block(floats total, block_sums sum, floats w_scale, float x_scale) {
    return _mm512_fmadd_ps(_mm512_cvtepi32_ps(sum), _mm512_mul_ps(w_scale, _mm512_set1_ps(x_scale)), total);
}

/* Register i holds rows i, i + 4, i + 8 and i + 12, so a 4 x 4 transposition within each quarter leaves the
 * rows in order. */
SB_INLINE void transpose_codes(const uint8_t *codes, size_t row_stride, uint8_t *quads, size_t quad_stride) {
    __m512i rows[4];
    SB_UNROLL(4)
    for (size_t i = 0; i < 4; i++) {
        rows[i] = _mm512_castsi128_si512(sb_load128(codes + i * row_stride, 16));
        rows[i] = _mm512_inserti32x4(rows[i], sb_load128(codes + (i + 4) * row_stride, 16), 1);
        rows[i] = _mm512_inserti32x4(rows[i], sb_load128(codes + (i + 8) * row_stride, 16), 2);
        rows[i] = _mm512_inserti32x4(rows[i], sb_load128(codes + (i + 12) * row_stride, 16), 3);
    }
    const __m512i low01 = _mm512_unpacklo_epi32(rows[0], rows[1]);
    const __m512i low23 = _mm512_unpacklo_epi32(rows[2], rows[3]);
    const __m512i high01 = _mm512_unpackhi_epi32(rows[0], rows[1]);
    const __m512i high23 = _mm512_unpackhi_epi32(rows[2], rows[3]);
    sb_store512(quads, _mm512_unpacklo_epi64(low01, low23), 64, SB_STORE_CACHED);
    sb_store512(quads + quad_stride, _mm512_unpackhi_epi64(low01, low23), 64, SB_STORE_CACHED);
    sb_store512(quads + 2 * quad_stride, _mm512_unpacklo_epi64(high01, high23), 64, SB_STORE_CACHED);
    sb_store512(quads + 3 * quad_stride, _mm512_unpackhi_epi64(high01, high23), 64, SB_STORE_CACHED);
}

#endif
