/* The products of the even and of the odd lanes each fill a vector of 64-bit lanes. forms.h has the algebra.
 */
#include "kernels/requant/lanes/avx2.h"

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

/* For the even or the odd lanes. The wide form alone uses the last two. */
typedef struct {
    __m256i m, if_clear, if_set, bit_to_top, shift, post;
} constants64;

typedef struct {
    constants64 even, odd;
    vector half, shift, post; /* for the high words */
} constants;

/* From the low word of each 64-bit lane. AVX2 has only a logical 64-bit shift, so the wide form adds 2^63
 * before it, which makes the sum unsigned, and takes 2^(63 - s) off after it. */
SB_INLINE constants64 derive64(vector m, vector shift, vector post, sb_recipe recipe) {
    const sb_rounding_rule rule = recipe.rule;
    const __m256i s = _mm256_and_si256(shift, splat64(63)), rest = _mm256_sub_epi64(splat64(64), s);
    const __m256i nudge = _mm256_and_si256(_mm256_slli_epi64(s, 25), splat64(rule.nudge));
    const __m256i before =
        recipe.form == SB_FORM_WIDE
            ? _mm256_add_epi64(_mm256_sllv_epi64(splat64(-rule.carry), s), splat64(SB_HALF))
            : splat64(0);
    const __m256i after =
        _mm256_sub_epi64(splat64(rule.carry - recipe.offset), _mm256_srlv_epi64(splat64(SB_HALF), s));
    return (constants64){
        .m = m,
        .if_clear = _mm256_add_epi64(_mm256_srlv_epi64(splat64(rule.if_clear), rest),
                                     _mm256_add_epi64(before, nudge)),
        .if_set =
            _mm256_add_epi64(_mm256_srlv_epi64(splat64(rule.if_set), rest), _mm256_sub_epi64(before, nudge)),
        .bit_to_top = _mm256_andnot_si256(s, splat64(rule.by_parity)),
        .shift = s,
        .post = _mm256_add_epi64(extend_even_lanes(post), after),
    };
}

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    return (constants){
        .even = derive64(m, s, post, recipe),
        .odd = recipe.uniform ? derive64(m, s, post, recipe)
                              : derive64(odd_lanes(m), odd_lanes(s), odd_lanes(post), recipe),
        .half = _mm256_sllv_epi32(splat(1), add_lanes(s, splat(-33))),
        .shift = add_lanes(s, splat(-32)),
        .post = add_lanes(post, splat(-recipe.offset)),
    };
}

/* The blend reads the top bit of each 64-bit lane. */
SB_INLINE __m256i add_rounding(__m256i p, constants64 k) {
    const __m256d c = _mm256_blendv_pd(_mm256_castsi256_pd(k.if_clear), _mm256_castsi256_pd(k.if_set),
                                       _mm256_castsi256_pd(_mm256_sllv_epi64(p, k.bit_to_top)));
    return _mm256_add_epi64(p, _mm256_castpd_si256(c));
}

/* The whole result in 64 bits. */
SB_INLINE __m256i finish_wide(__m256i p, constants64 k) {
    return _mm256_add_epi64(_mm256_srlv_epi64(add_rounding(p, k), k.shift), k.post);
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

/* Enough for an output of 16 bits or fewer. Saturating both words of a 64-bit value to 16 bits leaves an
 * int32 that is the value if it fits 16 bits, and otherwise at or beyond the same end of that range. */
SB_INLINE vector saturate_roughly(__m256i even, __m256i odd) {
    return _mm256_shuffle_epi32(_mm256_packs_epi32(even, odd), _MM_SHUFFLE(3, 1, 2, 0));
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const __m256i even = _mm256_mul_epi32(t, k.even.m), odd = _mm256_mul_epi32(odd_lanes(t), k.odd.m);
    if (recipe.form == SB_FORM_WIDE) {
        const __m256i y_even = finish_wide(even, k.even), y_odd = finish_wide(odd, k.odd);
        return recipe.bytes == 4 ? saturate_to_32(y_even, y_odd) : saturate_roughly(y_even, y_odd);
    }
    const vector high = recipe.form == SB_FORM_HALF_UP
                            ? add_lanes(high_words(even, odd), k.half)
                            : high_words(add_rounding(even, k.even), add_rounding(odd, k.odd));
    return add_lanes(_mm256_srav_epi32(high, k.shift), k.post);
}

#include "kernels/requant/variants.h"

SB_REQUANT_VARIANTS(avx2, false)
