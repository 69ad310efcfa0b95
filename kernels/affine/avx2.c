#include "kernels/requant/lanes/avx2.h"

#include "kernels/affine/fixed_point.h"

typedef struct {
    __m256 scale;
    vector zero_point;
} constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    (void)s;
    return (constants){_mm256_castsi256_ps(m), add_lanes(post, splat(-recipe.offset))};
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const __m256 v = _mm256_castsi256_ps(t);
    const __m256 scaled = recipe.form == SB_FORM_DIVIDE
                              ? _mm256_div_ps(_mm256_and_ps(v, _mm256_cmp_ps(v, v, _CMP_ORD_Q)), k.scale)
                              : _mm256_mul_ps(_mm256_cvtepi32_ps(t), k.scale);
    const __m256 limited = _mm256_min_ps(_mm256_max_ps(scaled, _mm256_set1_ps(-SB_AFFINE_LIMIT)),
                                         _mm256_set1_ps(SB_AFFINE_LIMIT));
    return add_lanes(_mm256_cvtps_epi32(limited), k.zero_point);
}

SB_INLINE float reciprocal_of(float scale) {
    return 1 / scale;
}

SB_INLINE vector round_product(const int32_t *src, float factor, float addend) {
    return _mm256_cvtps_epi32(_mm256_fmadd_ps(_mm256_castsi256_ps(load_lanes(src, 8)), _mm256_set1_ps(factor),
                                              _mm256_set1_ps(addend)));
}

SB_INLINE vector to_fixed_point(const int32_t *src, float factor, float addend) {
    return _mm256_packs_epi16(round_product(src, factor, addend), round_product(src + 8, factor, addend));
}

/* The saturating sum reaches bit 7 from a low byte of 4, and from any high byte. */
SB_INLINE bool any_near_a_tie(vector first, vector second) {
    const vector margin = _mm256_set1_epi16((int16_t)(0x8080 - LEAST_SURE_FRACTION));
    return _mm256_movemask_epi8(_mm256_adds_epu8(_mm256_min_epu8(first, second), margin)) != -1;
}

SB_INLINE void store_codes(uint8_t *dst, vector first, vector second, int32_t flip, sb_store store) {
    __m256i y = _mm256_packs_epi16(_mm256_srai_epi16(first, 8), _mm256_srai_epi16(second, 8));
    y = _mm256_permutevar8x32_epi32(y, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    sb_store256(dst, _mm256_xor_si256(y, _mm256_set1_epi8((int8_t)flip)), 32, store);
}

SB_INLINE size_t dequantize_lanes(void) {
    return 8;
}

SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const __m128i bytes = count == 8 ? _mm_loadl_epi64((const __m128i *)src) : sb_load128(src, count);
    const vector q = scale.flip ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes);
    const __m256 steps = _mm256_cvtepi32_ps(add_lanes(q, splat(scale.flip - scale.zero_point)));
    sb_store256(dst, _mm256_castps_si256(_mm256_mul_ps(steps, _mm256_set1_ps(scale.scale))), 4 * count,
                store);
}

#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(avx2)
