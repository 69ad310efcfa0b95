#include "kernels/requant/lanes/avx512.h"

#include "kernels/affine/affine.h"

/* VRANGEPS with 2: the smaller magnitude, under the first operand's sign. That clamps both ends at once. */
enum { SMALLER_MAGNITUDE = 2 };

typedef struct {
    __m512 scale;
    vector zero_point;
} constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    (void)s;
    return (constants){_mm512_castsi512_ps(m), add_lanes(post, splat(-recipe.offset))};
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const __m512 v = _mm512_castsi512_ps(t);
    const __m512 scaled = recipe.form == SB_FORM_DIVIDE
                              ? _mm512_maskz_div_ps(_mm512_cmp_ps_mask(v, v, _CMP_ORD_Q), v, k.scale)
                              : _mm512_mul_ps(_mm512_cvtepi32_ps(t), k.scale);
    const __m512 limited = _mm512_range_ps(scaled, _mm512_set1_ps(SB_AFFINE_LIMIT), SMALLER_MAGNITUDE);
    return add_lanes(_mm512_cvtps_epi32(limited), k.zero_point);
}

SB_INLINE vector round_product(vector v, vector r) {
    return _mm512_castps_si512(_mm512_fmadd_ps(_mm512_castsi512_ps(v), _mm512_castsi512_ps(r),
                                               _mm512_castsi512_ps(splat(SB_ROUNDER))));
}

SB_INLINE __mmask16 still_equal(__mmask16 equal, vector a, vector b) {
    return _mm512_mask_cmp_ps_mask(equal, _mm512_castsi512_ps(a), _mm512_castsi512_ps(b), _CMP_EQ_OQ);
}

SB_INLINE bool all_equal(vector a0, vector a1, vector b0, vector b1, vector c0, vector c1, vector d0,
                         vector d1) {
    const __mmask16 equal =
        still_equal(still_equal(still_equal(still_equal(0xFFFF, a0, a1), b0, b1), c0, c1), d0, d1);
    return _kortestc_mask16_u8(equal, equal);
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
