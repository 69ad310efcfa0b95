/* The tier choice, fed the feature words of machines that the tests do not run on. */
#include "tests/api/support.h"

#include <stdio.h>

/* The tiers above portable that the features allow, in rank order. */
static void assert_tiers(const char *machine, sb_features features, const char *expected) {
    char names[128] = "";
    const sb_tier_set tiers = sb_tiers_supported_by(features);
    for (sb_tier tier = SB_TIER_portable + 1; tier < SB_TIER_COUNT; tier++)
        if (tiers & SB_TIER_BIT(tier))
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? " " : "",
                     sb_tier_name(tier));
    cr_assert_str_eq(names, expected, "%s got '%s'", machine, names);
    cr_assert(tiers & SB_TIER_BIT(SB_TIER_scalar));
}

/* The words of a Zen 5 guest. The older machines are these with the features that they lack taken out. */
static const sb_x86_words zen5 = {0xFFFA3203, 0xF1BF07AB, 0x00405FC6, 0x00000030, 0xE7};

Test(features, x86_needs_the_cpu_and_the_os) {
    static const struct {
        const char *machine;
        sb_x86_words lacks;
        const char *tiers;
    } machines[] = {
        {"Zen 5", {0}, "avx2 avxvnni avx512 avx512vnni avx512gfni"},
        {"Zen 4 or Ice Lake", {.leaf7_1_eax = 1 << 4}, "avx2 avx512 avx512vnni avx512gfni"},
        {"Cascade Lake", {.leaf7_ecx = 1 << 1 | 1 << 8, .leaf7_1_eax = 1 << 4}, "avx2 avx512 avx512vnni"},
        {"Cannon Lake", {.leaf7_ecx = 1 << 8 | 1 << 11, .leaf7_1_eax = 1 << 4}, "avx2 avx512"},
        {"Alder Lake", {.leaf7_ebx = 0xD0230000, .leaf7_ecx = 1 << 1 | 1 << 11}, "avx2 avxvnni"},
        {"Zen 3", {.leaf7_ebx = 0xD0230000, .leaf7_ecx = 0x0902, .leaf7_1_eax = 1 << 4}, "avx2"},
        {"Knights Landing", {.leaf7_ebx = 0xC0020000, .leaf7_1_eax = 1 << 4}, "avx2"},
        {"Piledriver, with FMA and F16C but no AVX2", {.leaf7_ebx = ~0u}, ""},
        {"an OS that does not save ZMM", {.xcr0 = 0xE0}, "avx2 avxvnni"},
        {"an OS that does not save the masks", {.xcr0 = 0x20}, "avx2 avxvnni"},
        {"an OS that does not save YMM", {.xcr0 = 0x04}, ""},
        {"no OSXSAVE", {.leaf1_ecx = 1 << 27}, ""},
        {"no AVX", {.leaf1_ecx = 1 << 28}, ""},
        {"no F16C", {.leaf1_ecx = 1 << 29}, ""},
        {"no FMA", {.leaf1_ecx = 1 << 12}, ""},
    };
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        const sb_x86_words lacks = machines[i].lacks;
        const sb_x86_words words = {zen5.leaf1_ecx & ~lacks.leaf1_ecx, zen5.leaf7_ebx & ~lacks.leaf7_ebx,
                                    zen5.leaf7_ecx & ~lacks.leaf7_ecx, zen5.leaf7_1_eax & ~lacks.leaf7_1_eax,
                                    zen5.xcr0 & ~lacks.xcr0};
        assert_tiers(machines[i].machine, sb_x86_features(words), machines[i].tiers);
    }
}

Test(features, arm_tiers_are_not_a_chain) {
    enum { BASE = 0xFF, DOT = 1 << 20, SVE = 1 << 22, SVE2 = 1 << 1, I8MM = 1 << 13 };
    assert_tiers("Cortex-A53", sb_arm_features(BASE, 0), "neon");
    assert_tiers("no getauxval", sb_arm_features(0, 0), "neon");
    assert_tiers("Neoverse N1", sb_arm_features(BASE | DOT, 0), "neon neondot");
    assert_tiers("A64FX", sb_arm_features(BASE | SVE, 0), "neon sve");
    assert_tiers("Neoverse V1", sb_arm_features(BASE | DOT | SVE, I8MM), "neon neondot neoni8mm sve");
    assert_tiers("Neoverse V2", sb_arm_features(BASE | DOT | SVE, SVE2 | I8MM),
                 "neon neondot neoni8mm sve sve2");
    assert_tiers("SVE2 flagged without SVE", sb_arm_features(BASE | DOT, SVE2 | I8MM),
                 "neon neondot neoni8mm");
}

Test(features, sve_gives_way_to_neon_below_a_kernels_length) {
    enum {
        NEON = SB_TIER_BIT(SB_TIER_scalar) | SB_TIER_BIT(SB_TIER_neon),
        DOT = NEON | SB_TIER_BIT(SB_TIER_neondot),
        SVE = SB_TIER_BIT(SB_TIER_sve),
        SVE2 = SB_SVE_TIERS,
    };
    static const struct {
        sb_tier_set cpu;
        unsigned sve_bits;
        sb_tier_set variants, mark;
        sb_tier chosen;
    } cases[] = {
        {DOT | SVE2, 128, NEON | SVE, 0, SB_TIER_sve},
        {DOT | SVE2, 128, NEON | SVE, SB_SVE_UNDER_256, SB_TIER_neon},
        {DOT | SVE2, 128, NEON | SVE2, SB_SVE_UNDER_256, SB_TIER_neon},
        {DOT | SVE2, 128, DOT | SVE, SB_SVE_UNDER_512, SB_TIER_neondot},
        {DOT | SVE, 256, NEON | SVE, SB_SVE_UNDER_256, SB_TIER_sve},
        {DOT | SVE, 384, NEON | SVE, SB_SVE_UNDER_512, SB_TIER_neon},
        {NEON | SVE, 512, NEON | SVE, SB_SVE_UNDER_512, SB_TIER_sve},
        {NEON | SVE, 512, NEON | SVE, SB_SVE_UNDER_4096, SB_TIER_neon},
        {DOT | SVE2, 2048, NEON | SVE2, SB_SVE_UNDER_4096, SB_TIER_neon},
        {DOT | SVE2, 2048, NEON | SVE2, SB_SVE_UNDER_512, SB_TIER_sve2},
        /* An A64FX set to short vectors cannot run the variant that is faster. */
        {NEON | SVE, 256, DOT | SVE, SB_SVE_UNDER_512, SB_TIER_sve},
        {DOT, 0, NEON | SVE, SB_SVE_UNDER_256, SB_TIER_neon},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sb_tier_set tiers = cases[i].cpu | sb_marks_for(cases[i].sve_bits);
        cr_assert_eq(sb_best_tier(sb_usable_variants(tiers, cases[i].variants, cases[i].mark)),
                     cases[i].chosen, "case %zu", i);
        /* The active tier is the CPU's best, and naming it reaches every variant. */
        const sb_tier active = sb_best_tier(tiers);
        cr_assert_eq(active, sb_best_tier(cases[i].cpu), "case %zu", i);
        cr_assert_eq(sb_usable_variants(sb_tiers_up_to(tiers, active), cases[i].variants, cases[i].mark),
                     cases[i].cpu & cases[i].variants, "case %zu", i);
    }
}

Test(features, only_a_lookup_without_a_name_keeps_the_marks) {
    const sb_tier_set unmarked = sb_tiers() & SB_ALL_TIERS;
    sb_force_tiers(unmarked | sb_marks_for(128));
    sb_tier_set tiers = 0;
    assert_status(sb_tiers_named(NULL, &tiers), SB_OK);
    cr_assert_eq(tiers, unmarked | SB_SVE_UNDER_256 | SB_SVE_UNDER_512 | SB_SVE_UNDER_4096);
    assert_status(sb_tiers_named(sb_active_tier(), &tiers), SB_OK);
    cr_assert_eq(tiers, unmarked);
}
