#include "bench/bench.h"
#include "bench/peers/ggml.h"

typedef void ggml_row_fn(const void *src, void *dst, int64_t n);

typedef struct {
    const void *src;
    void *dst;
    size_t n;
    sb_quantise_kernel *quantiser;
    sb_flat_kernel *dequantiser;
    ggml_row_fn *ggml;
} row_args;

static void call_f32_to_q4_0(void *args) {
    const row_args *a = args;
    sb_f32_to_q4_0(a->src, a->dst, a->n);
}
static void call_f32_to_q8_0(void *args) {
    const row_args *a = args;
    sb_f32_to_q8_0(a->src, a->dst, a->n);
}
static void call_q8_0_to_f32(void *args) {
    const row_args *a = args;
    sb_q8_0_to_f32(a->src, a->dst, a->n);
}

static void call_quantiser(void *args) {
    const row_args *a = args;
    a->quantiser(a->src, a->dst, a->n);
}
static void call_dequantiser(void *args) {
    const row_args *a = args;
    a->dequantiser(a->src, a->dst, a->n, SB_STORE_CACHED);
}

static void call_ggml(void *args) {
    const row_args *a = args;
    a->ggml(a->src, a->dst, (int64_t)a->n);
}

typedef struct {
    bench_fn *call;
    sb_quantise_kernel *quantiser;
    sb_flat_kernel *dequantiser;
    const char *ggml;
    sb_type from;
    size_t src_block_bytes, dst_block_bytes;
    double l1, l2, memory; /* targets */
} subject;

static void run_row(bench *b, const subject *s, bench_size size, const char *name) {
    if (!bench_begin(b, size, "%s", name))
        return;
    const size_t n_blocks = size.n / SB_BLOCK_LENGTH;
    void *src = bench_alloc(b, n_blocks, s->src_block_bytes);
    bench_fill(b, src, size.n, s->from);
    row_args args = {src,
                     bench_alloc(b, n_blocks, s->dst_block_bytes),
                     size.n,
                     s->quantiser,
                     s->dequantiser,
                     (ggml_row_fn *)ggml_peer_function(s->ggml)};
    bench_run(b, &(bench_row){.run = s->call,
                              .bare = s->quantiser ? call_quantiser : call_dequantiser,
                              .args = &args,
                              .input = src,
                              .output = args.dst,
                              .input_bytes = n_blocks * s->src_block_bytes,
                              .output_bytes = n_blocks * s->dst_block_bytes,
                              .peers = {{"ggml", args.ggml ? call_ggml : NULL, NULL}},
                              .times_peer = bench_target(size, s->l1, s->l2, s->memory)});
}

static void run_rows(bench *b, const subject *s) {
    for (bench_size size; bench_next_size(b, SB_BLOCK_LENGTH, &size);)
        run_row(b, s, size, "call");
    /* An engine quantises one row of activations for each product of each token. */
    static const size_t row_blocks[] = {1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 18, 48};
    for (size_t i = 0; i < COUNT_OF(row_blocks) && bench_is_sweep(b); i++)
        run_row(b, s, (bench_size){row_blocks[i] * SB_BLOCK_LENGTH, 0, BENCH_OTHER}, "short");
}

enum { F32_BLOCK_BYTES = SB_BLOCK_LENGTH * sizeof(float) };

void bench_f32_to_q4_0(bench *b) {
    run_rows(b, &(subject){call_f32_to_q4_0, sb_f32_to_q4_0_for(sb_tiers()), NULL, "quantize_row_q4_0",
                           SB_TYPE_F32, F32_BLOCK_BYTES, SB_Q4_0_BLOCK_BYTES, 10, 10, 4});
}

/* The peer is ggml's vector quantiser, which is faster than its reference and gives other bytes. */
void bench_f32_to_q8_0(bench *b) {
    run_rows(b, &(subject){call_f32_to_q8_0, sb_f32_to_q8_0_for(sb_tiers()), NULL, "quantize_row_q8_0",
                           SB_TYPE_F32, F32_BLOCK_BYTES, SB_Q8_0_BLOCK_BYTES, 2, 2, 1.3});
}

void bench_q8_0_to_f32(bench *b) {
    run_rows(b, &(subject){call_q8_0_to_f32, NULL, sb_q8_0_to_f32_for(sb_tiers()), "dequantize_row_q8_0",
                           SB_TYPE_Q8_0, SB_Q8_0_BLOCK_BYTES, F32_BLOCK_BYTES, 1, 1, 1});
}
