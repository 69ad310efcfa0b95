/* The products of the even and of the odd lanes each fill a vector of 64-bit lanes. forms.h has the algebra.
 */
#include "kernels/requant/lanes/avx2.h"

#include "kernels/requant/variants.h"

SB_INLINE __m256i splat64(uint64_t value) {
    return _mm256_set1_epi64x((int64_t)value);
}

/* Copies each odd lane into the even one below it, which is the one that a multiply reads. */
SB_INLINE vector odd_lanes(vector words) {
    return _mm256_shuffle_epi32(words, _MM_SHUFFLE(3, 3, 1, 1));
}

SB_INLINE vector high_words(__m256i even, __m256i odd) {
    return _mm256_blend_epi32(odd_lanes(even), odd, 0xAA);
}

SB_INLINE __m256i extend_even_lanes(vector words) {
    return _mm256_blend_epi32(words, _mm256_slli_epi64(_mm256_srai_epi32(words, 31), 32), 0xAA);
}

/* p + c + extra. The blend reads the top bit of each 64-bit lane. */
SB_INLINE __m256i add_rounding(__m256i p, __m256i s, __m256i extra, sb_rounding_rule rule) {
    const __m256i rest = _mm256_sub_epi64(splat64(64), s);
    const __m256i nudge = _mm256_and_si256(_mm256_slli_epi64(s, 25), splat64(rule.nudge));
    const __m256i if_clear = _mm256_add_epi64(_mm256_srlv_epi64(splat64(rule.if_clear), rest), nudge);
    const __m256i if_set = _mm256_sub_epi64(_mm256_srlv_epi64(splat64(rule.if_set), rest), nudge);
    const __m256i bit = _mm256_sllv_epi64(p, _mm256_andnot_si256(s, splat64(rule.by_parity)));
    const __m256d c =
        _mm256_blendv_pd(_mm256_castsi256_pd(_mm256_add_epi64(if_clear, extra)),
                         _mm256_castsi256_pd(_mm256_add_epi64(if_set, extra)), _mm256_castsi256_pd(bit));
    return _mm256_add_epi64(p, _mm256_castpd_si256(c));
}

/* The whole result in 64 bits. AVX2 has only the logical shift, so 2^63 goes in before it, which makes the
 * sum unsigned, and 2^(63 - s) comes off after it. */
SB_INLINE __m256i finish_wide(__m256i p, __m256i s, __m256i post, sb_recipe recipe) {
    const __m256i before =
        _mm256_add_epi64(_mm256_sllv_epi64(splat64(-recipe.rule.carry), s), splat64(SB_HALF));
    const __m256i after = _mm256_sub_epi64(_mm256_add_epi64(post, splat64(recipe.rule.carry - recipe.offset)),
                                           _mm256_srlv_epi64(splat64(SB_HALF), s));
    return _mm256_add_epi64(_mm256_srlv_epi64(add_rounding(p, s, before, recipe.rule), s), after);
}

/* A value fits when its high word is the sign of its low word. The words are gathered in the order 0 2 1 3.
 */
SB_INLINE vector saturate_to_32(__m256i even, __m256i odd) {
    const __m256 a = _mm256_castsi256_ps(even), b = _mm256_castsi256_ps(odd);
    const vector low = _mm256_castps_si256(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)));
    const vector high = _mm256_castps_si256(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
    const vector fits = _mm256_cmpeq_epi32(high, _mm256_srai_epi32(low, 31));
    const vector limit = _mm256_xor_si256(_mm256_srai_epi32(high, 31), splat(INT32_MAX));
    return _mm256_shuffle_epi32(_mm256_blendv_epi8(limit, low, fits), _MM_SHUFFLE(3, 1, 2, 0));
}

SB_INLINE vector compute(vector t, vector m, vector s, vector post, sb_recipe recipe) {
    const __m256i even = _mm256_mul_epi32(t, m), odd = _mm256_mul_epi32(odd_lanes(t), odd_lanes(m));
    const __m256i s_even = _mm256_and_si256(s, splat64(63)), s_odd = _mm256_srli_epi64(s, 32);
    if (recipe.form == SB_FORM_WIDE)
        return saturate_to_32(finish_wide(even, s_even, extend_even_lanes(post), recipe),
                              finish_wide(odd, s_odd, extend_even_lanes(odd_lanes(post)), recipe));

    const __m256i none = _mm256_setzero_si256();
    const vector high =
        recipe.form == SB_FORM_HALF_UP
            ? add_lanes(high_words(even, odd), _mm256_sllv_epi32(splat(1), add_lanes(s, splat(-33))))
            : high_words(add_rounding(even, s_even, none, recipe.rule),
                         add_rounding(odd, s_odd, none, recipe.rule));
    return add_lanes(_mm256_srav_epi32(high, add_lanes(s, splat(-32))),
                     add_lanes(post, splat(-recipe.offset)));
}

SB_REQUANT_VARIANTS(avx2, false)
