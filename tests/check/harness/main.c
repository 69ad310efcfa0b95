/* samebits-check: its options and its report. */
#include "tests/check/harness/cases.h"
#include "tests/check/harness/guarded.h"
#include "tests/check/probe.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: samebits-check [OPTION]...\n"
    "Compare every kernel variant that this CPU can run with the scalar reference.\n"
    "\n"
    "  --kernel PATTERNS    only these kernels, such as 'f16_to_f32,q4_0_*'\n"
    "  --tier NAMES         only these tiers, such as 'avx2,avx512'\n"
    "  --exhaustive         also run every input of the kernels that have few enough (minutes)\n"
    "  --probe N            cases per tier for the requantisation probe, which runs with 'requant'\n"
    "  --seed N             other random cases; the published digests are for seed 0\n"
    "  --digests            print only each kernel's digest\n"
    "  --json               print the report as JSON\n"
    "  --expect-tier NAME   fail unless dispatch chose this tier\n"
    "  --expect-sve-bits N  fail unless SVE has this length; 0 for no SVE\n"
    "  --list               name the kernels and their variants\n"
    "  --tiers              name the tiers that this process can run\n"
    "\n"
    "Exit status: 0 if all that ran matches, 1 if not, 2 for a usage error.\n";

static const check_kernel kernels[] = {
#define SB_KERNEL(name, ...) {#name, check_##name, SB_TIERS_OF_##name},
#include "kernels/registry.def"
#undef SB_KERNEL
};

typedef enum { TABLE, DIGESTS, JSON } report_format;

typedef struct {
    check_options run;
    const char *kernels;
    uint64_t probe_cases;
    report_format format;
} settings;

typedef struct {
    unsigned matched, differ, skipped;
} tally;

static void list_kernels(void) {
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        printf("%s", kernels[k].name);
        FOR_EACH_TIER (tier, kernels[k].tiers)
            printf(" %s", sb_tier_name(tier));
        putchar('\n');
    }
}

static void expect(const char *what, const char *expected, const char *actual) {
    if (strcmp(expected, actual) == 0)
        return;
    fprintf(stderr, "samebits-check: expected %s %s, but got %s\n", what, expected, actual);
    exit(EXIT_FAILURE);
}

static settings parse(int argc, char **argv) {
    static const struct option options[] = {
        {"kernel", required_argument, NULL, 'k'},
        {"tier", required_argument, NULL, 't'},
        {"exhaustive", no_argument, NULL, 'x'},
        {"probe", required_argument, NULL, 'p'},
        {"seed", required_argument, NULL, 's'},
        {"digests", no_argument, NULL, 'd'},
        {"json", no_argument, NULL, 'j'},
        {"expect-tier", required_argument, NULL, 'E'},
        {"expect-sve-bits", required_argument, NULL, 'V'},
        {"list", no_argument, NULL, 'l'},
        {"tiers", no_argument, NULL, 'T'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    settings s = {.run.tiers = sb_tiers(), .probe_cases = PROBE_QUICK_CASES};
    char sve_bits[16];
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'k':
            cli_require_kernels(optarg);
            s.kernels = optarg;
            break;
        case 't':
            s.run.tiers = cli_tiers(optarg);
            break;
        case 'x':
            s.run.exhaustive = true;
            break;
        case 'p':
            s.probe_cases = cli_count("--probe", optarg);
            break;
        case 's':
            s.run.seed = cli_count("--seed", optarg);
            break;
        case 'd':
            s.format = DIGESTS;
            break;
        case 'j':
            s.format = JSON;
            break;
        case 'E':
            expect("tier", optarg, sb_active_tier());
            break;
        case 'V':
            snprintf(sve_bits, sizeof sve_bits, "%u", sb_cpu_sve_bits());
            expect("SVE length", optarg, sve_bits);
            break;
        case 'l':
            list_kernels();
            exit(EXIT_SUCCESS);
        case 'T':
            FOR_EACH_TIER (tier, sb_tiers())
                puts(sb_tier_name(tier));
            exit(EXIT_SUCCESS);
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            cli_fail("try --help");
        }
    }
    if (optind < argc)
        cli_fail("unexpected argument '%s'; try --help", argv[optind]);
    return s;
}

static const char *verdict(const check_kernel *kernel, const check_outcome *outcome, sb_tier tier) {
    if (!(kernel->tiers & SB_TIER_BIT(tier)))
        return "-";
    if (outcome->failed & SB_TIER_BIT(tier))
        return "FAIL";
    if (!(outcome->ran & SB_TIER_BIT(tier)))
        return "skipped";
    return tier == SB_TIER_scalar ? "ref" : "ok";
}

static int column_width(sb_tier tier) {
    const size_t length = strlen(sb_tier_name(tier));
    return length > strlen("skipped") ? (int)length : (int)strlen("skipped");
}

static void print_heading(const settings *s, sb_tier_set columns) {
    if (s->format == JSON) {
        puts("{");
        cli_print_machine(true);
        printf("  \"guard_pages\": %s,\n  \"kernels\": [", have_guard_pages ? "true" : "false");
    } else if (s->format == TABLE) {
        cli_print_machine(false);
        printf("\n%-24s", "kernel");
        FOR_EACH_TIER (tier, columns)
            printf(" %-*s", column_width(tier), sb_tier_name(tier));
        printf(" %6s  digest\n", "cases");
    }
}

static void print_table_row(const check_kernel *kernel, const check_outcome *outcome, sb_tier_set columns,
                            const char *digest) {
    printf("%-24s", kernel->name);
    FOR_EACH_TIER (tier, columns)
        printf(" %-*s", column_width(tier), verdict(kernel, outcome, tier));
    printf(" %6zu  %s", outcome->cases, digest);
    if (outcome->swept || outcome->skipped)
        printf("  (%s)", outcome->skipped ? outcome->skipped : outcome->swept);
    putchar('\n');
}

static void print_json_row(const check_kernel *kernel, const check_outcome *outcome, const char *digest) {
    printf("\n    {\"name\": \"%s\", \"cases\": %zu, \"digest\": \"%s\", \"swept\": \"%s\", \"exhaustive\": "
           "%s, \"tiers\": {",
           kernel->name, outcome->cases, digest, outcome->swept ? outcome->swept : "",
           outcome->exhausted ? "true" : "false");
    FOR_EACH_TIER (tier, kernel->tiers)
        printf("%s\"%s\": \"%s\"", tier ? ", " : "", sb_tier_name(tier), verdict(kernel, outcome, tier));
    printf("}}");
}

static void print_row(const settings *s, const check_kernel *kernel, const check_outcome *outcome,
                      sb_tier_set columns) {
    /* A digest stands for every tier that ran, so there is none if one of them differs. */
    char digest[17];
    if (outcome->failed || outcome->skipped)
        snprintf(digest, sizeof digest, "%s", outcome->failed ? "FAIL" : "skipped");
    else
        snprintf(digest, sizeof digest, "%016" PRIx64, outcome->digest);

    if (s->format == TABLE)
        print_table_row(kernel, outcome, columns, digest);
    else if (s->format == JSON)
        print_json_row(kernel, outcome, digest);
    else
        printf("%s %s\n", kernel->name, digest);
    fflush(stdout);
}

static void print_summary(const settings *s, tally total, const probe_report *probe) {
    if (s->format == JSON) {
        puts("\n  ],");
        probe_print_json(probe);
        printf("  \"matched\": %u,\n  \"differ\": %u,\n  \"skipped\": %u\n}\n", total.matched, total.differ,
               total.skipped);
    } else if (s->format == TABLE) {
        probe_print_table(probe);
        printf("\n%u variants match the reference, %u differ, %u skipped.\n", total.matched, total.differ,
               total.skipped);
        if (!have_guard_pages)
            puts("Guard pages: skipped, because this platform has none.");
    }
}

int main(int argc, char **argv) {
    cli_start("samebits-check");
    const settings s = parse(argc, argv);

    sb_tier_set columns = 0, chosen = 0;
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        columns |= kernels[k].tiers;
        chosen |= cli_matches(s.kernels, kernels[k].name) ? kernels[k].tiers : 0;
    }
    if (!(chosen & s.run.tiers))
        cli_fail("no such kernel has a variant in such a tier; --list shows them");
    print_heading(&s, columns);

    tally total = {0};
    const char *separator = "";
    for (const check_kernel *kernel = kernels; kernel < kernels + COUNT_OF(kernels); kernel++) {
        if (!cli_matches(s.kernels, kernel->name))
            continue;
        const check_outcome outcome = run_cases(kernel, &s.run);
        const sb_tier_set matched = outcome.ran & ~outcome.failed & ~SB_TIER_BIT(SB_TIER_scalar);
        total.matched += (unsigned)__builtin_popcount(matched);
        total.differ += (unsigned)__builtin_popcount(outcome.failed);
        total.skipped += (unsigned)__builtin_popcount(kernel->tiers & ~outcome.ran);
        fputs(separator, stdout);
        separator = s.format == JSON ? "," : "";
        print_row(&s, kernel, &outcome, columns);
    }
    const probe_report probe =
        run_probe(s.run.tiers, cli_matches(s.kernels, "requant") ? s.probe_cases : 0, s.run.seed);
    print_summary(&s, total, &probe);
    return total.differ || probe.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
