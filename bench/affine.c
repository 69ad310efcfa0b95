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
    /* For the bare variant. */
    sb_requant_plan plan;
    sb_epilogue_kernel *variant;
    sb_dequantize_kernel *dequantize;
} flat_args;

static void call_float_mode(void *args) {
    const flat_args *a = args;
    sb_requant_float(a->src, a->dst, a->n, sum_scale, a->type, NULL);
}

static void call_quantize(void *args) {
    const flat_args *a = args;
    if (a->type == SB_INT8)
        sb_quantize_linear_i8(a->src, a->dst, a->n, value_scale);
    else
        sb_quantize_linear_u8(a->src, a->dst, a->n, value_scale);
}

static void call_dequantize(void *args) {
    const flat_args *a = args;
    if (a->type == SB_INT8)
        sb_dequantize_linear_i8(a->src, a->dst, a->n, value_scale);
    else
        sb_dequantize_linear_u8(a->src, a->dst, a->n, value_scale);
}

static void call_variant(void *args) {
    const flat_args *a = args;
    a->variant(a->src, a->dst, a->n, &a->plan, SB_STORE_CACHED);
}

static void call_dequantize_variant(void *args) {
    const flat_args *a = args;
    const uint8_t flip = a->type == SB_INT8 ? 128 : 0;
    a->dequantize(a->src, a->dst, a->n,
                  (sb_byte_scale){value_scale.scale, (uint8_t)(value_scale.zero_point + flip), flip},
                  SB_STORE_CACHED);
}

static sb_requant_plan plan_of(sb_affine affine, sb_int_type type) {
    sb_requant_float_plan plan;
    sb_requant_float_prepare(&(sb_requant_float_params){.affine = affine, .type = type}, &plan);
    return plan.checked;
}

static bench_row flat_row(bench_fn *run, flat_args *args, size_t src_bytes, size_t dst_bytes) {
    return (bench_row){.run = run,
                       .bare = args->variant ? call_variant : call_dequantize_variant,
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
            flat_args args = {
                accumulators(b, size.n),  bench_alloc(b, size.n, sb_int_bytes(type)), size.n, type,
                plan_of(sum_scale, type), sb_requant_float_for(sb_tiers()),           NULL};
            bench_row row = flat_row(call_float_mode, &args, 4, sb_int_bytes(type));
            if (type == SB_INT8) {
                row.peers[0] = onednn_requant_peer(args.src, args.dst, size.n, sum_scale.scale);
                row.times_peer = bench_target(size, 1, 1, 1);
            }
            bench_run(b, &row);
        }
    }
}

/* XNNPACK multiplies by the reciprocal, which is cheaper and gives other bits. */
void bench_quantize_linear(bench *b) {
    for (sb_int_type type = SB_INT8; type <= (bench_is_sweep(b) ? SB_UINT8 : SB_INT8); type++) {
        for (bench_size size; bench_next_size(b, 1, &size);) {
            if (!bench_begin(b, size, "%s", int_type_name(type)))
                continue;
            float *src = bench_alloc(b, size.n, sizeof *src);
            bench_fill(b, src, size.n, SB_TYPE_F32);
            flat_args args = {src,  bench_alloc(b, size.n, 1),  size.n,
                              type, plan_of(value_scale, type), sb_quantize_linear_for(sb_tiers()),
                              NULL};
            bench_row row = flat_row(call_quantize, &args, sizeof *src, 1);
            if (type == SB_INT8) {
                row.peers[0] = xnnpack_peer(XNNPACK_QUANTIZE, src, args.dst, size.n, value_scale);
                row.times_peer = bench_target(size, 1, 1, 1);
            }
            bench_run(b, &row);
        }
    }
}

void bench_dequantize_linear(bench *b) {
    for (sb_int_type type = SB_INT8; type <= (bench_is_sweep(b) ? SB_UINT8 : SB_INT8); type++) {
        for (bench_size size; bench_next_size(b, 1, &size);) {
            if (!bench_begin(b, size, "%s", int_type_name(type)))
                continue;
            flat_args args = {.src = random_codes(b, size.n),
                              .n = size.n,
                              .type = type,
                              .dequantize = sb_dequantize_linear_for(sb_tiers())};
            args.dst = bench_alloc(b, size.n, sizeof(float));
            bench_row row = flat_row(call_dequantize, &args, 1, sizeof(float));
            if (type == SB_INT8) {
                row.peers[0] = xnnpack_peer(XNNPACK_DEQUANTIZE, args.src, args.dst, size.n, value_scale);
                row.times_peer = bench_target(size, 1, 1, 1);
            }
            bench_run(b, &row);
        }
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

typedef struct {
    sb_requant_float_params params;
    sb_requant_float_plan plan;
} prepare_args;

static void call_prepare(void *args) {
    prepare_args *a = args;
    sb_requant_float_prepare(&a->params, &a->plan);
}

static void time_prepare(bench *b) {
    if (!begin_preparation(b, "prepare"))
        return;
    float *scales = bench_alloc(b, PREPARED_CHANNELS, sizeof *scales);
    scales[0] = sum_scale.scale;
    bench_repeat(scales, sizeof *scales, PREPARED_CHANNELS * sizeof *scales);
    prepare_args args = {.params = {.affine = sum_scale,
                                    .type = SB_INT8,
                                    .axis = SB_PER_COLUMN,
                                    .channels = PREPARED_CHANNELS,
                                    .scales = scales}};
    run_preparation(b, call_prepare, &args, &args.plan.checked.channels, sizeof(size_t));
}

void bench_requant_float_2d(bench *b) {
    time_prepare(b);
    for (size_t s = 0; s < tile_shape_count(b); s++)
        for (sb_axis axis = SB_PER_TENSOR; axis <= SB_PER_COLUMN; axis++)
            tiled(b, tile_shapes[s], axis);
}
