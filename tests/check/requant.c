#include "tests/check/epilogue.h"

enum { ROUNDINGS = SB_ROUND_GEMMLOWP + 1 };

/* `typical` keeps to what engines use, which takes the short forms. A power of two gives ties. */
static sb_rescale random_rescale(rng *r, bool typical) {
    sb_rescale rescale;
    rescale.rounding = random_below(r, 4) == 0 ? SB_ROUND_HALF_UP : (sb_rounding)random_below(r, ROUNDINGS);
    rescale.shift = (uint32_t)(typical ? 33 + random_below(r, 8) : random_below(r, 64));
    rescale.post = typical || random_below(r, 2) ? random_signed(r, 8) : edgy_i32(r);
    rescale.multiplier = typical ? random_signed(r, 32) : edgy_i32(r);
    if (random_below(r, 3) == 0)
        rescale.multiplier = rescale.multiplier < 0 ? INT32_MIN : 1 << 30;
    return rescale;
}

static size_t input_bits(sb_int_type type, bool typical, rng *r) {
    return typical ? sb_min_size(8 * sb_int_bytes(type) + 4, 32) : 1 + random_below(r, 32);
}

void check_requant(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        rng *r = check_rng(c);
        const size_t n = check_length(c);
        const sb_int_type type = (sb_int_type)(SB_INT8 + random_below(r, 4));
        const bool typical = random_below(r, 2);
        const sb_rescale rescale = random_rescale(r, typical);
        const sb_bounds bounds = random_bounds(r, type);
        const int32_t *src = accumulators(c, "src", n, input_bits(type, typical, r));
        void *dst = check_output(c, "dst", n, sb_int_bytes(type));
        if (type == SB_INT32 && random_below(r, 2))
            src = memcpy(dst, src, n * sizeof *src);
        check_describe(c, "n=%zu to %s%s, rounding %d, m=%d, s=%u, post=%d, bounds %d to %d", n,
                       int_type_name(type), src == dst ? " in place" : "", rescale.rounding,
                       rescale.multiplier, rescale.shift, rescale.post, bounds.min, bounds.max);
        check_elementwise(c, 1);
        while (check_next_run(c))
            check_ok(c, sb_requant(src, dst, n, rescale, type, &bounds));
    }
}

void check_requant_2d(check *c) {
    while (check_next_case(c, TILE_CASES)) {
        rng *r = check_rng(c);
        const bool typical = random_below(r, 3);
        sb_requant_params params = {.axis = (sb_axis)(check_index(c) % 3)};
        params.type = (sb_int_type)(SB_INT8 + random_below(r, 4));
        params.rescale = random_rescale(r, typical);
        const sb_bounds bounds = random_bounds(r, params.type);
        const sb_tile tile = random_tile(c, params.type, input_bits(params.type, typical, r));
        params.bounds = &bounds;
        params.channels = channels_of(&tile, params.axis);

        int32_t *multipliers = channel_array(c, "multipliers", params.axis, params.channels);
        uint32_t *shifts = channel_array(c, "shifts", params.axis, params.channels);
        int32_t *posts = channel_array(c, "posts", params.axis, params.channels);
        for (size_t i = 0; i < params.channels; i++) {
            const sb_rescale channel = random_rescale(r, typical);
            if (multipliers)
                multipliers[i] = channel.multiplier;
            if (shifts)
                shifts[i] = channel.shift;
            if (posts)
                posts[i] = channel.post;
        }
        params.multipliers = multipliers;
        params.shifts = shifts;
        params.posts = posts;

        check_describe(c, "%zu x %zu to %s, %s, rounding %d, strides %zu and %zu", tile.rows, tile.cols,
                       int_type_name(params.type), axis_name(params.axis), params.rescale.rounding,
                       tile.src_stride_bytes, tile.dst_stride_bytes);
        while (check_next_run(c)) {
            sb_requant_plan plan = {0};
            check_ok(c, sb_requant_prepare(&params, &plan));
            check_ok(c, sb_requant_2d(&tile, &plan));
        }
    }
}
