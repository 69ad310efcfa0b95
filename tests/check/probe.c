#include "tests/check/probe.h"

#include "tests/check/epilogue.h"

#include <inttypes.h>
#include <stdio.h>

__extension__ typedef __int128 int128;

/* A line has one multiplier and post, as a channel does. Its length takes an unrolled loop, whole vectors and
 * a tail. */
enum { ROUNDINGS = SB_ROUND_GEMMLOWP + 1, SHIFTS = 64, LINE = 103 };

typedef struct {
    sb_rescale rescale;
    sb_int_type type;
    int32_t inputs[LINE], expected[LINE];
} line;

/* What is added before the floor. The reference works from the remainder instead. */
static int128 rounding_constant(int128 p, unsigned shift, sb_rounding rounding) {
    const int128 unit = (int128)1 << shift, half = unit / 2, odd = p >> shift & 1;
    const int128 nudge = shift <= 31 ? 0 : p < 0 ? -(1 << 30) : 1 << 30;
    if (shift == 0)
        return 0;
    switch (rounding) {
    case SB_ROUND_HALF_EVEN:
        return half - 1 + odd;
    case SB_ROUND_HALF_ODD:
        return half - odd;
    case SB_ROUND_HALF_UP:
        return half;
    case SB_ROUND_HALF_DOWN:
        return half - 1;
    case SB_ROUND_HALF_AWAY:
        return half - (p < 0);
    case SB_ROUND_HALF_TOWARD_ZERO:
        return half - (p >= 0);
    case SB_ROUND_FLOOR:
        return 0;
    case SB_ROUND_CEIL:
        return unit - 1;
    case SB_ROUND_TOWARD_ZERO:
        return p < 0 ? unit - 1 : 0;
    default:
        return half + nudge;
    }
}

static int32_t expected_output(int32_t t, sb_rescale rescale, sb_int_type type) {
    const int128 p = (int128)t * rescale.multiplier;
    const int128 y =
        ((p + rounding_constant(p, rescale.shift, rescale.rounding)) >> rescale.shift) + rescale.post;
    const sb_bounds range = sb_int_range(type);
    return (int32_t)(y < range.min ? range.min : y > range.max ? range.max : y);
}

static bool is_tie(int32_t t, sb_rescale rescale) {
    const int128 unit = (int128)1 << rescale.shift;
    return 2 * ((int128)t * rescale.multiplier & (unit - 1)) == unit;
}

static int32_t any_width(rng *r) {
    return random_below(r, 8) == 0 ? edgy_i32(r) : random_signed(r, 1 + random_below(r, 32));
}

/* With m = +-2^j, t * m is a tie when t is an odd multiple of 2^(s - 1 - j). Half of the inputs are, a
 * quarter are one unit away, and the rest are anything. s is not 0. */
static void draw_ties(rng *r, line *l) {
    const unsigned half_bit = l->rescale.shift - 1;
    const unsigned lowest = half_bit > 31 ? half_bit - 31 : 0, highest = half_bit < 31 ? half_bit : 31;
    const unsigned j = lowest + (unsigned)random_below(r, highest - lowest + 1);
    l->rescale.multiplier = (int32_t)(random_below(r, 2) ? 1u << j : -(1u << j));
    for (size_t i = 0; i < LINE; i++) {
        const uint32_t any = (uint32_t)any_width(r);
        const uint32_t tie = (any | 1) << (half_bit - j);
        const uint32_t choices[] = {tie, tie, tie, tie, tie + 1, tie - 1, any, any};
        l->inputs[i] = (int32_t)RANDOM_PICK(r, choices);
    }
}

static void draw_others(rng *r, line *l) {
    static const int32_t extremes[] = {INT32_MIN, INT32_MIN + 1, -1, 0, 1, INT32_MAX};
    const size_t kind = random_below(r, 4);
    l->rescale.multiplier = kind == 3 ? RANDOM_PICK(r, extremes) : random_signed(r, (size_t)8 << kind);
    for (size_t i = 0; i < LINE; i++)
        l->inputs[i] = any_width(r);
}

/* Half of the lines go to int32, where saturation hides least. */
static line draw_line(rng *r, uint64_t index) {
    line l = {.rescale = {.rounding = (sb_rounding)(index % ROUNDINGS), .shift = index / ROUNDINGS % SHIFTS}};
    l.type = random_below(r, 2) ? SB_INT32 : (sb_int_type)(SB_INT8 + random_below(r, 3));
    l.rescale.post = random_below(r, 2) ? random_signed(r, 8) : edgy_i32(r);
    (l.rescale.shift > 0 && random_below(r, 2) ? draw_ties : draw_others)(r, &l);
    for (size_t i = 0; i < LINE; i++)
        l.expected[i] = expected_output(l.inputs[i], l.rescale, l.type);
    return l;
}

static void run_line(const line *l, probe_tier *outcome) {
    union {
        int8_t i8[LINE];
        uint8_t u8[LINE];
        int16_t i16[LINE];
        int32_t i32[LINE];
    } dst = {.i32 = {0}};
    const sb_status status = sb_requant(l->inputs, &dst, LINE, l->rescale, l->type, NULL);
    for (size_t i = 0; i < LINE; i++) {
        const int32_t got = l->type == SB_INT8    ? dst.i8[i]
                            : l->type == SB_UINT8 ? dst.u8[i]
                            : l->type == SB_INT16 ? dst.i16[i]
                                                  : dst.i32[i];
        if ((status != SB_OK || got != l->expected[i]) && outcome->differ++ == 0)
            snprintf(outcome->first, sizeof outcome->first,
                     "t=%d m=%d s=%u post=%d rounding %d to %s: expected %d, got %d", l->inputs[i],
                     l->rescale.multiplier, l->rescale.shift, l->rescale.post, l->rescale.rounding,
                     int_type_name(l->type), l->expected[i], got);
    }
}

probe_report run_probe(sb_tier_set tiers, uint64_t cases, uint64_t seed) {
    const sb_tier_set allowed = sb_tiers();
    probe_report report = {.ran = cases > 0 ? tiers & SB_TIERS_OF_requant : 0};
    rng r = {mix64(seed)};
    for (; report.ran && report.cases < cases; report.cases += LINE) {
        const line l = draw_line(&r, report.cases / LINE);
        for (size_t i = 0; i < LINE; i++)
            report.ties += is_tie(l.inputs[i], l.rescale);
        FOR_EACH_TIER (tier, report.ran) {
            sb_force_tiers(sb_tiers_up_to(allowed, tier));
            run_line(&l, &report.tiers[tier]);
        }
    }
    sb_force_tiers(allowed);
    FOR_EACH_TIER (tier, report.ran) {
        if (report.tiers[tier].differ > 0) {
            report.failed |= SB_TIER_BIT(tier);
            fprintf(stderr, "FAIL requantisation probe on %s: %s\n", sb_tier_name(tier),
                    report.tiers[tier].first);
        }
    }
    return report;
}

void probe_print_table(const probe_report *report) {
    if (report->ran)
        printf("\n%-24s %12s %12s %12s\n", "requantisation probe", "cases", "ties", "differ");
    FOR_EACH_TIER (tier, report->ran) {
        const probe_tier *outcome = &report->tiers[tier];
        printf("%-24s %12" PRIu64 " %12" PRIu64 " %12" PRIu64 "%s%s\n", sb_tier_name(tier), report->cases,
               report->ties, outcome->differ, outcome->differ ? "  first: " : "", outcome->first);
    }
}

void probe_print_json(const probe_report *report) {
    const char *separator = "";
    printf("  \"probe\": [");
    FOR_EACH_TIER (tier, report->ran) {
        printf("%s\n    {\"tier\": \"%s\", \"cases\": %" PRIu64 ", \"ties\": %" PRIu64
               ", \"differ\": %" PRIu64 ", \"first\": \"%s\"}",
               separator, sb_tier_name(tier), report->cases, report->ties, report->tiers[tier].differ,
               report->tiers[tier].first);
        separator = ",";
    }
    puts("\n  ],");
}
