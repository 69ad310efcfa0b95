/* forms.h has the algebra. Every form shifts in 64-bit lanes, where SSE4 needs the fewest steps for a count
 * in each lane. That shift is logical: 2^63 is added before it, which makes the sum unsigned, and 2^(63 - s)
 * is taken off after it. */
#include "kernels/requant/lanes/portable.h"

/* For two of the lanes. `extra` is what c gains when `bit` of the product is set. */
struct constants64 {
    i32x4 m;
    u64x2 if_clear, extra, bit, shift, post;
    bool uniform; /* one count serves both lanes */
};

struct constants {
    constants64 first, second;
    vector post; /* the low words of theirs */
};

SB_INLINE constants64 derive64(i32x4 m, u64x2 s, u64x2 post, sb_recipe recipe) {
    const sb_rounding_rule rule = recipe.rule;
    const u64x2 rest = Set(u64, 63) - s;
    const u64x2 nudge = hn::ShiftLeft<25>(s) & Set(u64, rule.nudge);
    const u64x2 if_clear = (Set(u64, rule.if_clear >> 1) >> rest) + nudge;
    const u64x2 if_set = (Set(u64, rule.if_set >> 1) >> rest) - nudge;
    return {m,
            if_clear + (Set(u64, -rule.carry) << s) + Set(u64, SB_HALF),
            if_set - if_clear,
            Set(u64, 1) << (s | Set(u64, 63 - rule.by_parity)),
            s,
            post + Set(u64, rule.carry - (uint64_t)recipe.offset) - (Set(u64, SB_HALF) >> s),
            recipe.uniform};
}

SB_INLINE vector low_words(u64x2 first, u64x2 second) {
    return ConcatEven(i32, BitCast(i32, second), BitCast(i32, first));
}

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    const sb_pair<i32x4> ms = sb_spread(m);
    const sb_pair<u64x2> shifts = sb_interleave(u64, s, Zero(i32));
    const sb_pair<u64x2> posts = sb_interleave(u64, post, BroadcastSignBit(post));
    const constants64 first = derive64(ms.first, shifts.first, posts.first, recipe);
    const constants64 second =
        recipe.uniform ? first : derive64(ms.second, shifts.second, posts.second, recipe);
    return {first, second, low_words(first.post, second.post)};
}

SB_INLINE u64x2 round_product(i32x4 t, const constants64 &k, sb_recipe recipe) {
    const u64x2 p = BitCast(u64, sb_mul_even(t, k.m));
    u64x2 sum = p + k.if_clear;
    if (recipe.form != SB_FORM_HALF_UP)
        sum += IfThenZeroElse((p & k.bit) == Zero(u64), k.extra);
    return k.uniform ? ShiftRightSame(sum, (int)GetLane(k.shift)) : sum >> k.shift;
}

/* A value fits when its high word is the sign of its low word. */
SB_INLINE vector saturate_to_32(u64x2 first, u64x2 second) {
    const vector low = low_words(first, second);
    const vector high = ConcatOdd(i32, BitCast(i32, second), BitCast(i32, first));
    return IfThenElse(high == BroadcastSignBit(low), low, BroadcastSignBit(high) ^ splat(INT32_MAX));
}

SB_INLINE vector compute(vector t, const constants &k, sb_recipe recipe) {
    const sb_pair<i32x4> ts = sb_spread(t);
    const u64x2 first = round_product(ts.first, k.first, recipe);
    const u64x2 second = round_product(ts.second, k.second, recipe);
    if (recipe.form == SB_FORM_WIDE)
        return saturate_to_32(first + k.first.post, second + k.second.post);
    return low_words(first, second) + k.post;
}

#include "kernels/requant/variants.h"

SB_REQUANT_VARIANTS(portable, false)
