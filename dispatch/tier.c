#include "dispatch/tier.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    sb_architecture architecture;
    sb_features features;
} tier_table[SB_TIER_COUNT] = {
#define SB_TIER(name, architecture, features) {#name, SB_ARCH_##architecture, features},
#include "kernels/tiers.def"
#undef SB_TIER
};

static const sb_tier_set built_tiers = 0
#define SB_TIER(name, architecture, features) | SB_BUILT_##name << SB_TIER_##name
#include "kernels/tiers.def"
#undef SB_TIER
    ;

_Atomic sb_tier_set sb_chosen_tiers;

sb_tier_set sb_tiers_supported_by(sb_features features) {
    sb_tier_set tiers = 0;
    for (sb_tier tier = 0; tier < SB_TIER_COUNT; tier++)
        if ((tier_table[tier].features & ~features) == 0)
            tiers |= SB_TIER_BIT(tier);
    return tiers;
}

sb_tier_set sb_marks_for(unsigned sve_bits) {
    if (sve_bits == 0)
        return 0;
    return (sve_bits < 256 ? SB_SVE_UNDER_256 : 0) | (sve_bits < 512 ? SB_SVE_UNDER_512 : 0) |
           (sve_bits < 4096 ? SB_SVE_UNDER_4096 : 0);
}

const char *sb_tier_name(sb_tier tier) {
    return tier_table[tier].name;
}

bool sb_tier_by_name(const char *name, sb_tier *tier) {
    for (sb_tier candidate = 0; candidate < SB_TIER_COUNT; candidate++) {
        const sb_architecture architecture = tier_table[candidate].architecture;
        if (architecture != SB_ARCH_ANY && architecture != SB_ARCH_HOST)
            continue;
        if (strcmp(name, tier_table[candidate].name) == 0) {
            *tier = candidate;
            return true;
        }
    }
    return false;
}

const char *sb_tier_cap_name(void) {
    const char *name = getenv("SAMEBITS_MAX_TIER");
    return name && *name ? name : NULL;
}

sb_tier_set sb_choose_tiers(void) {
    sb_tier_set tiers = built_tiers & sb_tiers_supported_by(sb_cpu_features());
    const char *cap_name = sb_tier_cap_name();
    sb_tier cap;
    if (cap_name && sb_tier_by_name(cap_name, &cap))
        tiers = sb_tiers_up_to(tiers, cap);
    tiers |= sb_marks_for(sb_cpu_sve_bits());
    sb_force_tiers(tiers);
    return tiers;
}

sb_status sb_tiers_named(const char *name, sb_tier_set *tiers) {
    const sb_tier_set allowed = sb_tiers();
    sb_tier cap = sb_best_tier(allowed);
    if (name && !sb_tier_by_name(name, &cap))
        return SB_UNKNOWN_TIER;
    if (!(allowed & SB_TIER_BIT(cap)))
        return SB_TIER_UNAVAILABLE;
    *tiers = name ? sb_tiers_up_to(allowed, cap) : allowed;
    return SB_OK;
}

const char *sb_active_tier(void) {
    return sb_tier_name(sb_best_tier(sb_tiers()));
}
