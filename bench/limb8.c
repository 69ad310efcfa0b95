#include "bench/batches.h"

enum { WEIGHTS = SB_LIMB8_ROWS * SB_LIMB8_DEPTH };

typedef struct {
    int32_t *entries, *amplitudes;
    uint16_t *weights, *limbs;
    float *coefficients;
    int64_t *products;
    size_t n;
} limb8_args;

static void call_weights(void *args) {
    const limb8_args *a = args;
    sb_limb8_weights(a->entries, a->weights);
}

static void call_expand(void *args) {
    const limb8_args *a = args;
    sb_limb8_expand(a->amplitudes, a->limbs, a->n);
}

static void call_matmul(void *args) {
    const limb8_args *a = args;
    sb_limb8_matmul(a->weights, a->limbs, a->coefficients, a->n);
}

static void call_recombine(void *args) {
    const limb8_args *a = args;
    sb_limb8_recombine(a->coefficients, a->products, a->n);
}

static limb8_args expanded(bench *b, size_t n) {
    limb8_args args = {.n = n};
    args.entries = bench_integers(b, SB_GATE_ENTRIES);
    args.amplitudes = bench_integers(b, SB_GATE_COMPONENTS * n);
    args.weights = bench_alloc(b, WEIGHTS, sizeof *args.weights);
    args.limbs = bench_alloc(b, SB_LIMB8_DEPTH * n, sizeof *args.limbs);
    call_weights(&args);
    call_expand(&args);
    return args;
}

void bench_limb8_weights(bench *b) {
    if (!bench_begin(b, (bench_size){WEIGHTS, 0, BENCH_OTHER}, "call"))
        return;
    limb8_args args = expanded(b, 1);
    bench_run(b, &(bench_row){.run = call_weights,
                              .args = &args,
                              .input = args.entries,
                              .output = args.weights,
                              .input_bytes = SB_GATE_ENTRIES * sizeof *args.entries,
                              .output_bytes = WEIGHTS * sizeof *args.weights});
}

static void expand_row(bench *b, size_t n, size_t element_bytes) {
    limb8_args args = expanded(b, n);
    bench_run(b, &(bench_row){.run = call_expand,
                              .args = &args,
                              .input = args.amplitudes,
                              .output = args.limbs,
                              .input_bytes = SB_GATE_COMPONENTS * n * sizeof *args.amplitudes,
                              .output_bytes = SB_LIMB8_DEPTH * n * element_bytes});
}

static void run_matmul(bench *b, limb8_args args, size_t element_bytes) {
    args.coefficients = bench_alloc(b, SB_LIMB8_ROWS * args.n, element_bytes);
    bench_run(b, &(bench_row){.run = call_matmul,
                              .args = &args,
                              .input = args.limbs,
                              .output = args.coefficients,
                              .input_bytes = SB_LIMB8_DEPTH * args.n * sizeof *args.limbs,
                              .output_bytes = SB_LIMB8_ROWS * args.n * element_bytes});
}

static void matmul_row(bench *b, size_t n, size_t element_bytes) {
    run_matmul(b, expanded(b, n), element_bytes);
}

static void recombine_row(bench *b, size_t n, size_t element_bytes) {
    limb8_args args = expanded(b, n);
    args.coefficients = bench_alloc(b, SB_LIMB8_ROWS * n, element_bytes);
    args.products = bench_alloc(b, SB_LIMB8_PRODUCTS * n, sizeof *args.products);
    call_matmul(&args);
    bench_run(b, &(bench_row){.run = call_recombine,
                              .args = &args,
                              .input = args.coefficients,
                              .output = args.products,
                              .input_bytes = SB_LIMB8_ROWS * n * element_bytes,
                              .output_bytes = SB_LIMB8_PRODUCTS * n * sizeof *args.products});
}

void bench_limb8_expand(bench *b) {
    bench_batches(b, expand_row, SB_LIMB8_DEPTH, sizeof(uint16_t), KIT_BATCH);
}

void bench_limb8_matmul(bench *b) {
    bench_batches(b, matmul_row, SB_LIMB8_ROWS, sizeof(float), KIT_BATCH);
    /* A gate's weights are six sevenths zeros. These have none. */
    const bench_size size = {(size_t)SB_LIMB8_ROWS * KIT_BATCH, 0, BENCH_OTHER};
    if (bench_begin(b, size, "batch %d, dense weights", KIT_BATCH)) {
        const limb8_args args = expanded(b, KIT_BATCH);
        bench_fill(b, args.weights, WEIGHTS, SB_TYPE_BF16);
        run_matmul(b, args, sizeof(float));
    }
}

void bench_limb8_recombine(bench *b) {
    bench_batches(b, recombine_row, SB_LIMB8_ROWS, sizeof(float), KIT_BATCH);
}
