#include "tests/api/support.h"

#include "tests/check/harness/hostile.h"

#include <stdio.h>

enum { POISON = 0xA5 };

bool next_host(host_loop *host) {
    sb_fp_set(SB_FP_DEFAULT);
    if (host->position == 0)
        host->allowed = sb_tiers();
    while (host->position < SB_TIER_COUNT * hostile_mode_count) {
        const sb_tier tier = (sb_tier)(host->position / hostile_mode_count);
        const sb_fp_mode mode = hostile_mode(host->position++ % hostile_mode_count);
        if (!(host->allowed & SB_TIER_BIT(tier)))
            continue;
        snprintf(host->name, sizeof host->name, "%s in mode %#x", sb_tier_name(tier), (unsigned)mode);
        sb_force_tiers(sb_tiers_up_to(host->allowed, tier));
        sb_fp_set(mode);
        return true;
    }
    sb_force_tiers(host->allowed);
    return false;
}

void poison(void *buffer, size_t bytes) {
    memset(buffer, POISON, bytes);
}

bool is_poisoned(const void *buffer, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        if (((const uint8_t *)buffer)[i] != POISON)
            return false;
    return true;
}
