#include "bench/epilogue.h"
#include "bench/peers/onednn.h"
#include "bench/peers/xnnpack.h"

/* No zero point, because oneDNN has a faster reorder without one. */
static const sb_affine sum_scale = {0.0013f, 0};
static const sb_affine value_scale = {0.0079f, 3};

typedef struct {
    const void *src;
    void *dst;
    size_t n;
    sb_int_type type;
} flat_args;

static void call_float_mode(void *args) {
    const flat_args *a = args;
    sb_requant_float(a->src, a->dst, a->n, sum_scale, a->type, NULL);
}

static void call_quantize(void *args) {
    const flat_args *a = args;
    sb_quantize_linear_i8(a->src, a->dst, a->n, value_scale);
}

static void call_dequantize(void *args) {
    const flat_args *a = args;
    sb_dequantize_linear_i8(a->src, a->dst, a->n, value_scale);
}

static bench_row flat_row(bench_fn *run, flat_args *args, size_t src_bytes, size_t dst_bytes) {
    return (bench_row){.run = run,
                       .args = args,
                       .input = args->src,
                       .output = args->dst,
                       .input_bytes = args->n * src_bytes,
                       .output_bytes = args->n * dst_bytes};
}

void bench_requant_float(bench *b) {
    for (sb_int_type type = SB_INT8; type <= (bench_is_sweep(b) ? SB_INT16 : SB_INT8); type++) {
        for (bench_size size; bench_next_size(b, 1, &size);) {
            if (!bench_begin(b, size, "%s", int_type_name(type)))
                continue;
            flat_args args = {accumulators(b, size.n), bench_alloc(b, size.n, sb_int_bytes(type)), size.n,
                              type};
            bench_row row = flat_row(call_float_mode, &args, 4, sb_int_bytes(type));
            if (type == SB_INT8) {
                row.peers[0] = onednn_requant_peer(args.src, args.dst, size.n, sum_scale.scale);
                row.times_peer = bench_target(size, 1, 1, 1);
            }
            bench_run(b, &row);
        }
    }
}

/* XNNPACK multiplies by the reciprocal, which is cheaper and gives other bits, so this row has no target. */
void bench_quantize_linear(bench *b) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "i8"))
            continue;
        float *src = bench_alloc(b, size.n, sizeof *src);
        bench_fill(b, src, size.n, SB_TYPE_F32);
        flat_args args = {src, bench_alloc(b, size.n, 1), size.n, SB_INT8};
        bench_row row = flat_row(call_quantize, &args, sizeof *src, 1);
        row.peers[0] = xnnpack_peer(XNNPACK_QUANTIZE, src, args.dst, size.n, value_scale);
        bench_run(b, &row);
    }
}

void bench_dequantize_linear(bench *b) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "i8"))
            continue;
        flat_args args = {random_codes(b, size.n), bench_alloc(b, size.n, sizeof(float)), size.n, SB_INT8};
        bench_row row = flat_row(call_dequantize, &args, 1, sizeof(float));
        row.peers[0] = xnnpack_peer(XNNPACK_DEQUANTIZE, args.src, args.dst, size.n, value_scale);
        row.times_peer = bench_target(size, 1, 1, 1);
        bench_run(b, &row);
    }
}

typedef struct {
    sb_tile tile;
    sb_requant_float_plan plan;
} tile_args;

static void call_tile(void *args) {
    const tile_args *a = args;
    sb_requant_float_2d(&a->tile, &a->plan);
}

static void tiled(bench *b, tile_shape shape, sb_axis axis) {
    if (!bench_begin(b, tile_size(shape), "%zux%zu %s", shape.rows, shape.cols, axis_name(axis)))
        return;
    tile_args args = {.tile = biased_tile(b, shape, SB_INT8)};
    tile_args per_tensor = args;
    sb_requant_float_params params = {.affine = sum_scale, .type = SB_INT8};
    sb_requant_float_prepare(&params, &per_tensor.plan);

    bench_row row = tile_row(call_tile, &args, &args.tile);
    if (axis != SB_PER_TENSOR) {
        params.axis = axis;
        params.channels = axis == SB_PER_ROW ? shape.rows : shape.cols;
        float *scales = bench_alloc(b, params.channels, sizeof *scales);
        for (size_t i = 0; i < params.channels; i++)
            scales[i] = (float)(500 + random_below(bench_rng(b), 1000)) * 1e-6f;
        params.scales = scales;
        compare_with_per_tensor(&row, shape, &per_tensor);
    }
    sb_requant_float_prepare(&params, &args.plan);
    bench_run(b, &row);
}

void bench_requant_float_2d(bench *b) {
    for (size_t s = 0; s < tile_shape_count(b); s++)
        for (sb_axis axis = SB_PER_TENSOR; axis <= SB_PER_COLUMN; axis++)
            tiled(b, tile_shapes[s], axis);
}
