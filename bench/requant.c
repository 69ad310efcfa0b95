#include "bench/epilogue.h"
#include "bench/peers/gemmlowp.h"

static const char *const rounding_names[] = {"half-even",   "half-odd",         "half-up", "half-down",
                                             "half-away",   "half-toward-zero", "floor",   "ceil",
                                             "toward-zero", "gemmlowp"};

enum { MULTIPLIER = 1518500250, TYPICAL_SHIFT = 40, ZERO_POINT = 3 };

typedef struct {
    const int32_t *src;
    void *dst;
    size_t n;
    sb_rescale rescale;
    sb_int_type type;
    sb_requant_plan plan;
    sb_epilogue_kernel *variant;
} flat_args;

#define TYPED_CALL(type)                                                                                     \
    static void call_##type(void *args) {                                                                    \
        const flat_args *a = args;                                                                           \
        sb_requant_##type(a->src, a->dst, a->n, a->rescale);                                                 \
    }
TYPED_CALL(i8)
TYPED_CALL(u8)
TYPED_CALL(i16)
TYPED_CALL(i32)

static bench_fn *const typed_calls[] = {
    [SB_INT8] = call_i8, [SB_UINT8] = call_u8, [SB_INT16] = call_i16, [SB_INT32] = call_i32};

static const sb_bounds relu = {ZERO_POINT, INT32_MAX};

static void call_bounded(void *args) {
    const flat_args *a = args;
    sb_requant(a->src, a->dst, a->n, a->rescale, a->type, &relu);
}

static void find_variant(void *args) {
    ((flat_args *)args)->variant = sb_requant_for(sb_tiers());
}

static void call_variant(void *args) {
    const flat_args *a = args;
    a->variant(a->src, a->dst, a->n, &a->plan, SB_STORE_CACHED);
}

/* A seventh argument goes on the stack, so call_bounded cannot end in a jump. Nor may its yardstick. */
static void call_variant_and_return(void *args) {
    call_variant(args);
    __asm__ volatile("");
}

static void call_gemmlowp(void *args) {
    const flat_args *a = args;
    gemmlowp_peer()(a->src, a->dst, a->n, a->rescale);
}

static void flat(bench *b, sb_int_type type, sb_rounding rounding, uint32_t shift, bool bounded) {
    for (bench_size size; bench_next_size(b, 1, &size);) {
        if (!bench_begin(b, size, "%s %s s=%u%s", int_type_name(type), rounding_names[rounding], shift,
                         bounded ? " bounded" : ""))
            continue;
        flat_args args = {.n = size.n, .rescale = {MULTIPLIER, ZERO_POINT, shift, rounding}, .type = type};
        args.src = accumulators(b, size.n);
        args.dst = bench_alloc(b, size.n, sb_int_bytes(type));
        sb_requant_prepare(
            &(sb_requant_params){.rescale = args.rescale, .type = type, .bounds = bounded ? &relu : NULL},
            &args.plan);
        bench_row row = {.run = bounded ? call_bounded : typed_calls[type],
                         .prepare = find_variant,
                         .bare = bounded ? call_variant_and_return : call_variant,
                         .args = &args,
                         .input = args.src,
                         .output = args.dst,
                         .input_bytes = size.n * sizeof *args.src,
                         .output_bytes = size.n * sb_int_bytes(type)};
        if (type == SB_INT8 && !bounded) {
            const double in_cache = rounding == SB_ROUND_HALF_UP ? 4 : 3;
            row.peers[0] = (bench_peer){"gemmlowp", gemmlowp_peer() ? call_gemmlowp : NULL, NULL};
            row.times_peer = shift == TYPICAL_SHIFT ? bench_target(size, in_cache, in_cache, 1.4)
                                                    : bench_target(size, 1, 1, 1);
        }
        bench_run(b, &row);
    }
}

void bench_requant(bench *b) {
    for (sb_rounding rounding = 0; (size_t)rounding < COUNT_OF(rounding_names); rounding++) {
        const bool headline =
            rounding == SB_ROUND_HALF_UP ||
            (!bench_is_quick(b) && (rounding == SB_ROUND_HALF_EVEN || rounding == SB_ROUND_GEMMLOWP));
        if (headline || bench_is_sweep(b))
            flat(b, SB_INT8, rounding, TYPICAL_SHIFT, false);
    }
    if (!bench_is_sweep(b))
        return;
    flat(b, SB_INT8, SB_ROUND_HALF_UP, TYPICAL_SHIFT, true);
    /* Between them these take every form, to every type. */
    for (sb_int_type type = SB_INT8; type <= SB_INT32; type++) {
        flat(b, type, SB_ROUND_HALF_UP, 31, false);
        flat(b, type, SB_ROUND_GEMMLOWP, 31, false);
        if (type != SB_INT8) {
            flat(b, type, SB_ROUND_HALF_UP, TYPICAL_SHIFT, false);
            flat(b, type, SB_ROUND_GEMMLOWP, TYPICAL_SHIFT, false);
        }
    }
}

typedef struct {
    sb_tile tile;
    sb_requant_plan plan;
} tile_args;

static void call_tile(void *args) {
    const tile_args *a = args;
    sb_requant_2d(&a->tile, &a->plan);
}

static void tiled(bench *b, tile_shape shape, sb_rounding rounding, sb_axis axis) {
    if (!bench_begin(b, tile_size(shape), "%zux%zu %s %s", shape.rows, shape.cols, rounding_names[rounding],
                     axis_name(axis)))
        return;
    tile_args args = {.tile = biased_tile(b, shape, SB_INT8)};
    tile_args per_tensor = args;
    sb_requant_params params = {.rescale = {MULTIPLIER, ZERO_POINT, TYPICAL_SHIFT, rounding},
                                .type = SB_INT8};
    sb_requant_prepare(&params, &per_tensor.plan);

    bench_row row = tile_row(call_tile, &args, &args.tile);
    if (axis != SB_PER_TENSOR) {
        params.axis = axis;
        params.channels = axis == SB_PER_ROW ? shape.rows : shape.cols;
        int32_t *multipliers = bench_alloc(b, params.channels, sizeof *multipliers);
        uint32_t *shifts = bench_alloc(b, params.channels, sizeof *shifts);
        for (size_t i = 0; i < params.channels; i++) {
            multipliers[i] = (1 << 30) + (int32_t)random_below(bench_rng(b), 1 << 30);
            shifts[i] = TYPICAL_SHIFT - 2 + (uint32_t)random_below(bench_rng(b), 5);
        }
        params.multipliers = multipliers;
        params.shifts = shifts;
        params.posts = accumulators(b, params.channels);
        compare_with_per_tensor(&row, shape, &per_tensor);
    }
    sb_requant_prepare(&params, &args.plan);
    bench_run(b, &row);
}

typedef struct {
    int32_t multipliers[PREPARED_CHANNELS];
    uint32_t shifts[PREPARED_CHANNELS];
    sb_requant_plan plan;
} prepare_args;

static void call_scale_to_multiplier(void *args) {
    prepare_args *a = args;
    for (size_t i = 0; i < PREPARED_CHANNELS; i++)
        sb_scale_to_multiplier((double)(i + 1) * 1e-6, &a->multipliers[i], &a->shifts[i]);
}

static void call_prepare(void *args) {
    prepare_args *a = args;
    const sb_requant_params params = {.type = SB_INT8,
                                      .axis = SB_PER_COLUMN,
                                      .channels = PREPARED_CHANNELS,
                                      .multipliers = a->multipliers,
                                      .shifts = a->shifts};
    sb_requant_prepare(&params, &a->plan);
}

static void time_preparation(bench *b) {
    if (begin_preparation(b, "scale to multiplier")) {
        prepare_args *args = bench_alloc(b, 1, sizeof *args);
        run_preparation(b, call_scale_to_multiplier, args, args->multipliers, sizeof args->multipliers);
    }
    if (begin_preparation(b, "prepare")) {
        prepare_args *args = bench_alloc(b, 1, sizeof *args);
        call_scale_to_multiplier(args);
        run_preparation(b, call_prepare, args, &args->plan.channels, sizeof(size_t));
    }
}

void bench_requant_2d(bench *b) {
    time_preparation(b);
    for (size_t s = 0; s < tile_shape_count(b); s++) {
        for (sb_axis axis = SB_PER_TENSOR; axis <= SB_PER_COLUMN; axis++) {
            tiled(b, tile_shapes[s], SB_ROUND_HALF_UP, axis);
            if (!bench_is_quick(b))
                tiled(b, tile_shapes[s], SB_ROUND_GEMMLOWP, axis);
        }
    }
}
