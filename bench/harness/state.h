/* What the parts of the harness share. */
#ifndef SB_BENCH_HARNESS_STATE_H
#define SB_BENCH_HARNESS_STATE_H

#include "bench/bench.h"

enum { MAX_SIZES = 64, MAX_ALLOCATIONS = 32, MAX_ROUNDS = 21, MAX_CONTENDERS = 32 };

typedef enum { DATA_TYPICAL, DATA_ZEROS, DATA_SUBNORMALS } data_kind;
static const char *const data_names[] = {"typical", "zeros", "subnormals"};

typedef struct {
    const char *kernels, *cases; /* patterns, or null for all */
    sb_tier_set tiers;           /* 0 for each kernel's best */
    bench_size sizes[MAX_SIZES];
    size_t size_count;
    bool sizes_given, sweep, quick, read_back, json;
    data_kind data;
} bench_options;

struct bench {
    bench_options options;
    const char *kernel;
    sb_tier_set kernel_tiers;

    size_t next_size;
    bench_size size;
    char label[96];
    rng random;
    void *allocations[MAX_ALLOCATIONS];
    size_t allocation_count;

    unsigned rows, targets_met, targets_missed, wrong;
};

typedef enum {
    OURS,
    PEER,
    WRITE_LIMIT,
    READ_LIMIT,
    MOVE,        /* both at once, which shows what they cost each other */
    BARE,        /* our best variant without dispatch */
    FORCED_STORE /* our best variant with one kind of store, for --read-back */
} contender_kind;

typedef struct {
    const char *name;
    contender_kind kind;
    bench_fn *run;
    void *args;
    sb_tier tier;
    size_t streaming_threshold;
    bool same_bits;
    size_t calls;               /* in one sample */
    double seconds[MAX_ROUNDS]; /* for one call, in each round */
} contender;

typedef struct {
    const bench_row *row;
    contender contenders[MAX_CONTENDERS];
    size_t count, rounds;
} measurement;

/* What to force for a contender. Without --tier the marks stay, so that each kernel runs what a caller gets.
 */
static inline sb_tier_set bench_tiers_up_to(const bench *b, sb_tier_set allowed, sb_tier cap) {
    return sb_tiers_up_to(allowed, cap) | (b->options.tiers ? 0 : allowed & ~(sb_tier_set)SB_ALL_TIERS);
}

/* cases.c */
void release_allocations(bench *b);

/* limits.c: each takes the bench_row. stream_fill is null where there are no streaming stores. */
typedef struct {
    bench_fn *fill, *stream_fill, *read_input, *read_output, *move, *stream_move;
} memory_limits;
memory_limits limits_for(sb_tier_set tiers);

/* report.c */
void report_begin(const bench *b);
void report_progress(const bench *b);
void report_row(bench *b, const measurement *m);
void report_end(const bench *b);

#endif
