/* What registry.def expands to: a prototype for each variant, and for each kernel
 *
 *   SB_TIERS_OF_<name>        the set of tiers in which this build has a variant,
 *   sb_<name>_usable(tiers)   those among which dispatch chooses, given a set of tiers, and
 *   sb_<name>_for(tiers)      the best-ranked variant of those.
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

/* Above the tiers, a set has marks that say how short the CPU's SVE vectors are. */
enum {
    SB_ALL_TIERS = SB_TIER_BIT(SB_TIER_COUNT) - 1,
    SB_SVE_TIERS = SB_TIER_BIT(SB_TIER_sve) | SB_TIER_BIT(SB_TIER_sve2),
    SB_SVE_UNDER_256 = SB_TIER_BIT(SB_TIER_COUNT),
    SB_SVE_UNDER_512 = SB_TIER_BIT(SB_TIER_COUNT + 1),
    SB_SVE_UNDER_4096 = SB_TIER_BIT(SB_TIER_COUNT + 2),
};

static inline sb_tier sb_best_tier(sb_tier_set tiers) {
    return (sb_tier)(31 - __builtin_clz(tiers & SB_ALL_TIERS));
}

/* The members of `tiers` that rank no higher than `cap`. It drops the marks, so that whoever names an SVE
 * tier gets its variants at any vector length. */
static inline sb_tier_set sb_tiers_up_to(sb_tier_set tiers, sb_tier cap) {
    return tiers & (2 * SB_TIER_BIT(cap) - 1);
}

/* A kernel's `variants` within `tiers`. Its SVE variants give way if the set has the kernel's `mark`, and
 * also the tier of its best NEON variant, which is the one that they lose to. Both are constants, so this is
 * one test on Arm, and none where no SVE variant is built. */
SB_INLINE sb_tier_set sb_usable_variants(sb_tier_set tiers, sb_tier_set variants, sb_tier_set mark) {
    const sb_tier_set others = variants & ~(sb_tier_set)SB_SVE_TIERS;
    const sb_tier_set outrun = mark | SB_TIER_BIT(sb_best_tier(others));
    return tiers & (mark != 0 && (tiers & outrun) == outrun ? others : variants);
}

typedef enum {
#define SB_KERNEL(name, ...) SB_KERNEL_##name,
#include "kernels/registry.def"
#undef SB_KERNEL
} sb_kernel;

SB_INLINE sb_tier_set sb_mark_of(sb_kernel kernel) {
    sb_tier_set mark = 0;
#define SB_KERNEL(...)
#define SB_SVE_FROM(name, bits) mark |= kernel == SB_KERNEL_##name ? SB_SVE_UNDER_##bits : 0;
#include "kernels/registry.def"
#undef SB_KERNEL
    return mark;
}

/* SB_IF_BUILT(tier, code) is `code` if this build has the tier, and nothing otherwise. */
#define SB_IF_BUILT(tier, ...) SB_IF(SB_BUILT_##tier, __VA_ARGS__)
#define SB_IF(flag, ...) SB_IF_EXPANDED(flag, __VA_ARGS__)
#define SB_IF_EXPANDED(flag, ...) SB_IF_##flag(__VA_ARGS__)
#define SB_IF_0(...)
#define SB_IF_1(...) __VA_ARGS__

/* SB_EACH(f, name, type, tiers...) is f(name, type, tier) for each built tier, from the last, so that
 * dispatch asks first for the best. `none` pads the list. */
#define SB_BUILT_none 0
#define SB_EACH(f, name, type, ...)                                                                          \
    SB_EACH_OF_12(f, name, type, __VA_ARGS__, none, none, none, none, none, none, none, none, none, none,    \
                  none, none)
#define SB_EACH_OF_12(f, name, type, a, b, c, d, e, g, h, i, j, k, l, m, ...)                                \
    SB_EACH_OF_4(f, name, type, m, l, k, j)                                                                  \
    SB_EACH_OF_4(f, name, type, i, h, g, e) SB_EACH_OF_4(f, name, type, d, c, b, a)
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
    static inline sb_tier_set sb_##name##_usable(sb_tier_set tiers) {                                        \
        return sb_usable_variants(tiers, SB_TIERS_OF_##name, sb_mark_of(SB_KERNEL_##name));                  \
    }                                                                                                        \
    static inline type *sb_##name##_for(sb_tier_set tiers) {                                                 \
        const sb_tier_set usable = sb_##name##_usable(tiers);                                                \
        SB_EACH(SB_RETURN_IF_BEST, name, type, __VA_ARGS__)                                                  \
        return sb_##name##_scalar;                                                                           \
    }
#include "kernels/registry.def"
#undef SB_KERNEL

#endif
