#include "bench/flat.h"

FLAT_CALL(q4_0_to_f32)
FLAT_CALL(q4_0_to_f16)

void bench_q4_0_to_f32(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_Q4_0,
                                 .to = SB_TYPE_F32,
                                 .call = call_q4_0_to_f32,
                                 .variant = sb_q4_0_to_f32_for(sb_tiers()),
                                 .ggml = "dequantize_row_q4_0",
                                 .targets = {8, 6, 4}});
}

void bench_q4_0_to_f16(bench *b) {
    bench_flat(b, &(flat_kernel){.from = SB_TYPE_Q4_0,
                                 .to = SB_TYPE_F16,
                                 .call = call_q4_0_to_f16,
                                 .variant = sb_q4_0_to_f16_for(sb_tiers())});
}

typedef struct {
    const void *src;
    void *dst;
    size_t k;
    sb_panel_layout layout;
    sb_type type;
    sb_extractor_fn extractor;
} panel_args;

static void call_panel_to_f32(void *args) {
    const panel_args *a = args;
    sb_q4_0_panel_to_f32(a->src, a->dst, a->k, a->layout);
}

static void call_panel_to_f16(void *args) {
    const panel_args *a = args;
    sb_q4_0_panel_to_f16(a->src, a->dst, a->k, a->layout);
}

static void look_up(void *args) {
    panel_args *a = args;
    if (sb_find_extractor(SB_TYPE_Q4_0, a->type, a->layout, NULL, &a->extractor) != SB_OK)
        cli_fail("no extractor for this layout");
}

static void call_extractor(void *args) {
    const panel_args *a = args;
    a->extractor(a->src, a->dst, a->k);
}

static void time_panel(bench *b, sb_panel_layout layout, sb_type type, bool by_pointer) {
    const size_t value_bytes = type == SB_TYPE_F32 ? 4 : 2;
    for (bench_size size; bench_next_size(b, (size_t)layout.rows * SB_BLOCK_LENGTH, &size);) {
        if (!bench_begin(b, size, "r%u scales %s%s", (unsigned)layout.rows,
                         layout.scales_last ? "last" : "first", by_pointer ? " pointer" : ""))
            continue;
        const size_t bytes = sb_q4_0_size(size.n);
        void *blocks = bench_alloc(b, bytes, 1);
        void *panel = bench_alloc(b, bytes, 1);
        panel_args args = {panel, bench_alloc(b, size.n, value_bytes), size.n / layout.rows, layout, type,
                           NULL};
        bench_fill(b, blocks, size.n, SB_TYPE_Q4_0);
        sb_q4_0_to_panels(blocks, panel, layout.rows, args.k, layout);
        /* tract has no packaged kernel to call, so the target is a share of a plain fill. */
        const bool has_target = type == SB_TYPE_F32 && layout.rows >= 32 && size.offset == 0;
        bench_run(b, &(bench_row){.run = by_pointer            ? call_extractor
                                         : type == SB_TYPE_F32 ? call_panel_to_f32
                                                               : call_panel_to_f16,
                                  .prepare = look_up,
                                  .args = &args,
                                  .input = panel,
                                  .output = args.dst,
                                  .input_bytes = bytes,
                                  .output_bytes = size.n * value_bytes,
                                  .share_of_limit = has_target ? bench_target(size, 0.7, 0.9, 0.85) : 0});
    }
}

static void time_panels(bench *b, uint32_t usual_rows, sb_type type) {
    time_panel(b, (sb_panel_layout){usual_rows, 16, false}, type, false);
    if (!bench_is_sweep(b))
        return;
    time_panel(b, (sb_panel_layout){usual_rows, 16, true}, type, true);
    time_panel(b, (sb_panel_layout){usual_rows == 32 ? 64 : 32, 16, false}, type, true);
    time_panel(b, (sb_panel_layout){usual_rows == 32 ? 64 : 32, 16, true}, type, false);
    time_panel(b, (sb_panel_layout){4, 0, false}, type, false);
    time_panel(b, (sb_panel_layout){4, 0, true}, type, true);
}

void bench_q4_0_panel_to_f32(bench *b) {
    time_panels(b, 32, SB_TYPE_F32);
}

void bench_q4_0_panel_to_f16(bench *b) {
    time_panels(b, 64, SB_TYPE_F16);
}
