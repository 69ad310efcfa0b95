/* The products of the even and of the odd lanes each fill a vector of 64-bit lanes. forms.h has the algebra.
 */
#include "kernels/requant/lanes/avx512.h"

#include "kernels/requant/variants.h"

SB_INLINE __m512i splat64(uint64_t value) {
    return _mm512_set1_epi64((int64_t)value);
}

/* Copies each odd lane into the even one below it, which is the one that a multiply reads. */
SB_INLINE vector odd_lanes(vector words) {
    return _mm512_shuffle_epi32(words, _MM_PERM_DDBB);
}

/* The low (0) or high (1) word of each 64-bit lane, back in element order. */
SB_INLINE vector words_of(__m512i even, __m512i odd, int word) {
    const __m512i low = _mm512_setr_epi32(0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30);
    return _mm512_permutex2var_epi32(even, add_lanes(low, splat(word)), odd);
}

/* p + c + extra. */
SB_INLINE __m512i add_rounding(__m512i p, __m512i s, __m512i extra, sb_rounding_rule rule) {
    const __m512i rest = _mm512_sub_epi64(splat64(64), s);
    const __m512i nudge = _mm512_and_si512(_mm512_slli_epi64(s, 25), splat64(rule.nudge));
    const __m512i if_clear = _mm512_add_epi64(_mm512_srlv_epi64(splat64(rule.if_clear), rest), nudge);
    const __m512i if_set = _mm512_sub_epi64(_mm512_srlv_epi64(splat64(rule.if_set), rest), nudge);
    const __m512i bit = _mm512_srlv_epi64(splat64(SB_HALF), _mm512_andnot_si512(s, splat64(rule.by_parity)));
    return _mm512_mask_add_epi64(_mm512_add_epi64(p, _mm512_add_epi64(if_clear, extra)),
                                 _mm512_test_epi64_mask(p, bit), p, _mm512_add_epi64(if_set, extra));
}

/* The whole result, saturated, in the low word of each 64-bit lane. */
SB_INLINE __m512i finish_wide(__m512i p, __m512i s, __m512i post, sb_recipe recipe) {
    const __m512i borrow = _mm512_sllv_epi64(splat64(-recipe.rule.carry), s);
    const __m512i rounded = _mm512_srav_epi64(add_rounding(p, s, borrow, recipe.rule), s);
    const __m512i y =
        _mm512_add_epi64(rounded, _mm512_add_epi64(post, splat64(recipe.rule.carry - recipe.offset)));
    return _mm512_min_epi64(_mm512_max_epi64(y, _mm512_set1_epi64(INT32_MIN)), _mm512_set1_epi64(INT32_MAX));
}

SB_INLINE vector compute(vector t, vector m, vector s, vector post, sb_recipe recipe) {
    const __m512i even = _mm512_mul_epi32(t, m), odd = _mm512_mul_epi32(odd_lanes(t), odd_lanes(m));
    const __m512i s_even = _mm512_and_si512(s, splat64(63)), s_odd = _mm512_srli_epi64(s, 32);
    if (recipe.form == SB_FORM_WIDE)
        return words_of(finish_wide(even, s_even, _mm512_srai_epi64(_mm512_slli_epi64(post, 32), 32), recipe),
                        finish_wide(odd, s_odd, _mm512_srai_epi64(post, 32), recipe), 0);

    const __m512i none = _mm512_setzero_si512();
    const vector high =
        recipe.form == SB_FORM_HALF_UP
            ? add_lanes(words_of(even, odd, 1), _mm512_sllv_epi32(splat(1), add_lanes(s, splat(-33))))
            : words_of(add_rounding(even, s_even, none, recipe.rule),
                       add_rounding(odd, s_odd, none, recipe.rule), 1);
    return add_lanes(_mm512_srav_epi32(high, add_lanes(s, splat(-32))),
                     add_lanes(post, splat(-recipe.offset)));
}

SB_REQUANT_VARIANTS(avx512, false)
