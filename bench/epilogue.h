/* The inputs and tile shapes on which the epilogues are timed. */
#ifndef SB_BENCH_EPILOGUE_H
#define SB_BENCH_EPILOGUE_H

#include "bench/bench.h"

static inline const char *int_type_name(sb_int_type type) {
    static const char *const names[] = {
        [SB_INT8] = "i8", [SB_UINT8] = "u8", [SB_INT16] = "i16", [SB_INT32] = "i32"};
    return names[type];
}

static inline const char *axis_name(sb_axis axis) {
    static const char *const names[] = {"tensor", "row", "column"};
    return names[axis];
}

/* 17-bit values, as the sums of an int8 product are. */
static inline int32_t *accumulators(bench *b, size_t n) {
    int32_t *values = bench_alloc(b, n, sizeof *values);
    const size_t drawn = sb_min_size(n, 1 << 16);
    for (size_t i = 0; i < drawn; i++)
        values[i] = (int32_t)random_below(bench_rng(b), 1 << 17) - (1 << 16);
    bench_repeat(values, drawn * sizeof *values, n * sizeof *values);
    return values;
}

static inline uint8_t *random_codes(bench *b, size_t n) {
    uint8_t *codes = bench_alloc(b, n, 1);
    const size_t drawn = sb_min_size(n, 1 << 16);
    random_bytes(bench_rng(b), codes, drawn);
    bench_repeat(codes, drawn, n);
    return codes;
}

typedef struct {
    size_t rows, cols;
} tile_shape;

/* The first two are the headline shapes. */
static const tile_shape tile_shapes[] = {{64, 64}, {256, 256}, {64, 1024}, {1, 4096}, {4, 1024},   {256, 16},
                                         {512, 8}, {128, 31},  {40, 100},  {8, 32},   {4096, 4096}};

static inline size_t tile_shape_count(const bench *b) {
    return bench_is_sweep(b) ? COUNT_OF(tile_shapes) : bench_is_quick(b) ? 1 : 2;
}

static inline bench_size tile_size(tile_shape shape) {
    return (bench_size){.n = shape.rows * shape.cols, .level = BENCH_OTHER};
}

/* A dense tile with both biases. */
static inline sb_tile biased_tile(bench *b, tile_shape shape, sb_int_type type) {
    sb_tile tile = {.src_stride_bytes = shape.cols * 4,
                    .dst_stride_bytes = shape.cols * sb_int_bytes(type),
                    .rows = shape.rows,
                    .cols = shape.cols};
    tile.src = accumulators(b, shape.rows * shape.cols);
    tile.dst = bench_alloc(b, shape.rows * shape.cols, sb_int_bytes(type));
    tile.row_bias = accumulators(b, shape.rows);
    tile.column_bias = accumulators(b, shape.cols);
    return tile;
}

static inline bench_row tile_row(bench_fn *run, void *args, const sb_tile *tile) {
    return (bench_row){.run = run,
                       .args = args,
                       .input = tile->src,
                       .output = tile->dst,
                       .input_bytes = tile->rows * tile->src_stride_bytes,
                       .output_bytes = tile->rows * tile->dst_stride_bytes};
}

/* In the headline shapes, per-channel parameters may cost 1.5 times what per-tensor ones do. */
static inline void compare_with_per_tensor(bench_row *row, tile_shape shape, void *per_tensor_args) {
    row->peers[0] = (bench_peer){"per-tensor", row->run, per_tensor_args};
    row->times_peer = shape.rows == shape.cols ? 1 / 1.5 : 0;
}

/* Parameters are prepared once per layer, so only a sweep times that. */
enum { PREPARED_CHANNELS = 4096 };

static inline bool begin_preparation(bench *b, const char *name) {
    return bench_is_sweep(b) &&
           bench_begin(b, (bench_size){.n = PREPARED_CHANNELS, .level = BENCH_OTHER}, "%s", name);
}

static inline void run_preparation(bench *b, bench_fn *run, void *args, void *output, size_t output_bytes) {
    bench_run(b, &(bench_row){.run = run,
                              .args = args,
                              .input = output,
                              .output = output,
                              .output_bytes = output_bytes,
                              .unit = "channels"});
}

#endif
