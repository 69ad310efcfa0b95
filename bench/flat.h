/* The rows of a kernel that turns n values of one type into another: through the call and the function
 * pointer. */
#ifndef SB_BENCH_FLAT_H
#define SB_BENCH_FLAT_H

#include "bench/bench.h"

typedef struct {
    const void *src;
    void *dst;
    size_t n;
} flat_args;

typedef struct {
    sb_type from, to;
    bench_fn *call;                /* takes a flat_args */
    sb_flat_kernel *variant;       /* optional: the best one, bare */
    sb_quantise_kernel *quantiser; /* the same, for a quantiser */
    const char *ggml;              /* optional: the name of ggml's function */
    /* Optional: fills in further peers, which take the flat_args. */
    void (*add_peers)(flat_args *args, sb_type from, sb_type to, bench_peer *peers);
    /* Times the best peer, by level. The second set, where it is not 0, is for buffers off a cache line. */
    double targets[BENCH_OTHER + 1], misaligned_targets[BENCH_OTHER + 1];
} flat_kernel;

void bench_flat(bench *b, const flat_kernel *kernel);

/* Defines call_<name>, which passes a flat_args to sb_<name>. */
#define FLAT_CALL(name)                                                                                      \
    static void call_##name(void *args) {                                                                    \
        const flat_args *a = args;                                                                           \
        sb_##name(a->src, a->dst, a->n);                                                                     \
    }

#endif
