/* These run in the caller's floating-point mode. In the float mode, a subnormal scale gives 0 whether or not
 * it is flushed. For the other two, dispatch sets the default mode if the scale is extreme. */
#include "kernels/requant/lanes/avx512.h"

#include "kernels/affine/fixed_point.h"

typedef struct {
    __m512 scale;
    vector zero_point;
} constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    (void)s;
    return (constants){_mm512_castsi512_ps(m), add_lanes(post, splat(-recipe.offset))};
}

/* VRANGEPS with 2 takes the smaller magnitude, under the value's sign. That clamps both ends at once. */
SB_INLINE vector round_within_limit(__m512 value) {
    vector rounded;
    __asm__("vrangeps $2, %{sae%}, %2, %1, %0\n\t"
            "vcvtps2dq %{rn-sae%}, %0, %0"
            : "=v"(rounded)
            : "v"(value), "v"(_mm512_set1_ps(SB_AFFINE_LIMIT)));
    return rounded;
}

/* 0 for a NaN. */
SB_INLINE __m512 quotient(__m512 value, __m512 scale) {
    __m512 result;
    __asm__("vdivps %{rn-sae%}, %2, %1, %0%{%3%}%{z%}"
            : "=v"(result)
            : "v"(value), "v"(scale), "Yk"(_knot_mask16(sb_nan_lanes(value))));
    return result;
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const __m512 scaled = recipe.form == SB_FORM_DIVIDE ? quotient(_mm512_castsi512_ps(t), k.scale)
                                                        : sb_multiply_normal_ps(sb_to_nearest_ps(t), k.scale);
    return add_lanes(round_within_limit(scaled), k.zero_point);
}

SB_INLINE float reciprocal_of(float scale) {
    float reciprocal;
    __asm__("vdivss %{rn-sae%}, %2, %1, %0" : "=v"(reciprocal) : "v"(1.0f), "v"(scale));
    return reciprocal;
}

SB_INLINE vector round_product(const int32_t *src, float factor, float addend) {
    vector lanes = load_lanes(src, 16);
    __asm__("vfmadd213ps %{rn-sae%}, %2, %1, %0\n\t"
            "vcvtps2dq %{rn-sae%}, %0, %0"
            : "+v"(lanes)
            : "v"(_mm512_set1_ps(factor)), "v"(_mm512_set1_ps(addend)));
    return lanes;
}

SB_INLINE vector to_fixed_point(const int32_t *src, float factor, float addend) {
    return _mm512_packs_epi16(round_product(src, factor, addend), round_product(src + 16, factor, addend));
}

SB_INLINE bool any_near_a_tie(vector first, vector second) {
    return _mm512_testn_epi16_mask(_mm512_min_epu8(first, second),
                                   _mm512_set1_epi16(0x100 - LEAST_SURE_FRACTION)) != 0;
}

SB_INLINE void store_codes(uint8_t *dst, vector first, vector second, int32_t flip, sb_store store) {
    const __m512i high_bytes = _mm512_set1_epi64(0x0F0D0B0907050301);
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 16, 20, 24, 28, 17, 21, 25, 29);
    const __m512i y = _mm512_permutex2var_epi32(_mm512_shuffle_epi8(first, high_bytes), order,
                                                _mm512_shuffle_epi8(second, high_bytes));
    sb_store512(dst, _mm512_xor_si512(y, _mm512_set1_epi8((int8_t)flip)), 64, store);
}

SB_INLINE size_t dequantize_lanes(void) {
    return 16;
}

/* Under the exponent of 2^23 a code is a float already, and the subtraction is exact. */
SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const vector q = _mm512_cvtepu8_epi32(sb_load128(src, count)) ^ splat(SB_TWO_TO_23 | scale.flip);
    const __m512 steps = sb_subtract_normal_ps(_mm512_castsi512_ps(q),
                                               _mm512_castsi512_ps(splat(SB_TWO_TO_23 | scale.zero_point)));
    sb_store512(dst, _mm512_castps_si512(sb_multiply_normal_ps(steps, _mm512_set1_ps(scale.scale))),
                4 * count, store);
}

#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(avx512)
