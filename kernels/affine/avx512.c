#include "kernels/requant/lanes/avx512.h"

#include "kernels/affine/affine.h"

/* VRANGEPS with 2: the smaller magnitude, under the first operand's sign. That clamps both ends at once. */
enum { SMALLER_MAGNITUDE = 2 };

typedef struct {
    __m512 scale, reciprocal_below, reciprocal_above;
    vector zero_point;
} constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    return (constants){_mm512_castsi512_ps(m), _mm512_castsi512_ps(add_lanes(s, splat(-SB_BRACKET_ULPS))),
                       _mm512_castsi512_ps(add_lanes(s, splat(SB_BRACKET_ULPS))),
                       add_lanes(post, splat(-recipe.offset))};
}

SB_INLINE vector round_and_offset(__m512 value, constants k) {
    return add_lanes(
        _mm512_cvtps_epi32(_mm512_range_ps(value, _mm512_set1_ps(SB_AFFINE_LIMIT), SMALLER_MAGNITUDE)),
        k.zero_point);
}

/* affine.h says why this seldom has to divide. */
SB_INLINE vector quantize(__m512 v, constants k) {
    const __m512 rounder = _mm512_castsi512_ps(splat(SB_ROUNDER));
    const __m512 below = _mm512_fmadd_ps(v, k.reciprocal_below, rounder),
                 above = _mm512_fmadd_ps(v, k.reciprocal_above, rounder);
    if (SB_UNLIKELY(_mm512_cmp_ps_mask(below, above, _CMP_NEQ_UQ)))
        return round_and_offset(_mm512_maskz_div_ps(_mm512_cmp_ps_mask(v, v, _CMP_ORD_Q), v, k.scale), k);
    return add_lanes(_mm512_castps_si512(below), add_lanes(k.zero_point, splat(-SB_ROUNDER)));
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    return recipe.form == SB_FORM_DIVIDE ? quantize(_mm512_castsi512_ps(t), k)
                                         : round_and_offset(_mm512_mul_ps(_mm512_cvtepi32_ps(t), k.scale), k);
}

SB_INLINE size_t dequantize_lanes(void) {
    return 16;
}

/* One XOR flips the byte and makes it the low bits of 2^23. */
SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const vector q =
        _mm512_xor_si512(_mm512_cvtepu8_epi32(sb_load128(src, count)), splat(SB_TWO_TO_23 | scale.flip));
    const __m512 steps =
        _mm512_sub_ps(_mm512_castsi512_ps(q), _mm512_castsi512_ps(splat(SB_TWO_TO_23 | scale.zero_point)));
    sb_store512(dst, _mm512_castps_si512(_mm512_mul_ps(steps, _mm512_set1_ps(scale.scale))), 4 * count,
                store);
}

#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(avx512)
