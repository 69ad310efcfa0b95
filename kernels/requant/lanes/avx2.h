/* Eight int32 lanes on AVX2: loading them, and clamping, narrowing and storing them. */
#ifndef SB_KERNELS_REQUANT_LANES_AVX2_H
#define SB_KERNELS_REQUANT_LANES_AVX2_H

#include "kernels/isa/avx2.h"
#include "kernels/requant/recipe.h"

typedef __m256i vector;
enum { UINT8_OFFSET = 128, HAS_MASKED_STORES = false };

SB_INLINE size_t lanes(void) {
    return 8;
}

SB_INLINE vector splat(int32_t value) {
    return _mm256_set1_epi32(value);
}

SB_INLINE vector add_lanes(vector a, vector b) {
    return _mm256_add_epi32(a, b);
}

SB_INLINE vector load_lanes(const int32_t *src, size_t count) {
    return sb_load256(src, count * sizeof *src);
}

SB_INLINE vector clamp_lanes(vector y, sb_recipe recipe) {
    return _mm256_min_epi32(_mm256_max_epi32(y, splat(recipe.min)), splat(recipe.max));
}

/* A pack saturates, and interleaves its operands by 128 bits; the permutation restores the order. */
SB_INLINE __m256i narrow_to_16(vector a, vector b, sb_recipe recipe) {
    __m256i y = _mm256_packs_epi32(a, b);
    y = _mm256_max_epi16(y, _mm256_set1_epi16((int16_t)recipe.min));
    y = _mm256_min_epi16(y, _mm256_set1_epi16((int16_t)recipe.max));
    return _mm256_permute4x64_epi64(y, _MM_SHUFFLE(3, 1, 2, 0));
}

SB_INLINE __m256i narrow_to_8(vector a, vector b, vector c, vector d, sb_recipe recipe) {
    __m256i y = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    y = _mm256_max_epi8(y, _mm256_set1_epi8((int8_t)recipe.min));
    y = _mm256_min_epi8(y, _mm256_set1_epi8((int8_t)recipe.max));
    y = _mm256_xor_si256(y, _mm256_set1_epi8((int8_t)recipe.offset));
    return _mm256_permutevar8x32_epi32(y, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

SB_INLINE void store_one(uint8_t *dst, vector y, size_t count, sb_recipe recipe) {
    if (recipe.bytes == 4)
        sb_store256(dst, clamp_lanes(y, recipe), 4 * count, SB_STORE_CACHED);
    else if (recipe.bytes == 2)
        sb_store128(dst, _mm256_castsi256_si128(narrow_to_16(y, y, recipe)), 2 * count, SB_STORE_CACHED);
    else
        sb_store128(dst, _mm256_castsi256_si128(narrow_to_8(y, y, y, y, recipe)), count, SB_STORE_CACHED);
}

SB_INLINE void store_halves(uint8_t *low, uint8_t *high, __m128i y) {
    _mm_storel_epi64((__m128i *)low, y);
    _mm_storeh_pi((__m64 *)high, _mm_castsi128_ps(y));
}

/* Four whole vectors, each `stride_bytes` after the one before. */
SB_INLINE void store_rows(uint8_t *dst, size_t stride_bytes, vector a, vector b, vector c, vector d,
                          size_t count, sb_recipe recipe) {
    (void)count;
    uint8_t *const second = dst + stride_bytes, *const third = dst + 2 * stride_bytes;
    uint8_t *const fourth = dst + 3 * stride_bytes;
    if (recipe.bytes == 4) {
        store_one(dst, a, lanes(), recipe);
        store_one(second, b, lanes(), recipe);
        store_one(third, c, lanes(), recipe);
        store_one(fourth, d, lanes(), recipe);
    } else if (recipe.bytes == 2) {
        _mm256_storeu2_m128i((__m128i *)second, (__m128i *)dst, narrow_to_16(a, b, recipe));
        _mm256_storeu2_m128i((__m128i *)fourth, (__m128i *)third, narrow_to_16(c, d, recipe));
    } else {
        const __m256i y = narrow_to_8(a, b, c, d, recipe);
        store_halves(dst, second, _mm256_castsi256_si128(y));
        store_halves(third, fourth, _mm256_extracti128_si256(y, 1));
    }
}

/* Four whole vectors, one after the other. */
SB_INLINE void store_run(uint8_t *dst, vector a, vector b, vector c, vector d, sb_store store,
                         sb_recipe recipe) {
    if (recipe.bytes == 4) {
        sb_store256(dst, clamp_lanes(a, recipe), 32, store);
        sb_store256(dst + 32, clamp_lanes(b, recipe), 32, store);
        sb_store256(dst + 64, clamp_lanes(c, recipe), 32, store);
        sb_store256(dst + 96, clamp_lanes(d, recipe), 32, store);
    } else if (recipe.bytes == 2) {
        sb_store256(dst, narrow_to_16(a, b, recipe), 32, store);
        sb_store256(dst + 32, narrow_to_16(c, d, recipe), 32, store);
    } else {
        sb_store256(dst, narrow_to_8(a, b, c, d, recipe), 32, store);
    }
}

#endif
