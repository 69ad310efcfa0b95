/* Verifies and times one row. */
#include "bench/harness/state.h"
#include "dispatch/streaming.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MIN_ROUNDS = 5, SHORT_ROW = 256, MOVE_FROM_BYTES = 64 << 10, STREAM_FILL_FROM_BYTES = 1 << 20 };

static const double sample_seconds = 250e-6;
static const double row_seconds = 0.25;

/* Longer calls work on more than the caches hold, so there is nothing to warm. */
static const double warm_up_below_seconds = 5e-3;

typedef struct {
    const bench *b;
    measurement *m;
    sb_tier_set allowed;
    size_t streaming_threshold;
    bench_fn *read_back;
} session;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static contender *add(session *s, contender_kind kind, const char *name, bench_fn *run, const void *args,
                      sb_tier tier) {
    contender *c = &s->m->contenders[s->m->count++];
    *c = (contender){.name = name,
                     .kind = kind,
                     .run = run,
                     .args = (void *)args,
                     .tier = tier,
                     .streaming_threshold = s->streaming_threshold,
                     .calls = 1};
    return c;
}

static void add_contenders(const bench *b, session *s) {
    const bench_row *row = s->m->row;
    /* A tier that was asked for stands for the kernel's best variant at or below it. */
    const sb_tier_set asked = b->options.tiers ? b->options.tiers : SB_TIER_BIT(sb_best_tier(s->allowed));
    sb_tier_set added = 0;
    for (sb_tier cap = 0; cap < SB_TIER_COUNT; cap++) {
        const sb_tier tier = sb_best_tier(sb_tiers_up_to(s->allowed & b->kernel_tiers, cap));
        if (!(asked & SB_TIER_BIT(cap)))
            continue;
        if (added & SB_TIER_BIT(tier))
            s->m->contenders[s->m->count - 1].tier = cap;
        else
            add(s, OURS, sb_tier_name(tier), row->run, row->args, cap);
        added |= SB_TIER_BIT(tier);
    }
    const sb_tier best = sb_best_tier(asked);
    if (row->bare && b->size.n < SHORT_ROW)
        add(s, BARE, "bare", row->bare, row->args, best);
    if (b->options.read_back) {
        add(s, FORCED_STORE, "cached", row->run, row->args, best)->streaming_threshold = SIZE_MAX;
        add(s, FORCED_STORE, "streaming", row->run, row->args, best)->streaming_threshold = 0;
    }
    for (const bench_peer *peer = row->peers; peer < row->peers + BENCH_MAX_PEERS; peer++)
        if (peer->run)
            add(s, PEER, peer->name, peer->run, peer->args ? peer->args : row->args, best);

    const memory_limits limits = limits_for(sb_tiers_up_to(s->allowed, best));
    s->read_back = b->options.read_back ? limits.read_output : NULL;
    if (b->size.n < SHORT_ROW)
        return;
    add(s, WRITE_LIMIT, "fill", limits.fill, row, best);
    if (limits.stream_fill && row->output_bytes >= STREAM_FILL_FROM_BYTES)
        add(s, WRITE_LIMIT, "stream", limits.stream_fill, row, best);
    if (row->input_bytes > 0)
        add(s, READ_LIMIT, "read", limits.read_input, row, best);
    if (row->input_bytes > 0 && row->input_bytes + row->output_bytes >= MOVE_FROM_BYTES)
        add(s, MOVE, "move",
            sb_store_for(row->output_bytes) == SB_STORE_STREAMING ? limits.stream_move : limits.move, row,
            best);
}

static void switch_to(const session *s, const contender *c) {
    sb_force_tiers(bench_tiers_up_to(s->b, s->allowed, c->tier));
    sb_force_streaming_threshold(c->streaming_threshold);
    if (s->m->row->prepare)
        s->m->row->prepare(s->m->row->args);
}

/* The seconds for one call, over `calls` of them. */
static double sample(const session *s, const contender *c, size_t calls) {
    bench_fn *const run = c->run;
    bench_fn *const read_back = c->kind == READ_LIMIT ? NULL : s->read_back;
    const double start = now();
    for (size_t i = 0; i < calls; i++) {
        run(c->args);
        if (read_back)
            read_back((void *)s->m->row);
    }
    return (now() - start) / (double)calls;
}

/* Runs each contender once to compare its output with the reference's, and finds how many calls fill a
 * sample. Returns the seconds that a round will take. */
static double verify_and_calibrate(bench *b, session *s) {
    const bench_row *row = s->m->row;
    void *expected = bench_alloc(b, row->output_bytes, 1);
    switch_to(s, &(contender){.tier = SB_TIER_scalar, .streaming_threshold = SIZE_MAX});
    memset(row->output, 0, row->output_bytes);
    row->run(row->args);
    memcpy(expected, row->output, row->output_bytes);

    double round_seconds = 0;
    for (contender *c = s->m->contenders; c < s->m->contenders + s->m->count; c++) {
        switch_to(s, c);
        memset(row->output, 0, row->output_bytes);
        double seconds = sample(s, c, 1);
        c->same_bits = memcmp(row->output, expected, row->output_bytes) == 0;
        if (c->kind == OURS && !c->same_bits) {
            fprintf(stderr, "FAIL %s on %s, %s: the output differs from the reference\n", b->kernel, c->name,
                    b->label);
            b->wrong++;
        }
        if (seconds < warm_up_below_seconds)
            while ((seconds = sample(s, c, c->calls)) * (double)c->calls < sample_seconds)
                c->calls *= 2;
        c->seconds[0] = seconds;
        round_seconds += seconds * (double)c->calls;
    }
    return round_seconds;
}

void bench_run(bench *b, const bench_row *row) {
    measurement m = {.row = row};
    session s = {.b = b, .m = &m, .allowed = sb_tiers(), .streaming_threshold = sb_streaming_threshold()};
    add_contenders(b, &s);

    const size_t affordable = (size_t)(row_seconds / verify_and_calibrate(b, &s));
    m.rounds =
        b->options.quick || affordable < MIN_ROUNDS ? MIN_ROUNDS : sb_min_size(affordable | 1, MAX_ROUNDS);
    for (size_t round = 0; round < m.rounds; round++) {
        for (contender *c = m.contenders; c < m.contenders + m.count; c++) {
            switch_to(&s, c);
            if (c->seconds[0] < warm_up_below_seconds)
                sample(&s, c, 2 + c->calls / 4);
            c->seconds[round] = sample(&s, c, c->calls);
        }
    }
    sb_force_tiers(s.allowed);
    sb_force_streaming_threshold(s.streaming_threshold);
    report_row(b, &m);
}
