#include "bench/bench.h"
#include "bench/peers/ggml.h"

typedef struct {
    const void *src;
    void *dst;
    size_t n;
    sb_flat_kernel *variant;
    void (*ggml)(const void *src, void *dst, int64_t n);
} flat_args;

static void call_f16_to_f32(void *args) {
    const flat_args *a = args;
    sb_f16_to_f32(a->src, a->dst, a->n);
}
static void call_f32_to_f16(void *args) {
    const flat_args *a = args;
    sb_f32_to_f16(a->src, a->dst, a->n);
}
static void call_bf16_to_f32(void *args) {
    const flat_args *a = args;
    sb_bf16_to_f32(a->src, a->dst, a->n);
}
static void call_f32_to_bf16(void *args) {
    const flat_args *a = args;
    sb_f32_to_bf16(a->src, a->dst, a->n);
}

static void call_variant(void *args) {
    const flat_args *a = args;
    a->variant(a->src, a->dst, a->n, SB_STORE_CACHED);
}

static void call_ggml(void *args) {
    const flat_args *a = args;
    a->ggml(a->src, a->dst, (int64_t)a->n);
}

static void flat(bench *b, bench_fn *call, sb_flat_kernel *variant, const char *ggml, sb_type from) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "call"))
            continue;
        const size_t src_bytes = from == SB_TYPE_F32 ? 4 : 2;
        void *src = bench_alloc(b, size.n, src_bytes);
        bench_fill(b, src, size.n, from);
        flat_args args = {src, bench_alloc(b, size.n, 6 - src_bytes), size.n, variant,
                          (void (*)(const void *, void *, int64_t))ggml_peer_function(ggml)};
        bench_run(b, &(bench_row){.run = call,
                                  .bare = call_variant,
                                  .args = &args,
                                  .input = src,
                                  .output = args.dst,
                                  .input_bytes = size.n * src_bytes,
                                  .output_bytes = size.n * (6 - src_bytes),
                                  .peers = {{"ggml", args.ggml ? call_ggml : NULL, NULL}},
                                  .times_peer = bench_target(size, 1, 1, 1.3)});
    }
}

void bench_f16_to_f32(bench *b) {
    flat(b, call_f16_to_f32, sb_f16_to_f32_for(sb_tiers()), "ggml_cpu_fp16_to_fp32", SB_TYPE_F16);
}
void bench_f32_to_f16(bench *b) {
    flat(b, call_f32_to_f16, sb_f32_to_f16_for(sb_tiers()), "ggml_cpu_fp32_to_fp16", SB_TYPE_F32);
}
void bench_bf16_to_f32(bench *b) {
    flat(b, call_bf16_to_f32, sb_bf16_to_f32_for(sb_tiers()), "ggml_cpu_bf16_to_fp32", SB_TYPE_BF16);
}
void bench_f32_to_bf16(bench *b) {
    flat(b, call_f32_to_bf16, sb_f32_to_bf16_for(sb_tiers()), "ggml_cpu_fp32_to_bf16", SB_TYPE_F32);
}
void bench_convert_2d(bench *b) {
    (void)b;
}
