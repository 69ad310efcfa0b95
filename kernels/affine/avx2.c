#include "kernels/requant/lanes/avx2.h"

#include "kernels/affine/affine.h"

typedef struct {
    __m256 scale, reciprocal_below, reciprocal_above;
    vector zero_point;
} constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    return (constants){_mm256_castsi256_ps(m), _mm256_castsi256_ps(add_lanes(s, splat(-SB_BRACKET_ULPS))),
                       _mm256_castsi256_ps(add_lanes(s, splat(SB_BRACKET_ULPS))),
                       add_lanes(post, splat(-recipe.offset))};
}

SB_INLINE vector round_and_offset(__m256 value, constants k) {
    return add_lanes(_mm256_cvtps_epi32(_mm256_min_ps(_mm256_max_ps(value, _mm256_set1_ps(-SB_AFFINE_LIMIT)),
                                                      _mm256_set1_ps(SB_AFFINE_LIMIT))),
                     k.zero_point);
}

/* affine.h says why this seldom has to divide. */
SB_INLINE vector quantize(__m256 v, constants k) {
    const __m256 rounder = _mm256_castsi256_ps(splat(SB_ROUNDER));
    const __m256 below = _mm256_fmadd_ps(v, k.reciprocal_below, rounder),
                 above = _mm256_fmadd_ps(v, k.reciprocal_above, rounder);
    if (SB_UNLIKELY(_mm256_movemask_ps(_mm256_cmp_ps(below, above, _CMP_NEQ_UQ))))
        return round_and_offset(_mm256_div_ps(_mm256_and_ps(v, _mm256_cmp_ps(v, v, _CMP_ORD_Q)), k.scale), k);
    return add_lanes(_mm256_castps_si256(below), add_lanes(k.zero_point, splat(-SB_ROUNDER)));
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    return recipe.form == SB_FORM_DIVIDE ? quantize(_mm256_castsi256_ps(t), k)
                                         : round_and_offset(_mm256_mul_ps(_mm256_cvtepi32_ps(t), k.scale), k);
}

SB_INLINE size_t dequantize_lanes(void) {
    return 8;
}

/* One XOR flips the byte and makes it the low bits of 2^23. */
SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const vector q =
        _mm256_xor_si256(_mm256_cvtepu8_epi32(sb_load128(src, count)), splat(SB_TWO_TO_23 | scale.flip));
    const __m256 steps =
        _mm256_sub_ps(_mm256_castsi256_ps(q), _mm256_castsi256_ps(splat(SB_TWO_TO_23 | scale.zero_point)));
    sb_store256(dst, _mm256_castps_si256(_mm256_mul_ps(steps, _mm256_set1_ps(scale.scale))), 4 * count,
                store);
}

#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(avx2)
