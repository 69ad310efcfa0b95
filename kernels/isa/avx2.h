/* Loads and stores of a vector's first `bytes` bytes; a load pads with zeros. With a constant full size each
 * is one instruction. Shorter ones go in pieces: vmaskmov is slow on AMD and faults under emulators. */
#ifndef SB_KERNELS_ISA_AVX2_H
#define SB_KERNELS_ISA_AVX2_H

#include "kernels/floats.h"
#include "kernels/isa/pieces.h"

#include <immintrin.h>

SB_INLINE __m128i sb_load128(const void *src, size_t bytes) {
    if (bytes == 16)
        return _mm_loadu_si128((const __m128i *)src);
    const __m128i piece =
        _mm_cvtsi64_si128((int64_t)sb_load_piece((const uint8_t *)src + (bytes & 8), bytes & 7));
    return bytes & 8 ? _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)src), piece) : piece;
}

SB_INLINE __m256i sb_load256(const void *src, size_t bytes) {
    if (bytes == 32)
        return _mm256_loadu_si256((const __m256i *)src);
    const __m128i piece = sb_load128((const uint8_t *)src + (bytes & 16), bytes & 15);
    return bytes & 16 ? _mm256_set_m128i(piece, sb_load128(src, 16)) : _mm256_zextsi128_si256(piece);
}

SB_INLINE void sb_store128(void *dst, __m128i value, size_t bytes, sb_store store) {
    if (store == SB_STORE_STREAMING) {
        _mm_stream_si128((__m128i *)dst, value);
    } else if (bytes == 16) {
        _mm_storeu_si128((__m128i *)dst, value);
    } else {
        if (bytes & 8) {
            _mm_storel_epi64((__m128i *)dst, value);
            value = _mm_unpackhi_epi64(value, value);
        }
        sb_store_piece((uint8_t *)dst + (bytes & 8), (uint64_t)_mm_cvtsi128_si64(value), bytes & 7);
    }
}

SB_INLINE void sb_store256(void *dst, __m256i value, size_t bytes, sb_store store) {
    if (store == SB_STORE_STREAMING) {
        _mm256_stream_si256((__m256i *)dst, value);
    } else if (bytes == 32) {
        _mm256_storeu_si256((__m256i *)dst, value);
    } else {
        __m128i piece = _mm256_castsi256_si128(value);
        if (bytes & 16) {
            _mm_storeu_si128((__m128i *)dst, piece);
            piece = _mm256_extracti128_si256(value, 1);
        }
        sb_store128((uint8_t *)dst + (bytes & 16), piece, bytes & 15, SB_STORE_CACHED);
    }
}

SB_INLINE __m256 sb_canonical_ps(__m256 value) {
    const __m256 nan = _mm256_castsi256_ps(_mm256_set1_epi32(SB_F32_NAN));
    return _mm256_blendv_ps(value, nan, _mm256_cmp_ps(value, value, _CMP_UNORD_Q));
}

#endif
