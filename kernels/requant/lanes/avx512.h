/* Sixteen int32 lanes on AVX-512: loading them, and clamping, narrowing and storing them. */
#ifndef SB_KERNELS_REQUANT_LANES_AVX512_H
#define SB_KERNELS_REQUANT_LANES_AVX512_H

#include "kernels/isa/avx512.h"
#include "kernels/requant/recipe.h"

typedef __m512i vector;
enum { UINT8_OFFSET = 128, HAS_MASKED_STORES = true };

SB_INLINE size_t lanes(void) {
    return 16;
}

SB_INLINE vector splat(int32_t value) {
    return _mm512_set1_epi32(value);
}

SB_INLINE vector add_lanes(vector a, vector b) {
    return _mm512_add_epi32(a, b);
}

SB_INLINE bool is_whole(size_t count) {
    return __builtin_constant_p(count) && count == lanes();
}

SB_INLINE vector load_lanes(const int32_t *src, size_t count) {
    return is_whole(count) ? _mm512_loadu_si512(src) : _mm512_maskz_loadu_epi32(sb_first_bits(count), src);
}

SB_INLINE vector clamp_lanes(vector y, sb_recipe recipe) {
    return _mm512_min_epi32(_mm512_max_epi32(y, splat(recipe.min)), splat(recipe.max));
}

/* A pack saturates, and interleaves its operands by 128 bits; the permutation restores the order. */
SB_INLINE __m512i narrow_to_16(vector a, vector b, sb_recipe recipe) {
    __m512i y = _mm512_packs_epi32(a, b);
    y = _mm512_max_epi16(y, _mm512_set1_epi16((int16_t)recipe.min));
    y = _mm512_min_epi16(y, _mm512_set1_epi16((int16_t)recipe.max));
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), y);
}

SB_INLINE __m512i narrow_to_8(vector a, vector b, vector c, vector d, sb_recipe recipe) {
    __m512i y = _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
    y = _mm512_max_epi8(y, _mm512_set1_epi8((int8_t)recipe.min));
    y = _mm512_min_epi8(y, _mm512_set1_epi8((int8_t)recipe.max));
    y = _mm512_xor_si512(y, _mm512_set1_epi8((int8_t)recipe.offset));
    return _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
                                    y);
}

SB_INLINE void store_one(uint8_t *dst, vector y, size_t count, sb_recipe recipe) {
    const __mmask16 mask = (__mmask16)sb_first_bits(count);
    y = add_lanes(clamp_lanes(y, recipe), splat(recipe.offset));
    if (recipe.bytes == 4)
        _mm512_mask_storeu_epi32(dst, mask, y);
    else if (recipe.bytes == 2)
        _mm256_mask_storeu_epi16(dst, mask, _mm512_cvtepi32_epi16(y));
    else
        _mm_mask_storeu_epi8(dst, mask, _mm512_cvtepi32_epi8(y));
}

/* The first `count` lanes of four vectors, each `stride_bytes` after the one before. */
SB_INLINE void store_rows(uint8_t *dst, size_t stride_bytes, vector a, vector b, vector c, vector d,
                          size_t count, sb_recipe recipe) {
    const size_t bytes = count * recipe.bytes;
    if (recipe.bytes == 4) {
        sb_store512(dst, clamp_lanes(a, recipe), bytes, SB_STORE_CACHED);
        sb_store512(dst + stride_bytes, clamp_lanes(b, recipe), bytes, SB_STORE_CACHED);
        sb_store512(dst + 2 * stride_bytes, clamp_lanes(c, recipe), bytes, SB_STORE_CACHED);
        sb_store512(dst + 3 * stride_bytes, clamp_lanes(d, recipe), bytes, SB_STORE_CACHED);
    } else if (recipe.bytes == 2) {
        const __m512i ab = narrow_to_16(a, b, recipe), cd = narrow_to_16(c, d, recipe);
        sb_store256(dst, _mm512_castsi512_si256(ab), bytes, SB_STORE_CACHED);
        sb_store256(dst + stride_bytes, _mm512_extracti64x4_epi64(ab, 1), bytes, SB_STORE_CACHED);
        sb_store256(dst + 2 * stride_bytes, _mm512_castsi512_si256(cd), bytes, SB_STORE_CACHED);
        sb_store256(dst + 3 * stride_bytes, _mm512_extracti64x4_epi64(cd, 1), bytes, SB_STORE_CACHED);
    } else {
        const __m512i y = narrow_to_8(a, b, c, d, recipe);
        sb_store128(dst, _mm512_castsi512_si128(y), bytes, SB_STORE_CACHED);
        sb_store128(dst + stride_bytes, _mm512_extracti32x4_epi32(y, 1), bytes, SB_STORE_CACHED);
        sb_store128(dst + 2 * stride_bytes, _mm512_extracti32x4_epi32(y, 2), bytes, SB_STORE_CACHED);
        sb_store128(dst + 3 * stride_bytes, _mm512_extracti32x4_epi32(y, 3), bytes, SB_STORE_CACHED);
    }
}

/* Four whole vectors, one after the other. */
SB_INLINE void store_run(uint8_t *dst, vector a, vector b, vector c, vector d, sb_store store,
                         sb_recipe recipe) {
    if (recipe.bytes == 4) {
        sb_store512(dst, clamp_lanes(a, recipe), 64, store);
        sb_store512(dst + 64, clamp_lanes(b, recipe), 64, store);
        sb_store512(dst + 128, clamp_lanes(c, recipe), 64, store);
        sb_store512(dst + 192, clamp_lanes(d, recipe), 64, store);
    } else if (recipe.bytes == 2) {
        sb_store512(dst, narrow_to_16(a, b, recipe), 64, store);
        sb_store512(dst + 64, narrow_to_16(c, d, recipe), 64, store);
    } else {
        sb_store512(dst, narrow_to_8(a, b, c, d, recipe), 64, store);
    }
}

#endif
