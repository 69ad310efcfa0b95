#include "dispatch/streaming.h"
#include "tests/api/support.h"

#include <stdlib.h>

/* Criterion gives each test a process of its own, so each makes the library's first call. */

Test(dispatch, the_environment_caps_the_tier) {
    setenv("SAMEBITS_MAX_TIER", "scalar", 1);
    cr_assert_str_eq(sb_active_tier(), "scalar");
}

Test(dispatch, a_cap_that_names_no_tier_is_ignored) {
    unsetenv("SAMEBITS_MAX_TIER");
    const sb_tier_set uncapped = sb_choose_tiers();
    static const char *const names[] = {"", "avx3", "SCALAR", SB_ARCH_HOST == SB_ARCH_X86 ? "neon" : "avx2"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        setenv("SAMEBITS_MAX_TIER", names[i], 1);
        cr_assert_eq(sb_choose_tiers(), uncapped, "'%s'", names[i]);
    }
}

Test(dispatch, only_outputs_that_outgrow_the_cache_stream) {
    cr_assert_eq(sb_store_for(1 << 20), SB_STORE_CACHED);
    cr_assert_eq(sb_store_for(64 << 20), SB_STORE_STREAMING);
    cr_assert_eq(sb_store_for(sb_streaming_threshold() - 1), SB_STORE_CACHED);
}

Test(status, each_has_its_own_sentence) {
    const char *unknown = sb_status_string((sb_status)127);
    for (int a = 0; a < 127; a++)
        for (int b = 0; b < a && sb_status_string((sb_status)a) != unknown; b++)
            cr_assert_str_neq(sb_status_string((sb_status)a), sb_status_string((sb_status)b));
    cr_assert_not_null(strstr(sb_status_string(SB_PARTIAL_BLOCK), "32"));
}
