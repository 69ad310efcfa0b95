#include "bench/flat.h"
#include "bench/peers/casts.h"

FLAT_CALL(f16_to_f32)
FLAT_CALL(f32_to_f16)
FLAT_CALL(bf16_to_f32)
FLAT_CALL(f32_to_bf16)

void bench_f16_to_f32(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_F16,
                                 .to = SB_TYPE_F32,
                                 .call = call_f16_to_f32,
                                 .variant = sb_f16_to_f32_for(sb_tiers()),
                                 .ggml = "ggml_cpu_fp16_to_fp32",
                                 .add_peers = add_cast_peers,
                                 .targets = {1, 1, 2.3},
                                 .misaligned_targets = {1.15, 1.15}});
}

void bench_f32_to_f16(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_F32,
                                 .to = SB_TYPE_F16,
                                 .call = call_f32_to_f16,
                                 .variant = sb_f32_to_f16_for(sb_tiers()),
                                 .ggml = "ggml_cpu_fp32_to_fp16",
                                 .add_peers = add_cast_peers,
                                 .targets = {1, 1, 1.3},
                                 .misaligned_targets = {1, 1.15}});
}

void bench_bf16_to_f32(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_BF16,
                                 .to = SB_TYPE_F32,
                                 .call = call_bf16_to_f32,
                                 .variant = sb_bf16_to_f32_for(sb_tiers()),
                                 .ggml = "ggml_cpu_bf16_to_fp32",
                                 .add_peers = add_cast_peers});
}

void bench_f32_to_bf16(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_F32,
                                 .to = SB_TYPE_BF16,
                                 .call = call_f32_to_bf16,
                                 .variant = sb_f32_to_bf16_for(sb_tiers()),
                                 .ggml = "ggml_cpu_fp32_to_bf16",
                                 .add_peers = add_cast_peers});
}

typedef struct {
    const void *src;
    void *dst;
    size_t src_stride, dst_stride, rows, cols;
} grid_args;

#define GRID_CALL(name)                                                                                      \
    static void call_##name(void *args) {                                                                    \
        const grid_args *a = args;                                                                           \
        sb_##name(a->src, a->src_stride, a->dst, a->dst_stride, a->rows, a->cols);                           \
    }
GRID_CALL(f16_to_f32_2d)
GRID_CALL(f32_to_f16_2d)
GRID_CALL(bf16_to_f32_2d)
GRID_CALL(f32_to_bf16_2d)

/* Rows of a wider matrix become a dense one. */
static void time_grid(bench *b, bench_fn *call, const char *name, sb_type from, size_t cols) {
    const size_t src_bytes = from == SB_TYPE_F32 ? 4 : 2;
    const size_t dst_bytes = from == SB_TYPE_F32 ? 2 : 4;
    const size_t src_cols = cols + 16;
    for (bench_size size; bench_next_size(b, cols, &size);) {
        if (!bench_begin(b, size, "%s, %zu wide", name, cols))
            continue;
        const size_t rows = size.n / cols;
        void *src = bench_alloc(b, rows * src_cols, src_bytes);
        bench_fill(b, src, rows * src_cols, from);
        grid_args args = {
            src, bench_alloc(b, size.n, dst_bytes), src_cols * src_bytes, cols * dst_bytes, rows, cols};
        bench_run(b, &(bench_row){.run = call,
                                  .args = &args,
                                  .input = src,
                                  .output = args.dst,
                                  .input_bytes = rows * args.src_stride,
                                  .output_bytes = size.n * dst_bytes});
    }
}

void bench_convert_2d(bench *b) {
    static const size_t widths[] = {32, 8, 24, 100, 1024};
    for (size_t i = 0; i < (bench_is_sweep(b) ? COUNT_OF(widths) : 1); i++) {
        time_grid(b, call_f16_to_f32_2d, "f16 to f32", SB_TYPE_F16, widths[i]);
        if (!bench_is_sweep(b))
            continue;
        time_grid(b, call_f32_to_f16_2d, "f32 to f16", SB_TYPE_F32, widths[i]);
        time_grid(b, call_bf16_to_f32_2d, "bf16 to f32", SB_TYPE_BF16, widths[i]);
        time_grid(b, call_f32_to_bf16_2d, "f32 to bf16", SB_TYPE_F32, widths[i]);
    }
}
