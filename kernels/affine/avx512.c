#include "kernels/requant/lanes/avx512.h"

#include "kernels/affine/variants.h"

/* VRANGEPS with 2: the smaller magnitude, under the first operand's sign. That clamps both ends at once. */
enum { SMALLER_MAGNITUDE = 2 };

SB_INLINE vector compute(vector t, vector m, vector s, vector post, sb_recipe recipe) {
    (void)s;
    const __m512 scale = _mm512_castsi512_ps(m), v = _mm512_castsi512_ps(t);
    const __m512 scaled = recipe.form == SB_FORM_DIVIDE
                              ? _mm512_maskz_div_ps(_mm512_cmp_ps_mask(v, v, _CMP_ORD_Q), v, scale)
                              : _mm512_mul_ps(_mm512_cvtepi32_ps(t), scale);
    const __m512 limited = _mm512_range_ps(scaled, _mm512_set1_ps(SB_AFFINE_LIMIT), SMALLER_MAGNITUDE);
    return add_lanes(_mm512_cvtps_epi32(limited), add_lanes(post, splat(-recipe.offset)));
}

SB_INLINE size_t dequantize_lanes(void) {
    return 16;
}

SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const vector q = _mm512_xor_si512(_mm512_cvtepu8_epi32(sb_load128(src, count)), splat(scale.flip));
    const __m512 steps = _mm512_cvtepi32_ps(_mm512_sub_epi32(q, splat(scale.zero_point)));
    sb_store512(dst, _mm512_castps_si512(_mm512_mul_ps(steps, _mm512_set1_ps(scale.scale))), 4 * count,
                store);
}

SB_AFFINE_VARIANTS(avx512)
