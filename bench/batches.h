/* Sizes for kernels that work on items of many elements: pairs, sums or columns. */
#ifndef SB_BENCH_BATCHES_H
#define SB_BENCH_BATCHES_H

#include "bench/bench.h"

/* The batch of the conformance kit's models, at which `scripts/conformance time` runs the peers. */
enum { KIT_BATCH = 16384 };

/* Times one row of `items` items. */
typedef void batch_row(bench *b, size_t items, size_t element_bytes);

/* A size counts the elements of the largest array, so that it names the same level of memory as elsewhere.
 * An odd size gets an odd number of items. */
static inline void bench_batches(bench *b, batch_row *row, size_t elements_per_item, size_t element_bytes,
                                 size_t kit_items) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        const size_t items = (size.n + elements_per_item - 1) / elements_per_item | (size.n & 1);
        size.n = items * elements_per_item;
        if (bench_begin(b, size, "call"))
            row(b, items, element_bytes);
    }
    if (bench_begin(b, (bench_size){kit_items * elements_per_item, 0, BENCH_OTHER}, "batch %d", KIT_BATCH))
        row(b, kit_items, element_bytes);
}

static inline int32_t *bench_integers(bench *b, size_t count) {
    int32_t *values = bench_alloc(b, count, sizeof *values);
    const size_t drawn = sb_min_size(count, 4096) * sizeof *values;
    random_bytes(bench_rng(b), values, drawn);
    bench_repeat(values, drawn, count * sizeof *values);
    return values;
}

#endif
