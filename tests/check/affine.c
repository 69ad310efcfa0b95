#include "tests/check/epilogue.h"

/* Mostly about 2^-4, where a power of two gives ties; otherwise any finite positive float. */
static sb_affine random_affine(rng *r, sb_int_type type) {
    uint32_t bits = (uint32_t)(121 + random_below(r, 5)) << 23;
    if (random_below(r, 2))
        bits |= (uint32_t)random_below(r, 1 << 23);
    const uint32_t edgy = edgy_f32(r) & SB_F32_MAGNITUDE;
    if (random_below(r, 5) == 0 && edgy > 0 && edgy < SB_F32_INFINITY)
        bits = edgy;
    return (sb_affine){sb_float_of(bits), random_within(r, sb_int_range(type))};
}

static void describe_flat(check *c, size_t n, sb_int_type type, sb_affine affine) {
    check_describe(c, "n=%zu, %s, scale %a, zero point %d", n, int_type_name(type), affine.scale,
                   affine.zero_point);
    check_elementwise(c, 1);
}

void check_requant_float(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        rng *r = check_rng(c);
        const size_t n = check_length(c);
        const sb_int_type type = (sb_int_type)(SB_INT8 + random_below(r, 3));
        const sb_affine affine = random_affine(r, type);
        const sb_bounds bounds = random_bounds(r, type);
        const int32_t *src = accumulators(c, "src", n, 8 * sb_int_bytes(type) + 4);
        void *dst = check_output(c, "dst", n, sb_int_bytes(type));
        describe_flat(c, n, type, affine);
        while (check_next_run(c))
            check_ok(c, sb_requant_float(src, dst, n, affine, type, &bounds));
    }
}

void check_requant_float_2d(check *c) {
    while (check_next_case(c, TILE_CASES)) {
        rng *r = check_rng(c);
        sb_requant_float_params params = {.axis = (sb_axis)(check_index(c) % 3)};
        params.type = (sb_int_type)(SB_INT8 + random_below(r, 3));
        params.affine = random_affine(r, params.type);
        const sb_bounds bounds = random_bounds(r, params.type);
        const sb_tile tile = random_tile(c, params.type, 8 * sb_int_bytes(params.type) + 4);
        params.bounds = &bounds;
        params.channels = channels_of(&tile, params.axis);

        float *scales = channel_array(c, "scales", params.axis, params.channels);
        int32_t *zero_points = channel_array(c, "zero_points", params.axis, params.channels);
        for (size_t i = 0; i < params.channels; i++) {
            const sb_affine channel = random_affine(r, params.type);
            if (scales)
                scales[i] = channel.scale;
            if (zero_points)
                zero_points[i] = channel.zero_point;
        }
        params.scales = scales;
        params.zero_points = zero_points;

        check_describe(c, "%zu x %zu to %s, %s, strides %zu and %zu", tile.rows, tile.cols,
                       int_type_name(params.type), axis_name(params.axis), tile.src_stride_bytes,
                       tile.dst_stride_bytes);
        while (check_next_run(c)) {
            sb_requant_float_plan plan = {0};
            check_ok(c, sb_requant_float_prepare(&params, &plan));
            check_ok(c, sb_requant_float_2d(&tile, &plan));
        }
    }
}

/* Up to 8 units in the last place from a tie, where a reciprocal in place of the division would show. */
static uint32_t near_a_tie(rng *r, float scale) {
    const float tie = ((float)random_signed(r, 9) + 0.5f) * scale;
    return sb_bits_of(tie) + (uint32_t)random_signed(r, random_below(r, 2) ? 2 : 4);
}

/* One hard value may send its neighbours down a slower path and so hide a fault of the faster one. Some
 * cases therefore have few. */
static void fill_values(rng *r, float *values, size_t n, float scale) {
    const size_t one_hard_in = random_below(r, 2) ? 1 : 100;
    for (size_t i = 0; i < n; i++) {
        if (random_below(r, one_hard_in) == 0)
            values[i] = sb_float_of(random_below(r, 4) ? near_a_tie(r, scale) : edgy_f32(r));
        else
            values[i] = (float)random_signed(r, 20) * 0x1p-11f * scale;
    }
}

static void run_quantize(check *c, const float *src, size_t n, sb_int_type type, sb_affine affine) {
    void *dst = check_output(c, "dst", n, 1);
    describe_flat(c, n, type, affine);
    while (check_next_run(c))
        check_ok(c, type == SB_INT8 ? sb_quantize_linear_i8(src, dst, n, affine)
                                    : sb_quantize_linear_u8(src, dst, n, affine));
}

void check_quantize_linear(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        rng *r = check_rng(c);
        const size_t n = check_length(c);
        const sb_int_type type = random_below(r, 2) ? SB_INT8 : SB_UINT8;
        const sb_affine affine = random_affine(r, type);
        float *src = check_input(c, "src", n, sizeof *src);
        fill_values(r, src, n, affine.scale);
        run_quantize(c, src, n, type, affine);
    }
    while (check_next_slice(c, 1 << 16, "all 2^32 floats, at one scale")) {
        const size_t n = 1 << 16;
        float *src = check_input(c, "src", n, sizeof *src);
        for (size_t i = 0; i < n; i++)
            src[i] = sb_float_of((uint32_t)(check_index(c) * n + i));
        run_quantize(c, src, n, SB_INT8, (sb_affine){0.0079f, 3});
    }
}

void check_dequantize_linear(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        rng *r = check_rng(c);
        const size_t n = check_length(c);
        const sb_int_type type = random_below(r, 2) ? SB_INT8 : SB_UINT8;
        const sb_affine affine = random_affine(r, type);
        void *src = check_input(c, "src", n, 1);
        float *dst = check_output(c, "dst", n, sizeof *dst);
        random_bytes(r, src, n);
        describe_flat(c, n, type, affine);
        while (check_next_run(c))
            check_ok(c, type == SB_INT8 ? sb_dequantize_linear_i8(src, dst, n, affine)
                                        : sb_dequantize_linear_u8(src, dst, n, affine));
    }
}
