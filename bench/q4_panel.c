#include "bench/bench.h"

typedef struct {
    sb_status (*repack)(const void *src, void *dst, size_t rows, size_t k, sb_panel_layout layout);
    const void *src;
    void *dst;
    size_t rows, k;
    sb_panel_layout layout;
} repack_args;

static void call_repack(void *args) {
    const repack_args *a = args;
    a->repack(a->src, a->dst, a->rows, a->k, a->layout);
}

static void time_repacking(bench *b, repack_args args) {
    for (uint32_t rows = 32; rows <= (bench_is_sweep(b) ? 64 : 32); rows *= 2) {
        for (bench_size size; bench_next_size(b, (size_t)rows * SB_BLOCK_LENGTH, &size);) {
            if (!bench_begin(b, size, "r%u", (unsigned)rows))
                continue;
            const size_t bytes = sb_q4_0_size(size.n);
            void *src = bench_alloc(b, bytes, 1);
            bench_fill(b, src, size.n, SB_TYPE_Q4_0);
            args.src = src;
            args.dst = bench_alloc(b, bytes, 1);
            args.k = size.n / rows % 4096 == 0 ? 4096 : size.n / rows;
            args.rows = size.n / args.k;
            args.layout = (sb_panel_layout){rows, 16, false};
            bench_run(b, &(bench_row){.run = call_repack,
                                      .args = &args,
                                      .input = src,
                                      .output = args.dst,
                                      .input_bytes = bytes,
                                      .output_bytes = bytes});
        }
    }
}

void bench_q4_0_to_panels(bench *b) {
    time_repacking(b, (repack_args){.repack = sb_q4_0_to_panels});
}

void bench_q4_0_from_panels(bench *b) {
    time_repacking(b, (repack_args){.repack = sb_q4_0_from_panels});
}
