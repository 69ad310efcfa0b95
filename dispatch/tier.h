/* Which tiers this process may use. */
#ifndef SB_DISPATCH_TIER_H
#define SB_DISPATCH_TIER_H

#include "dispatch/platform/cpu.h"
#include "kernels/registry.h"

#include <stdatomic.h>

/* Zero until the first call. Threads that race there compute and store the same tiers. */
SB_HIDDEN _Atomic sb_tier_set sb_chosen_tiers;
SB_HIDDEN __attribute__((cold)) sb_tier_set sb_choose_tiers(void);

/* For sb_can_jump, which sends the first call the long way round. */
static inline sb_tier_set sb_tiers_or_zero(void) {
    return atomic_load_explicit(&sb_chosen_tiers, memory_order_relaxed);
}

/* The tiers that are built, that the CPU supports, and that SAMEBITS_MAX_TIER allows, with the marks for the
 * vector length of the thread that made the first call. */
static inline sb_tier_set sb_tiers(void) {
    const sb_tier_set tiers = sb_tiers_or_zero();
    return SB_UNLIKELY(tiers == 0) ? sb_choose_tiers() : tiers;
}

/* For a shape that fills AVX2's vectors and leaves AVX-512's half empty, where the AVX2 variant is faster. */
static inline sb_tier_set sb_tiers_for_shape(bool suits_avx2) {
    return sb_tiers() & ~(suits_avx2 ? SB_TIER_BIT(SB_TIER_avx512) : 0);
}

/* For a 2-D conversion. */
static inline sb_tier_set sb_tiers_for_rows_of(size_t cols) {
    return sb_tiers_for_shape(cols == 8 || cols == 24);
}

/* Lets samebits-check and samebits-bench steer the public calls. `tiers` is a subset of the first choice. */
static inline void sb_force_tiers(sb_tier_set tiers) {
    atomic_store_explicit(&sb_chosen_tiers, tiers, memory_order_relaxed);
}

/* Every tier that a CPU with these features could run, whether or not it is built. */
SB_HIDDEN sb_tier_set sb_tiers_supported_by(sb_features features);

/* The SB_SVE_UNDER_ marks of a vector length, which is 0 without SVE. */
SB_HIDDEN sb_tier_set sb_marks_for(unsigned sve_bits);

SB_HIDDEN const char *sb_tier_name(sb_tier tier);

/* False unless `name` is a tier of this architecture. */
SB_HIDDEN bool sb_tier_by_name(const char *name, sb_tier *tier);

/* The value of SAMEBITS_MAX_TIER, or null if it is unset or empty. */
SB_HIDDEN const char *sb_tier_cap_name(void);

/* sb_tiers(), capped at a named tier unless `name` is null. */
SB_HIDDEN sb_status sb_tiers_named(const char *name, sb_tier_set *tiers);

#endif
