/* From samples to medians, ratios and verdicts, as a table or as JSON. */
#include "bench/harness/state.h"
#include "bench/peers/ggml.h"
#include "dispatch/streaming.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The median and quartiles over the rounds. */
typedef struct {
    double low, median, high;
} spread;

/* A row meets its target if it reaches either; 0 for none. */
typedef struct {
    double times_peer, share_of_limit;
} target;

typedef struct {
    const contender *ours, *peer, *limit; /* the last two may be null */
    spread times_peer;
    double share_of_limit;
    target wanted;
    const char *verdict; /* "met", "missed", or null if no target can be judged */
} comparison;

static int by_value(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Of a's seconds, divided round by round by b's unless b is null. */
static spread spread_of(const measurement *m, const contender *a, const contender *b) {
    double values[MAX_ROUNDS];
    for (size_t round = 0; round < m->rounds; round++)
        values[round] = a->seconds[round] / (b ? b->seconds[round] : 1);
    qsort(values, m->rounds, sizeof *values, by_value);
    return (spread){values[m->rounds / 4], values[m->rounds / 2], values[m->rounds - 1 - m->rounds / 4]};
}

static double seconds_of(const measurement *m, const contender *c) {
    return spread_of(m, c, NULL).median;
}

static double giga_rate(const bench *b, const measurement *m, const contender *c) {
    return (m->row->work > 0 ? m->row->work : (double)b->size.n) / seconds_of(m, c) * 1e-9;
}

static const contender *fastest(const measurement *m, contender_kind kind) {
    const contender *best = NULL;
    for (const contender *c = m->contenders; c < m->contenders + m->count; c++)
        if (c->kind == kind && (!best || seconds_of(m, c) < seconds_of(m, best)))
            best = c;
    return best;
}

/* The rows' targets are for AVX-512. Any other tier has only to be level with a peer. */
static target target_of(const measurement *m, const contender *ours, const contender *peer) {
    const target full = {m->row->times_peer, m->row->share_of_limit};
    if (sb_tiers_up_to(sb_tiers(), ours->tier) & SB_TIER_BIT(SB_TIER_avx512))
        return full;
    return (target){!peer ? 0 : full.times_peer < 1 ? full.times_peer : 1, 0};
}

static comparison compare(const measurement *m, const contender *ours) {
    comparison result = {.ours = ours, .peer = fastest(m, PEER), .limit = fastest(m, WRITE_LIMIT)};
    const contender *read = fastest(m, READ_LIMIT);
    if (read && seconds_of(m, read) > seconds_of(m, result.limit))
        result.limit = read;
    if (result.peer)
        result.times_peer = spread_of(m, result.peer, ours);
    if (result.limit)
        result.share_of_limit = spread_of(m, result.limit, ours).median;

    result.wanted = target_of(m, ours, result.peer);
    const bool by_peer = result.wanted.times_peer > 0 && result.peer;
    const bool by_limit = result.wanted.share_of_limit > 0 && result.limit;
    if ((by_peer && result.times_peer.median >= result.wanted.times_peer) ||
        (by_limit && result.share_of_limit >= result.wanted.share_of_limit))
        result.verdict = "met";
    else if (by_peer || (by_limit && result.wanted.times_peer == 0))
        result.verdict = "missed";
    return result;
}

static void format_size(bench_size size, char *text, size_t capacity) {
    const int shift = size.n % (1 << 20) == 0 ? 20 : size.n % (1 << 10) == 0 ? 10 : 0;
    const int length = snprintf(text, capacity, "%zu%s", size.n >> shift,
                                shift == 20 ? "Mi"
                                : shift     ? "Ki"
                                            : "");
    if (size.offset)
        snprintf(text + length, capacity - (size_t)length, "+%zu", size.offset);
}

void report_begin(const bench *b) {
    const char *ggml = ggml_peer_isa();
    if (b->options.json) {
        puts("{");
        cli_print_machine(true);
        printf("  \"data\": \"%s\",\n", data_names[b->options.data]);
        printf("  \"ggml\": \"%s\",\n  \"streaming_threshold\": %zu,\n  \"read_back\": %s,\n  \"rows\": [",
               ggml ? ggml : "", sb_streaming_threshold(), b->options.read_back ? "true" : "false");
        return;
    }
    cli_print_machine(false);
    printf(
        "Rates are G elements/s (products: G multiply-adds/s); +N is a buffer's offset from a cache line.\n"
        "The limits are plain loops over the same bytes: fill and stream write, read reads, move does both.\n"
        "* marks a peer whose bits differ from ours. per-tensor is our own call with per-tensor parameters.\n"
        "Data: %s. Stores stream from %zu MiB. ggml: %s.\n\n",
        data_names[b->options.data], sb_streaming_threshold() >> 20, ggml ? ggml : "not loaded (--ggml)");
    printf("%-19s %-26s %9s %-10s %7s  %-18s %-18s %-19s %s\n", "kernel", "case", "size", "tier", "rate",
           "best peer", "times (quartiles)", "memory limit", "target");
}

/* A table on a terminal is its own progress. */
void report_progress(const bench *b) {
    if (!b->options.json && isatty(STDOUT_FILENO))
        return;
    if (isatty(STDERR_FILENO) || (b->options.json && b->rows % 25 == 0)) {
        char size[48];
        format_size(b->size, size, sizeof size);
        fprintf(stderr, "row %u: %s, %s, %s\n", b->rows + 1, b->kernel, b->label, size);
    }
}

static void print_notes(const bench *b, const measurement *m, const contender *ours) {
    for (const contender *c = m->contenders; c < m->contenders + m->count; c++) {
        if (c->kind == BARE)
            printf(" (%.1f ns a call, %.1f ns bare)", seconds_of(m, ours) * 1e9, seconds_of(m, c) * 1e9);
        if (c->kind == FORCED_STORE || c->kind == MOVE)
            printf(" (%s %.2f)", c->name, giga_rate(b, m, c));
    }
}

static void print_table_line(const bench *b, const measurement *m, const comparison *c, bool is_best) {
    char size[48];
    char peer[48] = "-";
    char times[48] = "-";
    char limit[48] = "-";
    format_size(b->size, size, sizeof size);
    if (c->peer) {
        snprintf(peer, sizeof peer, "%6.2f %s%s", giga_rate(b, m, c->peer), c->peer->name,
                 c->peer->same_bits ? "" : "*");
        snprintf(times, sizeof times, "%5.2f (%.2f-%.2f)", c->times_peer.median, c->times_peer.low,
                 c->times_peer.high);
    }
    if (c->limit)
        snprintf(limit, sizeof limit, "%3.0f%% of %s %.1f", 100 * c->share_of_limit, c->limit->name,
                 giga_rate(b, m, c->limit));
    printf("%-19s %-26s %9s %-10s %7.2f  %-18s %-18s %-19s", b->kernel, b->label, size, c->ours->name,
           giga_rate(b, m, c->ours), peer, times, limit);
    if (is_best && c->verdict) {
        printf(" %s", c->verdict);
        if (c->wanted.times_peer > 0)
            printf(" %.3gx", c->wanted.times_peer);
        if (c->wanted.share_of_limit > 0)
            printf("%s %g%%", c->wanted.times_peer > 0 ? " or" : "", 100 * c->wanted.share_of_limit);
    }
    if (is_best)
        print_notes(b, m, c->ours);
    putchar('\n');
}

static void print_json_row(const bench *b, const measurement *m, const comparison *best) {
    static const char *const kinds[] = {
        [OURS] = "tier",  [PEER] = "peer", [WRITE_LIMIT] = "limit", [READ_LIMIT] = "limit",
        [MOVE] = "limit", [BARE] = "bare", [FORCED_STORE] = "store"};
    printf("%s\n    {\"kernel\": \"%s\", \"case\": \"%s\", \"n\": %zu, \"offset\": %zu, \"unit\": \"%s\", "
           "\"rounds\": %zu,\n     \"tier\": \"%s\", \"giga_per_second\": %.4g",
           b->rows ? "," : "", b->kernel, b->label, b->size.n, b->size.offset,
           m->row->unit ? m->row->unit : "elements", m->rounds, best->ours->name,
           giga_rate(b, m, best->ours));
    if (best->peer)
        printf(", \"peer\": \"%s\", \"times_peer\": %.4g, \"times_peer_quartiles\": [%.4g, %.4g]",
               best->peer->name, best->times_peer.median, best->times_peer.low, best->times_peer.high);
    if (best->limit)
        printf(", \"limit\": \"%s\", \"share_of_limit\": %.4g", best->limit->name, best->share_of_limit);
    if (best->verdict)
        printf(",\n     \"target\": {\"times_peer\": %g, \"share_of_limit\": %g, \"verdict\": \"%s\"}",
               best->wanted.times_peer, best->wanted.share_of_limit, best->verdict);
    printf(",\n     \"timed\": [");
    for (const contender *c = m->contenders; c < m->contenders + m->count; c++) {
        const spread seconds = spread_of(m, c, NULL);
        printf("%s\n       {\"name\": \"%s\", \"kind\": \"%s\", \"giga_per_second\": %.4g, \"ns\": %.5g, "
               "\"ns_quartiles\": [%.5g, %.5g]",
               c == m->contenders ? "" : ",", c->name, kinds[c->kind], giga_rate(b, m, c),
               seconds.median * 1e9, seconds.low * 1e9, seconds.high * 1e9);
        if (c->kind == OURS || c->kind == PEER)
            printf(", \"same_bits\": %s", c->same_bits ? "true" : "false");
        putchar('}');
    }
    printf("]}");
}

/* Our tiers come first among the contenders, and the target is for the last of them. */
void report_row(bench *b, const measurement *m) {
    comparison c = {0};
    for (const contender *ours = m->contenders; ours < m->contenders + m->count && ours->kind == OURS;
         ours++) {
        c = compare(m, ours);
        if (!b->options.json)
            print_table_line(b, m, &c, ours + 1 == m->contenders + m->count || ours[1].kind != OURS);
    }
    if (b->options.json && c.ours)
        print_json_row(b, m, &c);
    if (c.verdict)
        ++*(strcmp(c.verdict, "met") == 0 ? &b->targets_met : &b->targets_missed);
    b->rows++;
    fflush(stdout);
}

void report_end(const bench *b) {
    if (b->options.json)
        puts("\n  ]\n}");
    else if (b->targets_met + b->targets_missed > 0)
        printf("\nTargets: %u met, %u missed.\n", b->targets_met, b->targets_missed);
}
