#include "bench/bench.h"
#include "bench/peers/xnnpack.h"

typedef struct {
    const float *a, *b;
    float *dst;
    size_t n;
} vector_args;

static void call_fill(void *args) {
    const vector_args *v = args;
    sb_f32_fill(1.5f, v->dst, v->n);
}

static void call_add(void *args) {
    const vector_args *v = args;
    sb_f32_add(v->a, v->b, v->dst, v->n);
}

void bench_f32_fill(bench *b) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "call"))
            continue;
        vector_args args = {.dst = bench_alloc(b, size.n, sizeof(float)), .n = size.n};
        bench_run(b, &(bench_row){.run = call_fill,
                                  .args = &args,
                                  .output = args.dst,
                                  .output_bytes = size.n * sizeof(float)});
    }
}

void bench_f32_add(bench *b) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "call"))
            continue;
        /* One allocation for both inputs, so that the read limit covers both. */
        float *inputs = bench_alloc(b, 2 * size.n, sizeof(float));
        bench_fill(b, inputs, 2 * size.n, SB_TYPE_F32);
        vector_args args = {inputs, inputs + size.n, bench_alloc(b, size.n, sizeof(float)), size.n};
        bench_run(b,
                  &(bench_row){.run = call_add,
                               .args = &args,
                               .input = inputs,
                               .peers = {xnnpack_peer(XNNPACK_ADD, inputs, args.dst, size.n, (sb_affine){0})},
                               .output = args.dst,
                               .input_bytes = 2 * size.n * sizeof(float),
                               .output_bytes = size.n * sizeof(float)});
    }
}
