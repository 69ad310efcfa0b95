/* SVE has no widening multiply, so a product comes as a high and a low word. forms.h has the algebra. */
#include "kernels/requant/lanes/sve.h"

/* 64-bit lanes from the words of the even or of the odd elements. */
SB_INLINE svuint64_t join_even(vector low, vector high) {
    return svreinterpret_u64_s32(svtrn1_s32(low, high));
}

SB_INLINE svuint64_t join_odd(vector low, vector high) {
    return svreinterpret_u64_s32(svtrn2_s32(low, high));
}

SB_INLINE vector low_words(svuint64_t even, svuint64_t odd) {
    return svtrn1_s32(svreinterpret_s32_u64(even), svreinterpret_s32_u64(odd));
}

SB_INLINE vector high_words(svuint64_t even, svuint64_t odd) {
    return svtrn2_s32(svreinterpret_s32_u64(even), svreinterpret_s32_u64(odd));
}

/* c, for a set or a clear bit. */
SB_INLINE svuint64_t rounding_if(bool set, svuint64_t s, sb_rounding_rule rule) {
    const svbool_t all = svptrue_b8();
    const svuint64_t nudge = svand_n_u64_x(all, svlsl_n_u64_x(all, s, 25), rule.nudge);
    const svuint64_t c =
        svlsr_u64_x(all, svdup_n_u64(set ? rule.if_set : rule.if_clear), svsubr_n_u64_x(all, s, 64));
    return set ? svsub_u64_x(all, c, nudge) : svadd_u64_x(all, c, nudge);
}

SB_INLINE svuint64_t deciding_bit(svuint64_t s, sb_rounding_rule rule) {
    const svbool_t all = svptrue_b8();
    return svlsl_u64_x(all, svdup_n_u64(1), svorr_n_u64_x(all, s, 63 - rule.by_parity));
}

/* The whole result, saturated, in the low word of each 64-bit lane. */
SB_INLINE svuint64_t finish_wide(svuint64_t p, svuint64_t s, svuint64_t post, sb_recipe recipe) {
    const svbool_t all = svptrue_b8();
    const svuint64_t borrow = svlsl_u64_x(all, svdup_n_u64(-recipe.rule.carry), s);
    const svbool_t is_set = svcmpne_n_u64(all, svand_u64_x(all, p, deciding_bit(s, recipe.rule)), 0);
    const svuint64_t c = svsel_u64(is_set, svadd_u64_x(all, rounding_if(true, s, recipe.rule), borrow),
                                   svadd_u64_x(all, rounding_if(false, s, recipe.rule), borrow));
    const svint64_t rounded = svasr_s64_x(all, svreinterpret_s64_u64(svadd_u64_x(all, p, c)), s);
    const svint64_t y =
        svadd_s64_x(all, rounded, svreinterpret_s64_u64(svadd_n_u64_x(all, post, recipe.rule.carry)));
    return svreinterpret_u64_s64(svmin_n_s64_x(all, svmax_n_s64_x(all, y, INT32_MIN), INT32_MAX));
}

/* The high word of p + c, in 32-bit lanes. The low words carry when p's exceeds the complement of c's. */
SB_INLINE vector add_rounding(vector low, vector high, svuint64_t s_even, svuint64_t s_odd,
                              sb_rounding_rule rule) {
    const svbool_t all = svptrue_b8();
    const svuint64_t set_even = rounding_if(true, s_even, rule), set_odd = rounding_if(true, s_odd, rule);
    const svuint64_t clear_even = rounding_if(false, s_even, rule),
                     clear_odd = rounding_if(false, s_odd, rule);
    const vector bit = high_words(deciding_bit(s_even, rule), deciding_bit(s_odd, rule));
    const svbool_t is_set = svcmpne_n_s32(all, svand_s32_x(all, high, bit), 0);
    const vector room = svsel_s32(is_set, svnot_s32_x(all, low_words(set_even, set_odd)),
                                  svnot_s32_x(all, low_words(clear_even, clear_odd)));
    const svbool_t carries = svcmpgt_u32(all, svreinterpret_u32_s32(low), svreinterpret_u32_s32(room));
    const vector c = svsel_s32(is_set, high_words(set_even, set_odd), high_words(clear_even, clear_odd));
    return svadd_s32_m(carries, add_lanes(high, c), splat(1));
}

/* SVE vectors cannot be struct members, so the parameters travel as they are. What `compute` derives from
 * them is the same throughout a loop, and the compiler hoists it. */
typedef svint32x3_t constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    (void)recipe;
    return svcreate3_s32(m, s, post);
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const vector m = svget3_s32(k, 0), s = svget3_s32(k, 1), post = svget3_s32(k, 2);
    const svbool_t all = svptrue_b8();
    const vector low = svmul_s32_x(all, t, m), high = svmulh_s32_x(all, t, m);
    const svuint64_t s_even = join_even(s, splat(0)), s_odd = join_odd(s, splat(0));
    if (recipe.form == SB_FORM_WIDE) {
        const vector post_sign = svasr_n_s32_x(all, post, 31);
        return low_words(finish_wide(join_even(low, high), s_even, join_even(post, post_sign), recipe),
                         finish_wide(join_odd(low, high), s_odd, join_odd(post, post_sign), recipe));
    }

    const vector sum =
        recipe.form == SB_FORM_HALF_UP
            ? add_lanes(high, svlsl_s32_x(all, splat(1), svreinterpret_u32_s32(add_lanes(s, splat(-33)))))
            : add_rounding(low, high, s_even, s_odd, recipe.rule);
    return add_lanes(svasr_s32_x(all, sum, svreinterpret_u32_s32(add_lanes(s, splat(-32)))), post);
}

#include "kernels/requant/variants.h"

SB_REQUANT_VARIANTS(sve, false)
