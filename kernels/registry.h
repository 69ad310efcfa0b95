/* What registry.def expands to: a prototype for each variant, and for each kernel
 *
 *   SB_TIERS_OF_<name>     the set of tiers in which this build has a variant, and
 *   sb_<name>_for(tiers)   its best-ranked variant within a set of tiers.
 *
 * There is no table, so a static link pulls in only the families that a program calls. */
#ifndef SB_KERNELS_REGISTRY_H
#define SB_KERNELS_REGISTRY_H

#include "kernels/kernel.h"
#include "samebits_config.h"

/* Conversion and dequantisation */
#include "kernels/convert/convert.h"
#include "kernels/dequant/dequant.h"
#include "kernels/q4_panel/q4_panel.h"
#include "kernels/vector/vector.h"

/* Quantisers and the matrix product */
#include "kernels/matmul/matmul.h"
#include "kernels/quant/quant.h"

/* Requantisation */
#include "kernels/activation/activation.h"
#include "kernels/affine/affine.h"
#include "kernels/requant/forms.h"
#include "kernels/table/table.h"

/* Limbs */
#include "kernels/gate/gate.h"
#include "kernels/limb/limb.h"
#include "kernels/limb8/limb8.h"

typedef enum {
#define SB_TIER(name, architecture, features) SB_TIER_##name,
#include "kernels/tiers.def"
#undef SB_TIER
    SB_TIER_COUNT
} sb_tier;

/* Bit t stands for tier t. A set that is used for dispatch always holds the scalar tier. */
typedef uint32_t sb_tier_set;
#define SB_TIER_BIT(tier) ((sb_tier_set)1 << (tier))

static inline sb_tier sb_best_tier(sb_tier_set tiers) {
    return (sb_tier)(31 - __builtin_clz(tiers));
}

/* The members of `tiers` that rank no higher than `cap`. */
static inline sb_tier_set sb_tiers_up_to(sb_tier_set tiers, sb_tier cap) {
    return tiers & (2 * SB_TIER_BIT(cap) - 1);
}

/* SB_IF_BUILT(tier, code) is `code` if this build has the tier, and nothing otherwise. */
#define SB_IF_BUILT(tier, ...) SB_IF(SB_BUILT_##tier, __VA_ARGS__)
#define SB_IF(flag, ...) SB_IF_EXPANDED(flag, __VA_ARGS__)
#define SB_IF_EXPANDED(flag, ...) SB_IF_##flag(__VA_ARGS__)
#define SB_IF_0(...)
#define SB_IF_1(...) __VA_ARGS__

/* SB_EACH(f, name, type, tiers...) is f(name, type, tier) for each built tier; `none` pads the list. */
#define SB_BUILT_none 0
#define SB_EACH(f, name, type, ...)                                                                          \
    SB_EACH_OF_12(f, name, type, __VA_ARGS__, none, none, none, none, none, none, none, none, none, none,    \
                  none, none)
#define SB_EACH_OF_12(f, name, type, a, b, c, d, e, g, h, i, j, k, l, m, ...)                                \
    SB_EACH_OF_4(f, name, type, a, b, c, d)                                                                  \
    SB_EACH_OF_4(f, name, type, e, g, h, i) SB_EACH_OF_4(f, name, type, j, k, l, m)
#define SB_EACH_OF_4(f, name, type, a, b, c, d)                                                              \
    SB_IF_BUILT(a, f(name, type, a))                                                                         \
    SB_IF_BUILT(b, f(name, type, b)) SB_IF_BUILT(c, f(name, type, c)) SB_IF_BUILT(d, f(name, type, d))

#define SB_DECLARE_VARIANT(name, type, tier) SB_HIDDEN type sb_##name##_##tier;
#define SB_ADD_TIER(name, type, tier) | SB_TIER_BIT(SB_TIER_##tier)
#define SB_RETURN_IF_BEST(name, type, tier)                                                                  \
    if (usable >> SB_TIER_##tier == 1)                                                                       \
        return sb_##name##_##tier;

#define SB_KERNEL(name, type, ...)                                                                           \
    SB_EACH(SB_DECLARE_VARIANT, name, type, __VA_ARGS__)                                                     \
    enum { SB_TIERS_OF_##name = 0 SB_EACH(SB_ADD_TIER, name, type, __VA_ARGS__) };                           \
    static inline type *sb_##name##_for(sb_tier_set tiers) {                                                 \
        const sb_tier_set usable = tiers & SB_TIERS_OF_##name;                                               \
        SB_EACH(SB_RETURN_IF_BEST, name, type, __VA_ARGS__)                                                  \
        return sb_##name##_scalar;                                                                           \
    }
#include "kernels/registry.def"
#undef SB_KERNEL

#endif
