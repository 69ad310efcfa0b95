/* forms.h has the algebra. A NEON shift by a negative count goes right, and gives 0 at -64. */
#include "kernels/requant/lanes/neon.h"

/* For two of the lanes. The wide form alone uses the last two. */
typedef struct {
    uint64x2_t if_clear, if_set, bit;
    int64x2_t shift, post;
} constants64;

typedef struct {
    constants64 first, second;
    vector m, shift, post;
} constants;

SB_INLINE constants64 derive64(int64x2_t s, int64x2_t post, sb_recipe recipe) {
    const sb_rounding_rule rule = recipe.rule;
    const int64x2_t rest = vsubq_s64(s, vdupq_n_s64(64));
    const uint64x2_t nudge = vandq_u64(vshlq_n_u64(vreinterpretq_u64_s64(s), 25), vdupq_n_u64(rule.nudge));
    const uint64x2_t borrow =
        recipe.form == SB_FORM_WIDE ? vshlq_u64(vdupq_n_u64(-rule.carry), s) : vdupq_n_u64(0);
    return (constants64){
        .if_clear = vaddq_u64(vshlq_u64(vdupq_n_u64(rule.if_clear), rest), vaddq_u64(borrow, nudge)),
        .if_set = vaddq_u64(vshlq_u64(vdupq_n_u64(rule.if_set), rest), vsubq_u64(borrow, nudge)),
        .bit = vshlq_u64(vdupq_n_u64(1), vorrq_s64(s, vdupq_n_s64((int64_t)(63 - rule.by_parity)))),
        .shift = vnegq_s64(s),
        .post = vaddq_s64(post, vdupq_n_s64((int64_t)rule.carry - recipe.offset)),
    };
}

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    return (constants){
        .first = derive64(vmovl_s32(vget_low_s32(s)), vmovl_s32(vget_low_s32(post)), recipe),
        .second = derive64(vmovl_high_s32(s), vmovl_high_s32(post), recipe),
        .m = m,
        .shift = vsubq_s32(splat(recipe.form == SB_FORM_HIGH ? 32 : 31), s),
        .post = add_lanes(post, splat(-recipe.offset)),
    };
}

SB_INLINE int64x2_t rounding_for(int64x2_t p, constants64 k) {
    return vreinterpretq_s64_u64(vbslq_u64(vtstq_u64(vreinterpretq_u64_s64(p), k.bit), k.if_set, k.if_clear));
}

/* The whole result in 64 bits. */
SB_INLINE int64x2_t finish_wide(int64x2_t p, constants64 k) {
    return vaddq_s64(vshlq_s64(vaddq_s64(p, rounding_for(p, k)), k.shift), k.post);
}

/* The doubling multiplies give p >> 31, floored or rounded half up, and a rounding shift does the other 1 to
 * 31 bits. They saturate 2^31 to 2^31 - 1, which that shift rounds to the same value. */
SB_INLINE vector round_half_up(vector t, constants k) {
    return vrshlq_s32(vqdmulhq_s32(t, k.m), k.shift);
}

/* Taking 1 from a negative value turns half up into half away. The value is above INT32_MIN. */
SB_INLINE vector round_twice(vector t, constants k) {
    const vector once = vqrdmulhq_s32(t, k.m);
    return vrshlq_s32(vsraq_n_s32(once, once, 31), k.shift);
}

SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    if (recipe.form == SB_FORM_HALF_UP)
        return add_lanes(round_half_up(t, k), k.post);
    if (recipe.form == SB_FORM_GEMMLOWP)
        return add_lanes(round_twice(t, k), k.post);
    const int64x2_t first = vmull_s32(vget_low_s32(t), vget_low_s32(k.m)), second = vmull_high_s32(t, k.m);
    if (recipe.form == SB_FORM_WIDE)
        return vqmovn_high_s64(vqmovn_s64(finish_wide(first, k.first)), finish_wide(second, k.second));
    const vector high = vaddhn_high_s64(vaddhn_s64(first, rounding_for(first, k.first)), second,
                                        rounding_for(second, k.second));
    return add_lanes(vshlq_s32(high, k.shift), k.post);
}

#include "kernels/requant/variants.h"

SB_REQUANT_VARIANTS(neon, true)
