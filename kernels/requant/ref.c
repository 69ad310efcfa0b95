#include "kernels/requant/ref.h"

#include "kernels/registry.h"

/* p / 2^shift, from the floor and what it leaves over. */
static int64_t round_once(int64_t p, unsigned shift, sb_rounding rounding) {
    if (shift == 0)
        return p;
    const int64_t below = p >> shift;
    const uint64_t half = (uint64_t)1 << (shift - 1);
    const uint64_t rest = (uint64_t)p & (2 * half - 1);
    const bool past_half = rest > half;
    const bool tie = rest == half;
    switch (rounding) {
    case SB_ROUND_HALF_EVEN:
        return below + (past_half || (tie && below % 2 != 0));
    case SB_ROUND_HALF_ODD:
        return below + (past_half || (tie && below % 2 == 0));
    case SB_ROUND_HALF_UP:
        return below + (past_half || tie);
    case SB_ROUND_HALF_DOWN:
        return below + past_half;
    case SB_ROUND_HALF_AWAY:
        return below + (past_half || (tie && p > 0));
    case SB_ROUND_HALF_TOWARD_ZERO:
        return below + (past_half || (tie && p < 0));
    case SB_ROUND_CEIL:
        return below + (rest != 0);
    case SB_ROUND_TOWARD_ZERO:
        return below + (rest != 0 && p < 0);
    default:
        return below;
    }
}

static int64_t round_product(int64_t p, unsigned shift, sb_rounding rounding) {
    if (rounding != SB_ROUND_GEMMLOWP)
        return round_once(p, shift, rounding);
    if (shift <= 31)
        return round_once(p, shift, SB_ROUND_HALF_UP);
    return round_once(round_once(p, 31, SB_ROUND_HALF_UP), shift - 31, SB_ROUND_HALF_AWAY);
}

/* |t * m| is at most 2^62, so everything fits int64. */
static int64_t rescale(int32_t t, const sb_requant_plan *plan, size_t channel) {
    const int64_t product = (int64_t)t * sb_word_or(plan->multipliers, channel, plan->multiplier);
    const unsigned shift = (unsigned)sb_word_or(plan->shifts, channel, plan->shift);
    return round_product(product, shift, plan->rounding) + sb_word_or(plan->posts, channel, plan->post);
}

void sb_requant_scalar(const void *src, void *dst, size_t n, const sb_requant_plan *plan, sb_store store) {
    (void)store;
    sb_reference_flat(rescale, src, dst, n, plan);
}

void sb_requant_2d_scalar(const sb_tile *tile, const sb_requant_plan *plan) {
    sb_reference_tile(rescale, tile, plan);
}
