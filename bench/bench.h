/* How a kernel describes its rows to samebits-bench:
 *
 *     void bench_f16_to_f32(bench *b) {
 *         for (bench_size size; bench_next_size(b, 1, &size);) {
 *             if (!bench_begin(b, size, "call"))
 *                 continue;
 *             ... bench_alloc the buffers and fill the input ...
 *             bench_run(b, &(bench_row){.run = call, .args = &args, ...});
 *         }
 *     }
 *
 * bench_run checks each tier's output against the reference, then times the tiers, the peers and the memory
 * limits in turn, round after round, on one core. */
#ifndef SB_BENCH_H
#define SB_BENCH_H

#include "tools/cli.h"
#include "tools/random.h"

typedef struct bench bench;

#define SB_KERNEL(name, ...) void bench_##name(bench *b);
#include "kernels/registry.def"
#undef SB_KERNEL

/* The three sizes that have targets: 4 Ki, 64 Ki and 64 Mi elements. */
typedef enum { BENCH_L1, BENCH_L2, BENCH_MEMORY, BENCH_OTHER } bench_level;

typedef struct {
    size_t n;
    size_t offset; /* of each buffer from a cache line: 0, malloc's 16, or an odd number of elements */
    bench_level level;
} bench_size;

/* Steps through the sizes that were asked for, each rounded up to a multiple of `multiple`. */
bool bench_next_size(bench *b, size_t multiple, bench_size *size);

/* Starts a row and names its case. False if the options filter it out. A kernel with shapes of its own makes
 * up a bench_size for each and does without bench_next_size. */
bool bench_begin(bench *b, bench_size size, const char *format, ...) PRINTF_LIKE(3);

/* Whether to add the less common cases (--sweep or --case), or to keep to the headline ones (--quick). */
bool bench_is_sweep(const bench *b);
bool bench_is_quick(const bench *b);

/* Zeroed memory at the row's offset, which lasts until the next row begins. */
void *bench_alloc(bench *b, size_t count, size_t element_bytes);

/* Repeats the first `filled_bytes` of a buffer to its end, which is quicker than drawing it all. */
void bench_repeat(void *buffer, size_t filled_bytes, size_t bytes);

/* Inputs like weights or activations; with --data, zeros or subnormals. `type` may be a block type. */
void bench_fill(bench *b, void *dst, size_t n, sb_type type);
rng *bench_rng(bench *b);

/* One call. It must give the same output each time. */
typedef void bench_fn(void *args);

typedef struct {
    const char *name;
    bench_fn *run; /* null if the peer is not there */
    void *args;    /* null for the row's own */
} bench_peer;

enum { BENCH_MAX_PEERS = 6 };

typedef struct {
    bench_fn *run;     /* the public call */
    bench_fn *prepare; /* optional and untimed: after each change of tier, to look a function pointer up */
    bench_fn *bare;    /* optional: the variant alone, timed on short rows to show what the call adds */
    void *args;

    const void *input; /* the largest input, for the read limit */
    void *output;
    size_t input_bytes, output_bytes;

    double work;      /* what a rate counts; 0 for the size's n */
    const char *unit; /* null for "elements" */

    bench_peer peers[BENCH_MAX_PEERS];

    /* The row meets its target if it reaches either; 0 for none. */
    double times_peer;
    double share_of_limit;
} bench_row;

void bench_run(bench *b, const bench_row *row);

/* Picks a row's target by its level. Other sizes have none. */
static inline double bench_target(bench_size size, double l1, double l2, double memory) {
    const double targets[] = {[BENCH_L1] = l1, [BENCH_L2] = l2, [BENCH_MEMORY] = memory, [BENCH_OTHER] = 0};
    return targets[size.level];
}

#endif
