/* The requantisation probe: each tier, the reference too, against the formula evaluated in 128 bits. */
#ifndef SB_TESTS_CHECK_PROBE_H
#define SB_TESTS_CHECK_PROBE_H

#include "dispatch/tier.h"

/* Enough for three lines of every rounding and shift. */
enum { PROBE_QUICK_CASES = 200000 };

typedef struct {
    uint64_t differ;
    char first[160]; /* the first case that differed */
} probe_tier;

typedef struct {
    sb_tier_set ran, failed;
    uint64_t cases, ties; /* the same on each tier */
    probe_tier tiers[SB_TIER_COUNT];
} probe_report;

/* At least `cases` cases on each of `tiers` that has a variant. Prints each tier's first difference to
 * stderr. */
probe_report run_probe(sb_tier_set tiers, uint64_t cases, uint64_t seed);

void probe_print_table(const probe_report *report);

/* One member of a JSON object, with a comma after it. */
void probe_print_json(const probe_report *report);

#endif
