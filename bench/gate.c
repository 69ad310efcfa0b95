#include "bench/batches.h"

/* The planes of each side share one buffer, so that the memory limit covers them all. */
typedef struct {
    int32_t *entries, *inputs;
    int64_t *outputs;
    size_t n;
} gate_args;

static void call_fx(void *args) {
    const gate_args *a = args;
    sb_fx(a->inputs, a->inputs + a->n, a->outputs, a->outputs + a->n, a->n);
}

static void call_gate(void *args) {
    const gate_args *a = args;
    sb_gate_rows(a->entries, a->inputs, a->outputs, a->n);
}

static void run_planes(bench *b, bench_fn *call, size_t planes, size_t n, size_t element_bytes) {
    gate_args args = {.n = n};
    args.entries = bench_integers(b, SB_GATE_ENTRIES);
    args.inputs = bench_integers(b, planes * n);
    args.outputs = bench_alloc(b, planes * n, element_bytes);
    bench_run(b, &(bench_row){.run = call,
                              .args = &args,
                              .input = args.inputs,
                              .output = args.outputs,
                              .input_bytes = planes * n * sizeof *args.inputs,
                              .output_bytes = planes * n * element_bytes});
}

static void fx_row(bench *b, size_t n, size_t element_bytes) {
    run_planes(b, call_fx, 2, n, element_bytes);
}

static void gate_row(bench *b, size_t n, size_t element_bytes) {
    run_planes(b, call_gate, SB_GATE_ROWS, n, element_bytes);
}

void bench_fx(bench *b) {
    bench_batches(b, fx_row, 2, sizeof(int64_t), KIT_BATCH);
}

void bench_gate_rows(bench *b) {
    bench_batches(b, gate_row, SB_GATE_ROWS, sizeof(int64_t), KIT_BATCH);
}
