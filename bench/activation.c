#include "bench/bench.h"

typedef struct {
    sb_activation activation;
    uint8_t *table;
} activation_args;

static void call(void *args) {
    const activation_args *a = args;
    sb_activation_table(a->activation, SB_INT8, (sb_affine){0.05f, 0}, (sb_affine){0.02f, 0}, a->table);
}

/* A table is built once per layer, so only a sweep times it. */
void bench_activation_table(bench *b) {
    static const char *const names[] = {"sigmoid", "tanh", "gelu", "gelu-tanh", "silu", "exp"};
    if (!SB_HAVE_SLEEF || !bench_is_sweep(b))
        return;
    for (sb_activation activation = 0; (size_t)activation < COUNT_OF(names); activation++) {
        if (!bench_begin(b, (bench_size){.n = SB_TABLE_BYTES, .level = BENCH_OTHER}, "%s", names[activation]))
            continue;
        activation_args args = {activation, bench_alloc(b, SB_TABLE_BYTES, 1)};
        bench_run(b, &(bench_row){.run = call,
                                  .args = &args,
                                  .input = args.table,
                                  .output = args.table,
                                  .output_bytes = SB_TABLE_BYTES});
    }
}
