/* The float mode and dequantisation run in the caller's floating-point mode. In the first, a subnormal scale
 * gives 0 whether or not it is flushed; dispatch keeps such a scale from the second. */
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

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const __m512 v = _mm512_castsi512_ps(t);
    const __m512 scaled = recipe.form == SB_FORM_DIVIDE
                              ? _mm512_maskz_div_ps(_mm512_cmp_ps_mask(v, v, _CMP_ORD_Q), v, k.scale)
                              : sb_multiply_normal_ps(sb_to_nearest_ps(t), k.scale);
    return add_lanes(round_within_limit(scaled), k.zero_point);
}

SB_INLINE vector to_fixed_point(const int32_t *src, float factor, float addend) {
    return _mm512_cvtps_epi32(_mm512_fmadd_ps(_mm512_castsi512_ps(load_lanes(src, 16)),
                                              _mm512_set1_ps(factor), _mm512_set1_ps(addend)));
}

SB_INLINE bool any_near_a_tie(vector a, vector b, vector c, vector d) {
    const vector least = _mm512_min_epu16(_mm512_min_epu16(a, b), _mm512_min_epu16(c, d));
    return _mm512_testn_epi32_mask(least, splat(0x10000 - LEAST_SURE_FRACTION)) != 0;
}

SB_INLINE void store_high_halves(uint8_t *dst, vector a, vector b, vector c, vector d, int32_t flip,
                                 sb_store store) {
    const __m512i high_halves =
        _mm512_set_epi16(63, 61, 59, 57, 55, 53, 51, 49, 47, 45, 43, 41, 39, 37, 35, 33, 31, 29, 27, 25, 23,
                         21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1);
    __m512i y = _mm512_packs_epi16(_mm512_permutex2var_epi16(a, high_halves, b),
                                   _mm512_permutex2var_epi16(c, high_halves, d));
    y = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), y);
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
