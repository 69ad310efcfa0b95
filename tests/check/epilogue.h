/* The shapes, bounds and biases of the cases for the integer and the float epilogue. */
#ifndef SB_TESTS_CHECK_EPILOGUE_H
#define SB_TESTS_CHECK_EPILOGUE_H

#include "tests/check/check.h"

static inline const char *int_type_name(sb_int_type type) {
    static const char *const names[] = {
        [SB_INT8] = "int8", [SB_UINT8] = "uint8", [SB_INT16] = "int16", [SB_INT32] = "int32"};
    return names[type];
}

static inline const char *axis_name(sb_axis axis) {
    static const char *const names[] = {"per tensor", "per row", "per column"};
    return names[axis];
}

/* A value of `bits` bits, 1 to 32, sign included. */
static inline int32_t random_signed(rng *r, size_t bits) {
    return (int32_t)((int64_t)random_u64(r) >> (64 - bits));
}

static inline int32_t random_within(rng *r, sb_bounds range) {
    return (int32_t)(range.min + (int64_t)(random_u64(r) % (uint64_t)((int64_t)range.max - range.min + 1)));
}

/* The type's whole range in three cases of four, so that most outputs are not clamped. */
static inline sb_bounds random_bounds(rng *r, sb_int_type type) {
    const sb_bounds range = sb_int_range(type);
    if (random_below(r, 4) != 0)
        return range;
    const int32_t a = random_within(r, range);
    const int32_t b = random_within(r, range);
    return a < b ? (sb_bounds){a, b} : (sb_bounds){b, a};
}

/* Mostly values of `bits` bits, which the caller picks to land within the output's range. */
static inline int32_t *accumulators(check *c, const char *name, size_t n, size_t bits) {
    rng *r = check_rng(c);
    int32_t *values = check_input(c, name, n, sizeof *values);
    for (size_t i = 0; i < n; i++)
        values[i] = random_below(r, 8) == 0 ? edgy_i32(r) : random_signed(r, bits);
    return values;
}

/* Every narrow width, then wide rows; up to 12 rows, and now and then a tall, narrow tile. */
enum { TILE_CASES = 3 * 150 };

static inline sb_tile random_tile(check *c, sb_int_type type, size_t bits) {
    rng *r = check_rng(c);
    const size_t width = check_index(c) / 3;
    const size_t dst_bytes = sb_int_bytes(type);
    sb_tile tile = {.cols = width <= 135 ? width : random_below(r, 600)};
    tile.rows = random_below(r, width <= 40 && random_below(r, 4) == 0 ? 80 : 13);
    tile.first_channel = random_below(r, 4);
    tile.src_stride_bytes = check_stride(c, tile.cols * 4, 4);
    tile.dst_stride_bytes = check_stride(c, tile.cols * dst_bytes, dst_bytes);
    tile.src = accumulators(c, "src", check_extent(tile.rows, tile.cols, tile.src_stride_bytes, 4), bits);
    tile.dst = check_output(c, "dst", check_extent(tile.rows, tile.cols, tile.dst_stride_bytes, dst_bytes),
                            dst_bytes);
    if (random_below(r, 2))
        tile.row_bias = accumulators(c, "row_bias", tile.rows, bits);
    if (random_below(r, 2))
        tile.column_bias = accumulators(c, "column_bias", tile.cols, bits);
    return tile;
}

static inline size_t channels_of(const sb_tile *tile, sb_axis axis) {
    return tile->first_channel + (axis == SB_PER_ROW ? tile->rows : tile->cols);
}

/* An array for one parameter, or null: always per tensor, and otherwise in one case of four. */
static inline void *channel_array(check *c, const char *name, sb_axis axis, size_t channels) {
    return axis != SB_PER_TENSOR && random_below(check_rng(c), 4) ? check_input(c, name, channels, 4) : NULL;
}

#endif
