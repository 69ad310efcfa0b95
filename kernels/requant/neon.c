/* forms.h has the algebra. A NEON shift by a negative count goes right, and gives 0 at -64. */
#include "kernels/requant/lanes/neon.h"

#include "kernels/requant/variants.h"

/* c + extra, for the product p. */
SB_INLINE int64x2_t rounding_for(int64x2_t p, int64x2_t s, uint64x2_t extra, sb_rounding_rule rule) {
    const int64x2_t rest = vsubq_s64(s, vdupq_n_s64(64));
    const uint64x2_t nudge = vandq_u64(vshlq_n_u64(vreinterpretq_u64_s64(s), 25), vdupq_n_u64(rule.nudge));
    const uint64x2_t if_clear = vaddq_u64(vshlq_u64(vdupq_n_u64(rule.if_clear), rest), nudge);
    const uint64x2_t if_set = vsubq_u64(vshlq_u64(vdupq_n_u64(rule.if_set), rest), nudge);
    const uint64x2_t bit =
        vshlq_u64(vdupq_n_u64(1), vorrq_s64(s, vdupq_n_s64((int64_t)(63 - rule.by_parity))));
    const uint64x2_t is_set = vtstq_u64(vreinterpretq_u64_s64(p), bit);
    return vreinterpretq_s64_u64(vbslq_u64(is_set, vaddq_u64(if_set, extra), vaddq_u64(if_clear, extra)));
}

/* The whole result in 64 bits. */
SB_INLINE int64x2_t finish_wide(int64x2_t p, int64x2_t s, int64x2_t post, sb_recipe recipe) {
    const uint64x2_t borrow = vshlq_u64(vdupq_n_u64(-recipe.rule.carry), s);
    const int64x2_t rounded = vshlq_s64(vaddq_s64(p, rounding_for(p, s, borrow, recipe.rule)), vnegq_s64(s));
    return vaddq_s64(rounded, vaddq_s64(post, vdupq_n_s64((int64_t)recipe.rule.carry - recipe.offset)));
}

/* The doubling multiplies give p >> 31, floored or rounded half up, and a rounding shift does the other 1 to
 * 31 bits. They saturate 2^31 to 2^31 - 1, which that shift rounds to the same value. */
SB_INLINE vector round_half_up(vector t, vector m, vector s) {
    return vrshlq_s32(vqdmulhq_s32(t, m), vsubq_s32(splat(31), s));
}

/* Taking 1 from a negative value turns half up into half away. The value is above INT32_MIN. */
SB_INLINE vector round_twice(vector t, vector m, vector s) {
    const vector once = vqrdmulhq_s32(t, m);
    return vrshlq_s32(vsraq_n_s32(once, once, 31), vsubq_s32(splat(31), s));
}

SB_INLINE vector compute(vector t, vector m, vector s, vector post, sb_recipe recipe) {
    const int64x2_t p0 = vmull_s32(vget_low_s32(t), vget_low_s32(m)), p1 = vmull_high_s32(t, m);
    const int64x2_t s0 = vmovl_s32(vget_low_s32(s)), s1 = vmovl_high_s32(s);
    if (recipe.form == SB_FORM_WIDE)
        return vqmovn_high_s64(vqmovn_s64(finish_wide(p0, s0, vmovl_s32(vget_low_s32(post)), recipe)),
                               finish_wide(p1, s1, vmovl_high_s32(post), recipe));

    vector rounded;
    if (recipe.form == SB_FORM_HALF_UP) {
        rounded = round_half_up(t, m, s);
    } else if (recipe.form == SB_FORM_GEMMLOWP) {
        rounded = round_twice(t, m, s);
    } else {
        const uint64x2_t none = vdupq_n_u64(0);
        const vector high = vaddhn_high_s64(vaddhn_s64(p0, rounding_for(p0, s0, none, recipe.rule)), p1,
                                            rounding_for(p1, s1, none, recipe.rule));
        rounded = vshlq_s32(high, vsubq_s32(splat(32), s));
    }
    return add_lanes(rounded, add_lanes(post, splat(-recipe.offset)));
}

SB_REQUANT_VARIANTS(neon, true)
