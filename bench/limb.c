#include "bench/batches.h"

typedef struct {
    int32_t *pairs;
    void *x, *y, *z;
    int64_t *products;
    size_t n, element_bytes;
} limb_args;

static void call_expand(void *args) {
    const limb_args *a = args;
    if (a->element_bytes == 2)
        sb_limb_expand_f16(a->pairs, a->x, a->y, a->n);
    else
        sb_limb_expand_i32(a->pairs, a->x, a->y, a->n);
}

static void call_mulsum(void *args) {
    const limb_args *a = args;
    if (a->element_bytes == 2)
        sb_limb_mulsum_f16(a->x, a->y, a->z, a->n);
    else
        sb_limb_mulsum_i32(a->x, a->y, a->z, a->n);
}

static void call_recombine(void *args) {
    const limb_args *a = args;
    if (a->element_bytes == 2)
        sb_limb_recombine_f16(a->z, a->products, a->n);
    else
        sb_limb_recombine_i32(a->z, a->products, a->n);
}

/* x and y share one buffer, so that the memory limit covers both. */
static limb_args expanded(bench *b, size_t n_pairs, size_t element_bytes) {
    int32_t *pairs = bench_integers(b, 2 * n_pairs);
    uint8_t *x = bench_alloc(b, 2 * n_pairs * SB_LIMB_PAIR_ELEMENTS, element_bytes);
    limb_args args = {
        pairs, x, x + n_pairs * SB_LIMB_PAIR_ELEMENTS * element_bytes, NULL, NULL, n_pairs, element_bytes};
    call_expand(&args);
    return args;
}

static void expand_row(bench *b, size_t n_pairs, size_t element_bytes) {
    limb_args args = expanded(b, n_pairs, element_bytes);
    bench_run(b, &(bench_row){.run = call_expand,
                              .args = &args,
                              .input = args.pairs,
                              .output = args.x,
                              .input_bytes = 2 * n_pairs * sizeof *args.pairs,
                              .output_bytes = 2 * n_pairs * SB_LIMB_PAIR_ELEMENTS * element_bytes});
}

static void mulsum_row(bench *b, size_t n_sums, size_t element_bytes) {
    limb_args args = expanded(b, (n_sums + SB_LIMB_SUMS - 1) / SB_LIMB_SUMS, element_bytes);
    args.z = bench_alloc(b, n_sums, element_bytes);
    args.n = n_sums;
    bench_run(b, &(bench_row){.run = call_mulsum,
                              .args = &args,
                              .input = args.x,
                              .output = args.z,
                              .input_bytes = 2 * n_sums * SB_LIMB_TERMS * element_bytes,
                              .output_bytes = n_sums * element_bytes});
}

static void recombine_row(bench *b, size_t n_pairs, size_t element_bytes) {
    const size_t pair_bytes = SB_LIMB_SUMS * element_bytes;
    limb_args args = expanded(b, sb_min_size(n_pairs, 1024), element_bytes);
    args.z = bench_alloc(b, n_pairs * SB_LIMB_SUMS, element_bytes);
    args.products = bench_alloc(b, n_pairs, sizeof *args.products);
    args.n *= SB_LIMB_SUMS;
    call_mulsum(&args);
    bench_repeat(args.z, args.n * element_bytes, n_pairs * pair_bytes);
    args.n = n_pairs;
    bench_run(b, &(bench_row){.run = call_recombine,
                              .args = &args,
                              .input = args.z,
                              .output = args.products,
                              .input_bytes = n_pairs * pair_bytes,
                              .output_bytes = n_pairs * sizeof *args.products});
}

void bench_limb_expand_f16(bench *b) {
    bench_batches(b, expand_row, 2 * (size_t)SB_LIMB_PAIR_ELEMENTS, 2, KIT_BATCH);
}

void bench_limb_expand_i32(bench *b) {
    bench_batches(b, expand_row, 2 * (size_t)SB_LIMB_PAIR_ELEMENTS, 4, KIT_BATCH);
}

void bench_limb_mulsum_f16(bench *b) {
    bench_batches(b, mulsum_row, 2 * (size_t)SB_LIMB_TERMS, 2, (size_t)KIT_BATCH * SB_LIMB_SUMS);
}

void bench_limb_mulsum_i32(bench *b) {
    bench_batches(b, mulsum_row, 2 * (size_t)SB_LIMB_TERMS, 4, (size_t)KIT_BATCH * SB_LIMB_SUMS);
}

void bench_limb_recombine_f16(bench *b) {
    bench_batches(b, recombine_row, SB_LIMB_SUMS, 2, KIT_BATCH);
}

void bench_limb_recombine_i32(bench *b) {
    bench_batches(b, recombine_row, SB_LIMB_SUMS, 4, KIT_BATCH);
}
