#include "bench/flat.h"

FLAT_CALL(f32_to_q4_0)
FLAT_CALL(f32_to_q8_0)
FLAT_CALL(q8_0_to_f32)

void bench_f32_to_q4_0(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_F32,
                                 .to = SB_TYPE_Q4_0,
                                 .call = call_f32_to_q4_0,
                                 .quantiser = sb_f32_to_q4_0_for(sb_tiers()),
                                 .ggml = "quantize_row_q4_0",
                                 .targets = {10, 10, 4}});
}

/* The peer is ggml's vector quantiser, which is faster than its reference and gives other bytes. */
void bench_f32_to_q8_0(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_F32,
                                 .to = SB_TYPE_Q8_0,
                                 .call = call_f32_to_q8_0,
                                 .quantiser = sb_f32_to_q8_0_for(sb_tiers()),
                                 .ggml = "quantize_row_q8_0",
                                 .targets = {2, 2, 1.3}});
}

void bench_q8_0_to_f32(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_Q8_0,
                                 .to = SB_TYPE_F32,
                                 .call = call_q8_0_to_f32,
                                 .variant = sb_q8_0_to_f32_for(sb_tiers()),
                                 .ggml = "dequantize_row_q8_0"});
}
