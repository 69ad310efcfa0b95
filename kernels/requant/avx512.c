/* The products of the even and of the odd lanes each fill a vector of 64-bit lanes. forms.h has the algebra.
 */
#include "kernels/requant/lanes/avx512.h"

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

/* For the even or the odd lanes. The wide form alone uses the last two. */
typedef struct {
    __m512i m, if_clear, if_set, bit, shift, post;
} constants64;

typedef struct {
    constants64 even, odd;
    vector half, shift, post; /* for the high words */
} constants;

/* From the low word of each 64-bit lane. */
SB_INLINE constants64 derive64(vector m, vector shift, vector post, sb_recipe recipe) {
    const sb_rounding_rule rule = recipe.rule;
    const __m512i s = _mm512_and_si512(shift, splat64(63)), rest = _mm512_sub_epi64(splat64(64), s);
    const __m512i nudge = _mm512_and_si512(_mm512_slli_epi64(s, 25), splat64(rule.nudge));
    const __m512i borrow =
        recipe.form == SB_FORM_WIDE ? _mm512_sllv_epi64(splat64(-rule.carry), s) : splat64(0);
    return (constants64){
        .m = m,
        .if_clear = _mm512_add_epi64(_mm512_srlv_epi64(splat64(rule.if_clear), rest),
                                     _mm512_add_epi64(borrow, nudge)),
        .if_set =
            _mm512_add_epi64(_mm512_srlv_epi64(splat64(rule.if_set), rest), _mm512_sub_epi64(borrow, nudge)),
        .bit = _mm512_srlv_epi64(splat64(SB_HALF), _mm512_andnot_si512(s, splat64(rule.by_parity))),
        .shift = s,
        .post = _mm512_add_epi64(_mm512_srai_epi64(_mm512_slli_epi64(post, 32), 32),
                                 splat64(rule.carry - recipe.offset)),
    };
}

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    return (constants){
        .even = derive64(m, s, post, recipe),
        .odd = recipe.uniform ? derive64(m, s, post, recipe)
                              : derive64(odd_lanes(m), odd_lanes(s), odd_lanes(post), recipe),
        .half = _mm512_sllv_epi32(splat(1), add_lanes(s, splat(-33))),
        .shift = add_lanes(s, splat(-32)),
        .post = add_lanes(post, splat(-recipe.offset)),
    };
}

SB_INLINE __m512i add_rounding(__m512i p, constants64 k) {
    return _mm512_mask_add_epi64(_mm512_add_epi64(p, k.if_clear), _mm512_test_epi64_mask(p, k.bit), p,
                                 k.if_set);
}

/* The whole result in 64 bits. */
SB_INLINE __m512i finish_wide(__m512i p, constants64 k) {
    return _mm512_add_epi64(_mm512_srav_epi64(add_rounding(p, k), k.shift), k.post);
}

SB_INLINE vector saturate_to_32(__m512i even, __m512i odd) {
    const __m512i min = _mm512_set1_epi64(INT32_MIN), max = _mm512_set1_epi64(INT32_MAX);
    return words_of(_mm512_min_epi64(_mm512_max_epi64(even, min), max),
                    _mm512_min_epi64(_mm512_max_epi64(odd, min), max), 0);
}

/* Enough for an output of 16 bits or fewer. Saturating both words of a 64-bit value to 16 bits leaves an
 * int32 that is the value if it fits 16 bits, and otherwise at or beyond the same end of that range. */
SB_INLINE vector saturate_roughly(__m512i even, __m512i odd) {
    return _mm512_shuffle_epi32(_mm512_packs_epi32(even, odd), _MM_PERM_DBCA);
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const __m512i even = _mm512_mul_epi32(t, k.even.m), odd = _mm512_mul_epi32(odd_lanes(t), k.odd.m);
    if (recipe.form == SB_FORM_WIDE) {
        const __m512i y_even = finish_wide(even, k.even), y_odd = finish_wide(odd, k.odd);
        return recipe.bytes == 4 ? saturate_to_32(y_even, y_odd) : saturate_roughly(y_even, y_odd);
    }
    const vector high = recipe.form == SB_FORM_HALF_UP
                            ? add_lanes(words_of(even, odd, 1), k.half)
                            : words_of(add_rounding(even, k.even), add_rounding(odd, k.odd), 1);
    return add_lanes(_mm512_srav_epi32(high, k.shift), k.post);
}

#include "kernels/requant/variants.h"

SB_REQUANT_VARIANTS(avx512, false)
