#include "tools/cli.h"

#include "tools/random.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEM_BYTES = 128 };

static const char *program_name = "samebits";

void cli_fail(const char *format, ...) {
    fflush(stdout);
    fprintf(stderr, "%s: ", program_name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_USAGE);
}

void *cli_require(void *allocation, size_t bytes) {
    if (!allocation)
        cli_fail("cannot allocate %zu bytes", bytes);
    return allocation;
}

static sb_tier require_tier(const char *source, const char *name) {
    sb_tier tier;
    if (sb_tier_by_name(name, &tier))
        return tier;
    char known[ITEM_BYTES] = "";
    for (sb_tier candidate = 0; candidate < SB_TIER_COUNT; candidate++)
        if (sb_tier_by_name(sb_tier_name(candidate), &tier))
            snprintf(known + strlen(known), sizeof known - strlen(known), " %s", sb_tier_name(candidate));
    cli_fail("%s: unknown tier '%s'; this architecture has:%s", source, name, known);
}

static void require_written_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    fprintf(stderr, "%s: the output could not be written\n", program_name);
    _Exit(EXIT_USAGE);
}

void cli_start(const char *program) {
    program_name = program;
    atexit(require_written_output);
    if (sb_tier_cap_name())
        require_tier("SAMEBITS_MAX_TIER", sb_tier_cap_name());
}

uint64_t cli_count(const char *option, const char *text) {
    static const char *const suffixes[] = {"", "Ki", "Mi", "Gi"};
    char *suffix = NULL;
    errno = 0;
    const uint64_t count = strtoull(text, &suffix, 10);
    if (isdigit((unsigned char)*text) && errno == 0)
        for (size_t i = 0; i < COUNT_OF(suffixes); i++)
            if (strcmp(suffix, suffixes[i]) == 0 && count <= UINT64_MAX >> (10 * i))
                return count << (10 * i);
    cli_fail("%s: '%s' is not a count such as 4096, 4Ki or 64Mi", option, text);
}

/* Copies the first item of a comma-separated list, and returns the rest, or null after the last item. */
static const char *take_item(const char *list, char item[ITEM_BYTES]) {
    const size_t length = strcspn(list, ",");
    snprintf(item, ITEM_BYTES, "%.*s", (int)length, list);
    return list[length] ? list + length + 1 : NULL;
}

sb_tier_set cli_tiers(const char *list) {
    if (strcmp(list, "all") == 0)
        return sb_tiers() & SB_ALL_TIERS;
    sb_tier_set tiers = 0;
    for (char name[ITEM_BYTES]; list;) {
        list = take_item(list, name);
        tiers |= SB_TIER_BIT(require_tier("--tier", name));
        if (tiers & ~sb_tiers())
            cli_fail("--tier %s: %s", name, sb_status_string(SB_TIER_UNAVAILABLE));
    }
    return tiers;
}

bool cli_matches(const char *patterns, const char *name) {
    bool matches = !patterns;
    for (char pattern[ITEM_BYTES]; patterns && !matches;) {
        patterns = take_item(patterns, pattern);
        matches = fnmatch(pattern, name, 0) == 0;
    }
    return matches;
}

void cli_require_kernels(const char *patterns) {
    static const char *const names[] = {
#define SB_KERNEL(name, ...) #name,
#include "kernels/registry.def"
#undef SB_KERNEL
    };
    for (char pattern[ITEM_BYTES]; patterns;) {
        patterns = take_item(patterns, pattern);
        bool found = false;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            found |= cli_matches(pattern, names[i]);
        if (!found)
            cli_fail("--kernel: no kernel matches '%s'; --list names them", pattern);
    }
}

/* A MIDR has the implementer in bits 24 to 31 and the part in bits 4 to 15. */
static sb_cpu_description describe_cpu(void) {
    static const struct {
        uint32_t midr;
        const char *name;
    } cores[] = {
        {0x4100D030, "Cortex-A53 "},  {0x4100D080, "Cortex-A72 "},  {0x4100D0B0, "Cortex-A76 "},
        {0x4100D0C0, "Neoverse N1 "}, {0x4100D400, "Neoverse V1 "}, {0x4100D490, "Neoverse N2 "},
        {0x4100D4F0, "Neoverse V2 "}, {0x46000010, "A64FX "},
    };
    sb_cpu_description cpu = sb_cpu_describe();
    const uint32_t midr = sb_cpu_midr();
    const char *core = "";
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        if ((midr & 0xFF00FFF0) == cores[i].midr)
            core = cores[i].name;
    if (midr != 0)
        snprintf(cpu.name, sizeof cpu.name, "%sMIDR %08x", core, (unsigned)midr);
    return cpu;
}

void cli_print_machine(bool json) {
    static const char *const architectures[] = {
        [SB_ARCH_ANY] = "other", [SB_ARCH_X86] = "x86_64", [SB_ARCH_ARM] = "aarch64"};
    const sb_cpu_description cpu = describe_cpu();
    const char *architecture = architectures[SB_ARCH_HOST];
    if (json) {
        printf("  \"version\": \"%s\",\n  \"compiler\": \"%s\",\n  \"architecture\": \"%s\",\n  \"cpu\": "
               "\"%s\",\n"
               "  \"tier\": \"%s\",\n  \"sve_bits\": %u,\n",
               sb_version(), __VERSION__, architecture, cpu.name, sb_active_tier(), sb_cpu_sve_bits());
        return;
    }
    printf("samebits %s on %s%s%s, tier %s", sb_version(), architecture, *cpu.name ? " " : "", cpu.name,
           sb_active_tier());
    if (sb_cpu_sve_bits())
        printf(", SVE at %u bits", sb_cpu_sve_bits());
    putchar('\n');
}
