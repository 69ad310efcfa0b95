/* Runs one kernel's cases and tells main what came of them. */
#ifndef SB_TESTS_CHECK_CASES_H
#define SB_TESTS_CHECK_CASES_H

#include "tests/check/check.h"

typedef struct {
    const char *name;
    void (*cases)(check *c);
    sb_tier_set tiers; /* those with a variant in this build */
} check_kernel;

typedef struct {
    sb_tier_set tiers; /* those to compare with the reference */
    uint64_t seed;
    bool exhaustive;
} check_options;

typedef struct {
    sb_tier_set ran, failed;
    size_t cases;
    uint64_t digest;
    const char *swept;   /* the domain that was enumerated, or null */
    bool exhausted;      /* that domain was the whole one */
    const char *skipped; /* why nothing ran, or null */
} check_outcome;

/* Prints each tier's first failure to stderr. */
check_outcome run_cases(const check_kernel *kernel, const check_options *options);

#endif
