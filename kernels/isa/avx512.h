/* Loads and stores of a vector's first `bytes` bytes; a load pads with zeros. With a constant full size each
 * is one plain instruction, and otherwise a masked one, which touches no byte that is masked off. */
#ifndef SB_KERNELS_ISA_AVX512_H
#define SB_KERNELS_ISA_AVX512_H

#include "kernels/floats.h"

#include <immintrin.h>

/* count is below 64. */
SB_INLINE uint64_t sb_first_bits(size_t count) {
    return ((uint64_t)1 << count) - 1;
}

/* A size that is known at compile time to fit a narrower access takes that one. */
SB_INLINE __m128i sb_load128(const void *src, size_t bytes) {
    if (SB_KNOWN(bytes == 8))
        return _mm_loadl_epi64((const __m128i *)src);
    return bytes == 16 ? _mm_loadu_si128((const __m128i *)src)
                       : _mm_maskz_loadu_epi8((__mmask16)sb_first_bits(bytes), src);
}

SB_INLINE __m256i sb_load256(const void *src, size_t bytes) {
    if (SB_KNOWN(bytes <= 16))
        return _mm256_zextsi128_si256(sb_load128(src, bytes));
    return bytes == 32 ? _mm256_loadu_si256((const __m256i *)src)
                       : _mm256_maskz_loadu_epi8((__mmask32)sb_first_bits(bytes), src);
}

SB_INLINE __m512i sb_load512(const void *src, size_t bytes) {
    if (SB_KNOWN(bytes <= 32))
        return _mm512_zextsi256_si512(sb_load256(src, bytes));
    return bytes == 64 ? _mm512_loadu_si512(src) : _mm512_maskz_loadu_epi8(sb_first_bits(bytes), src);
}

SB_INLINE void sb_store128(void *dst, __m128i value, size_t bytes, sb_store store) {
    if (store == SB_STORE_STREAMING)
        _mm_stream_si128((__m128i *)dst, value);
    else if (bytes == 16)
        _mm_storeu_si128((__m128i *)dst, value);
    else if (SB_KNOWN(bytes == 8))
        _mm_storel_epi64((__m128i *)dst, value);
    else
        _mm_mask_storeu_epi8(dst, (__mmask16)sb_first_bits(bytes), value);
}

SB_INLINE void sb_store256(void *dst, __m256i value, size_t bytes, sb_store store) {
    if (store == SB_STORE_STREAMING)
        _mm256_stream_si256((__m256i *)dst, value);
    else if (bytes == 32)
        _mm256_storeu_si256((__m256i *)dst, value);
    else if (SB_KNOWN(bytes <= 16))
        sb_store128(dst, _mm256_castsi256_si128(value), bytes, store);
    else
        _mm256_mask_storeu_epi8(dst, (__mmask32)sb_first_bits(bytes), value);
}

SB_INLINE void sb_store512(void *dst, __m512i value, size_t bytes, sb_store store) {
    if (store == SB_STORE_STREAMING)
        _mm512_stream_si512((__m512i *)dst, value);
    else if (bytes == 64)
        _mm512_storeu_si512(dst, value);
    else if (SB_KNOWN(bytes <= 32))
        sb_store256(dst, _mm512_castsi512_si256(value), bytes, store);
    else
        _mm512_mask_storeu_epi8(dst, sb_first_bits(bytes), value);
}

/* Transposes the 4 x 4 words that each 128-bit lane has in the four vectors. */
SB_INLINE void sb_transpose_within_lanes(__m512i v[4]) {
    const __m512i low01 = _mm512_unpacklo_epi32(v[0], v[1]);
    const __m512i high01 = _mm512_unpackhi_epi32(v[0], v[1]);
    const __m512i low23 = _mm512_unpacklo_epi32(v[2], v[3]);
    const __m512i high23 = _mm512_unpackhi_epi32(v[2], v[3]);
    v[0] = _mm512_unpacklo_epi64(low01, low23);
    v[1] = _mm512_unpackhi_epi64(low01, low23);
    v[2] = _mm512_unpacklo_epi64(high01, high23);
    v[3] = _mm512_unpackhi_epi64(high01, high23);
}

/* The rest give the same bits in any MXCSR mode and never trap, which spares dispatch from reading it. They
 * are assembly because a compiler assumes that nothing traps, and clang does drop {sae} from the intrinsics.
 */

SB_INLINE __mmask16 sb_nan_in_either(__m512 a, __m512 b) {
    __mmask16 lanes;
    __asm__("vcmpunordps %{sae%}, %2, %1, %0" : "=k"(lanes) : "v"(a), "v"(b));
    return lanes;
}

SB_INLINE __mmask16 sb_nan_lanes(__m512 value) {
    return sb_nan_in_either(value, value);
}

SB_INLINE __m512 sb_canonical_ps(__m512 value) {
    return _mm512_mask_mov_ps(value, sb_nan_lanes(value), _mm512_castsi512_ps(_mm512_set1_epi32(SB_F32_NAN)));
}

SB_INLINE __m512 sb_widen_ph(__m256i halves) {
    __m512 value;
    __asm__("vcvtph2ps %{sae%}, %1, %0" : "=v"(value) : "v"(halves));
    return value;
}

SB_INLINE __m512 sb_to_nearest_ps(__m512i integers) {
    __m512 value;
    __asm__("vcvtdq2ps %{rn-sae%}, %1, %0" : "=v"(value) : "v"(integers));
    return value;
}

SB_INLINE __m512i sb_truncate_ps(__m512 value) {
    __m512i integers;
    __asm__("vcvttps2dq %{sae%}, %1, %0" : "=v"(integers) : "v"(value));
    return integers;
}

/* FTZ and DAZ still apply, so no operand or product may be subnormal. */
SB_INLINE __m512 sb_multiply_normal_ps(__m512 a, __m512 b) {
    __m512 product;
    __asm__("vmulps %{rn-sae%}, %2, %1, %0" : "=v"(product) : "v"(a), "v"(b));
    return product;
}

/* Likewise. Equal operands give +0. */
SB_INLINE __m512 sb_subtract_normal_ps(__m512 a, __m512 b) {
    __m512 difference;
    __asm__("vsubps %{rn-sae%}, %2, %1, %0" : "=v"(difference) : "v"(a), "v"(b));
    return difference;
}

/* The instruction ignores FTZ, and what DAZ zeroes rounds to zero anyway. */
SB_INLINE __m256i sb_narrow_ps(__m512 value) {
    __m256i halves;
    __asm__("vcvtps2ph $0, %{sae%}, %1, %0" : "=v"(halves) : "v"(value));
    return halves;
}

#endif
