#include "kernels/requant/lanes/avx2.h"

#include "kernels/affine/variants.h"

SB_INLINE vector compute(vector t, vector m, vector s, vector post, sb_recipe recipe) {
    (void)s;
    const __m256 scale = _mm256_castsi256_ps(m), v = _mm256_castsi256_ps(t);
    const __m256 scaled = recipe.form == SB_FORM_DIVIDE
                              ? _mm256_div_ps(_mm256_and_ps(v, _mm256_cmp_ps(v, v, _CMP_ORD_Q)), scale)
                              : _mm256_mul_ps(_mm256_cvtepi32_ps(t), scale);
    const __m256 limited = _mm256_min_ps(_mm256_max_ps(scaled, _mm256_set1_ps(-SB_AFFINE_LIMIT)),
                                         _mm256_set1_ps(SB_AFFINE_LIMIT));
    return add_lanes(_mm256_cvtps_epi32(limited), add_lanes(post, splat(-recipe.offset)));
}

SB_INLINE size_t dequantize_lanes(void) {
    return 8;
}

/* One XOR flips the byte and makes it the low bits of 2^23, where a float counts in ones. */
SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const int32_t two_to_23 = 0x4B000000;
    const vector q =
        _mm256_xor_si256(_mm256_cvtepu8_epi32(sb_load128(src, count)), splat(two_to_23 | scale.flip));
    const __m256 steps =
        _mm256_sub_ps(_mm256_castsi256_ps(q), _mm256_castsi256_ps(splat(two_to_23 | scale.zero_point)));
    sb_store256(dst, _mm256_castps_si256(_mm256_mul_ps(steps, _mm256_set1_ps(scale.scale))), 4 * count,
                store);
}

SB_AFFINE_VARIANTS(avx2)
