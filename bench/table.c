#include "bench/epilogue.h"
#include "bench/peers/xnnpack.h"

typedef struct {
    const uint8_t *src, *table;
    uint8_t *dst;
    size_t n;
} table_args;

static void call(void *args) {
    const table_args *a = args;
    sb_apply_table(a->src, a->dst, a->n, a->table);
}

void bench_apply_table(bench *b) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "call"))
            continue;
        table_args args = {.src = random_codes(b, size.n), .n = size.n};
        args.table = random_codes(b, SB_TABLE_BYTES);
        args.dst = bench_alloc(b, size.n, 1);
        bench_run(b, &(bench_row){.run = call,
                                  .args = &args,
                                  .input = args.src,
                                  .output = args.dst,
                                  .input_bytes = size.n,
                                  .output_bytes = size.n,
                                  .peers = {xnnpack_peer(XNNPACK_TABLE, args.src, args.dst, size.n,
                                                         (sb_affine){0.05f, 0})},
                                  .times_peer = bench_target(size, 1, 1, 1)});
    }
}
