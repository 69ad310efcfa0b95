/* Every public function that computes, with arguments drawn from a trial. */
#include "tests/api/trial.h"
#include "tests/check/layouts.h"

enum { LONGEST = 1200, MOST_ROWS = 40, MOST_COLS = 150 };

static sb_status conversions(trial *t) {
    const size_t n = any_count(t, LONGEST);
    const void *src = any_input(t, 4);
    void *dst = any_output(t, 4);
    switch (draw(t, 6)) {
    case 0:
        sb_f16_to_f32(src, dst, n);
        break;
    case 1:
        sb_f32_to_f16(src, dst, n);
        break;
    case 2:
        sb_bf16_to_f32(src, dst, n);
        break;
    case 3:
        sb_f32_to_bf16(src, dst, n);
        break;
    case 4:
        sb_f32_fill(sb_float_of(edgy_f32(&t->random)), dst, n);
        break;
    default:
        sb_f32_add(src, any_input(t, 4), dst, n);
    }
    return SB_OK;
}

static sb_status strided_conversions(trial *t) {
    const size_t rows = count(t, MOST_ROWS);
    const size_t cols = count(t, MOST_COLS);
    if (draw(t, 2))
        return (draw(t, 2) ? sb_f16_to_f32_2d : sb_bf16_to_f32_2d)(
            input(t, 2), stride(t, cols, 2), output(t, 4), stride(t, cols, 4), rows, cols);
    return (draw(t, 2) ? sb_f32_to_f16_2d : sb_f32_to_bf16_2d)(input(t, 4), stride(t, cols, 4), output(t, 2),
                                                               stride(t, cols, 2), rows, cols);
}

static sb_status float_panels(trial *t) {
    sb_packing p = {.rows = count(t, MOST_COLS),
                    .k = count(t, MOST_COLS),
                    .order = (sb_order)choice(t, SB_ROW_MAJOR, 2),
                    .matrix_type = (sb_type)choice(t, SB_TYPE_F32, 2),
                    .panel_type = (sb_type)choice(t, SB_TYPE_F32, 2),
                    .panel_rows = spoil(t) ? 0 : 1 + (uint32_t)draw(t, 70)};
    p.stride_bytes = stride(t, p.order == SB_ROW_MAJOR ? p.k : p.rows, p.matrix_type == SB_TYPE_F32 ? 4 : 2);
    return (draw(t, 2) ? sb_matrix_to_panels : sb_panels_to_matrix)(input(t, 4), output(t, 4),
                                                                    spoil(t) ? NULL : &p);
}

static sb_status blocks(trial *t) {
    const size_t n = block_count(t, 40);
    switch (draw(t, 5)) {
    case 0:
        return sb_q4_0_to_f32(input(t, 1), output(t, 4), n);
    case 1:
        return sb_q4_0_to_f16(input(t, 1), output(t, 2), n);
    case 2:
        return sb_q8_0_to_f32(input(t, 1), output(t, 4), n);
    case 3:
        return sb_f32_to_q4_0(input(t, 4), output(t, 1), n);
    default:
        return sb_f32_to_q8_0(input(t, 4), output(t, 1), n);
    }
}

static sb_status q4_0_panels(trial *t) {
    static const sb_panel_layout impossible[] = {
        {0, 0, false}, {5, 0, false}, {32, 3, true}, {32, 32, false}, {64, 1u << 31, false}};
    const sb_panel_layout layout =
        spoil(t) ? RANDOM_PICK(&t->random, impossible) : RANDOM_PICK(&t->random, layouts);
    const size_t k = block_count(t, 6);
    switch (draw(t, 4)) {
    case 0:
        return sb_q4_0_panel_to_f32(input(t, 1), output(t, 4), k, layout);
    case 1:
        return sb_q4_0_panel_to_f16(input(t, 1), output(t, 2), k, layout);
    case 2:
        return sb_q4_0_to_panels(input(t, 1), output(t, 1), count(t, MOST_COLS), k, layout);
    default:
        return sb_q4_0_from_panels(input(t, 1), output(t, 1), count(t, MOST_COLS), k, layout);
    }
}

/* Packed weights are private, so they go into the second half of the scratch, and on to an output that is
 * not. */
static void *packed_weights(const trial *t) {
    return t->scratch + TRIAL_BYTES / 2;
}

static void *scratch(trial *t) {
    return spoil(t) ? NULL : t->scratch + draw(t, 64);
}

static sb_status plain_products(trial *t) {
    const size_t rows = count(t, MOST_COLS);
    const size_t k = block_count(t, 8);
    if (draw(t, 3) == 0)
        return sb_q4_0_matvec(input(t, 1), input(t, 4), output(t, 4), rows, k, scratch(t));
    const sb_status status = sb_q4_0_pack(input(t, 1), packed_weights(t), rows, k);
    if (status != SB_OK)
        return status;
    if (draw(t, 2))
        return sb_q4_0_unpack(packed_weights(t), output(t, 1), rows, k);
    return sb_q4_0_matmul(packed_weights(t), input(t, 4), output(t, 4), count(t, 20), rows, k, scratch(t));
}

static sb_status general_products(trial *t) {
    sb_q4_0_product p = {.weights = any_input(t, 1),
                         .unpacked = draw(t, 2),
                         .x = input(t, 4),
                         .y = output(t, 4),
                         .x_type = spoil(t)     ? SB_TYPE_F16
                                   : draw(t, 2) ? SB_TYPE_F32
                                                : SB_TYPE_Q8_0,
                         .batch = count(t, 20),
                         .rows = count(t, MOST_COLS),
                         .k = block_count(t, 8),
                         .scratch = scratch(t)};
    p.x_stride_bytes = p.x_type == SB_TYPE_F32 ? stride(t, p.k, 4) : stride(t, sb_q8_0_size(p.k), 1);
    p.y_stride_bytes = stride(t, p.rows, 4);
    if (!p.unpacked && sb_q4_0_pack(p.weights, packed_weights(t), p.rows, p.k) == SB_OK)
        p.weights = packed_weights(t);
    if (draw(t, 2))
        return sb_q4_0_product_run(spoil(t) ? NULL : &p);

    const sb_status status = sb_q4_0_product_prepare(&p, spoil(t), p.batch);
    if (status != SB_OK && status < SB_NOT_FINITE)
        return status;
    const size_t first = draw(t, sb_min_size(p.rows, MOST_COLS) + 1);
    return sb_q4_0_product_multiply(&p, first, p.rows - first + spoil(t));
}

static sb_rescale rescale(trial *t) {
    return (sb_rescale){edgy_i32(&t->random), edgy_i32(&t->random), (uint32_t)choice(t, 0, 64),
                        (sb_rounding)choice(t, SB_ROUND_HALF_EVEN, 10)};
}

/* Valid bounds hold a value of every type. */
static const sb_bounds *bounds(trial *t) {
    static const sb_bounds valid[] = {{0, 6}, {-100, 100}, {5, 5}, {INT32_MIN, 0}, {0, INT32_MAX}};
    static const sb_bounds crossed = {1, 0};
    return spoil(t) ? &crossed : draw(t, 2) ? NULL : &RANDOM_PICK(&t->random, valid);
}

/* Valid zero points fit every type. */
static sb_affine affine(trial *t) {
    static const uint32_t bad_scales[] = {0xBF800000, 0x80000001, SB_F32_INFINITY, SB_F32_NAN, 0x7F800001};
    const uint32_t scale =
        spoil(t) ? RANDOM_PICK(&t->random, bad_scales) : 0x38000000 + (uint32_t)draw(t, 1 << 27);
    return (sb_affine){sb_float_of(scale), spoil(t) ? 1 << 15 : (int32_t)draw(t, 128)};
}

static sb_status flat_epilogues(trial *t) {
    const void *src = input(t, 4);
    void *dst = output(t, 4);
    const size_t n = count(t, LONGEST);
    switch (draw(t, 10)) {
    case 0:
        return sb_requant_i32(src, dst, n, rescale(t));
    case 1:
        return sb_requant_i16(src, dst, n, rescale(t));
    case 2:
        return sb_requant_i8(src, dst, n, rescale(t));
    case 3:
        return sb_requant_u8(src, dst, n, rescale(t));
    case 4:
        return sb_requant(src, dst, n, rescale(t), (sb_int_type)choice(t, SB_INT8, 4), bounds(t));
    case 5:
        return sb_requant_float(src, dst, n, affine(t), (sb_int_type)choice(t, SB_INT8, 3), bounds(t));
    case 6:
        return sb_quantize_linear_i8(src, dst, n, affine(t));
    case 7:
        return sb_quantize_linear_u8(src, dst, n, affine(t));
    case 8:
        return sb_dequantize_linear_i8(src, dst, n, affine(t));
    default:
        return sb_dequantize_linear_u8(src, dst, n, affine(t));
    }
}

static sb_tile tile(trial *t, sb_int_type type) {
    const size_t element_bytes = type == SB_INT32 ? 4 : type == SB_INT16 ? 2 : 1;
    const size_t cols = count(t, MOST_COLS);
    return (sb_tile){input(t, 4),
                     stride(t, cols, 4),
                     output(t, element_bytes),
                     stride(t, cols, element_bytes),
                     count(t, MOST_ROWS),
                     cols,
                     draw(t, 2) ? NULL : any_input(t, 4),
                     draw(t, 2) ? NULL : any_input(t, 4),
                     draw(t, 20)};
}

enum { CHANNELS = MOST_COLS + 20 };

static sb_status integer_tiles(trial *t) {
    sb_requant_params params = {.rescale = rescale(t),
                                .type = (sb_int_type)choice(t, SB_INT8, 4),
                                .bounds = bounds(t),
                                .axis = (sb_axis)choice(t, SB_PER_TENSOR, 3),
                                .channels = CHANNELS};
    uint32_t shifts[CHANNELS];
    if (params.axis != SB_PER_TENSOR) {
        const uint32_t least = draw(t, 2) ? 0 : 32;
        for (size_t c = 0; c < CHANNELS; c++)
            shifts[c] = least + (uint32_t)draw(t, 64 - least);
        shifts[draw(t, CHANNELS)] += spoil(t) ? 64 : 0;
        params.shifts = shifts;
        params.multipliers = draw(t, 4) ? any_input(t, 4) : NULL;
        params.posts = draw(t, 2) ? any_input(t, 4) : NULL;
        /* With an array of shifts, nothing reads the one in the rescale. */
        t->empty |= params.rescale.shift > 63;
    }
    sb_requant_plan plan;
    const sb_status status = sb_requant_prepare(&params, &plan);
    sb_tile area = tile(t, params.type);
    if (params.axis != SB_PER_TENSOR && spoil(t))
        area.first_channel = draw(t, 2) ? CHANNELS : SIZE_MAX;
    return status != SB_OK ? status : sb_requant_2d(&area, &plan);
}

static sb_status float_tiles(trial *t) {
    sb_requant_float_params params = {.type = (sb_int_type)choice(t, SB_INT8, 3),
                                      .bounds = bounds(t),
                                      .axis = (sb_axis)choice(t, SB_PER_TENSOR, 3),
                                      .channels = CHANNELS};
    float scales[CHANNELS];
    int32_t zero_points[CHANNELS];
    if (params.axis == SB_PER_TENSOR) {
        params.affine = affine(t);
    } else {
        const size_t drawn = draw(t, CHANNELS);
        for (size_t c = 0; c < CHANNELS; c++) {
            const sb_affine channel =
                c == drawn
                    ? affine(t)
                    : (sb_affine){sb_float_of(0x33000000 + (uint32_t)draw(t, 1 << 25)), (int32_t)c % 128};
            scales[c] = channel.scale;
            zero_points[c] = channel.zero_point;
        }
        params.scales = scales;
        params.zero_points = zero_points;
    }
    sb_requant_float_plan plan;
    const sb_status status = sb_requant_float_prepare(&params, &plan);
    const sb_tile area = tile(t, params.type);
    return status != SB_OK ? status : sb_requant_float_2d(&area, &plan);
}

static sb_status tables_and_scales(trial *t) {
    if (draw(t, 3) == 0) {
        sb_apply_table(any_input(t, 1), any_output(t, 1), any_count(t, LONGEST), any_input(t, 1));
        return SB_OK;
    }
    if (draw(t, 2))
        return sb_activation_table((sb_activation)choice(t, SB_ACTIVATION_SIGMOID, 6),
                                   (sb_int_type)choice(t, SB_INT8, 2), affine(t), affine(t), output(t, 1));
    /* Built from bits, since the trial's floating-point mode may trap on arithmetic. */
    static const uint64_t bad_exponents[] = {0xBFF, 0x7FF, 0x41F};
    const uint64_t exponent = spoil(t) ? RANDOM_PICK(&t->random, bad_exponents) : 0x3C0 + draw(t, 0x5D);
    const uint64_t bits = exponent << 52 | random_u64(&t->random) >> 12;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return sb_scale_to_multiplier(scale, output(t, 4), (uint32_t *)(t->output + TRIAL_BYTES / 2));
}

static sb_status limbs(trial *t) {
    const size_t n = any_count(t, MOST_COLS);
    const void *a = any_input(t, 4);
    const void *b = any_input(t, 4);
    void *first = any_output(t, 8);
    void *second = (uint8_t *)any_output(t, 8) + TRIAL_BYTES / 2;
    switch (draw(t, 9)) {
    case 0:
        sb_limb_expand_f16(a, first, second, n);
        break;
    case 1:
        sb_limb_expand_i32(a, first, second, n);
        break;
    case 2:
        sb_limb_mulsum_f16(a, b, first, n);
        break;
    case 3:
        sb_limb_mulsum_i32(a, b, first, n);
        break;
    case 4:
        sb_limb8_weights(a, first);
        break;
    case 5:
        sb_limb8_expand(a, first, n);
        break;
    case 6:
        sb_limb8_matmul(a, b, first, n);
        break;
    case 7:
        sb_fx(a, b, first, second, n);
        break;
    default:
        sb_gate_rows(a, b, first, n);
    }
    return SB_OK;
}

static sb_status recombinations(trial *t) {
    const void *src = input(t, 4);
    int64_t *dst = output(t, 8);
    const size_t n = count(t, MOST_COLS);
    const size_t which = draw(t, 3);
    return which == 0   ? sb_limb_recombine_f16(src, dst, n)
           : which == 1 ? sb_limb_recombine_i32(src, dst, n)
                        : sb_limb8_recombine(src, dst, n);
}

static sb_status function_pointers(trial *t) {
    static const sb_type types[] = {SB_TYPE_F16, SB_TYPE_BF16, SB_TYPE_Q4_0, SB_TYPE_Q8_0};
    const sb_type type = spoil(t) ? SB_TYPE_F32 : RANDOM_PICK(&t->random, types);
    const char *tier = spoil(t) ? "no such tier" : draw(t, 2) ? NULL : sb_active_tier();
    const size_t n = draw(t, 8) * SB_BLOCK_LENGTH;
    sb_to_float_fn to_float = NULL;
    sb_from_float_fn from_float = NULL;
    sb_extractor_fn extractor = NULL;
    const sb_status status = type == SB_TYPE_Q4_0 && draw(t, 2)
                                 ? sb_find_extractor(type, (sb_type)choice(t, SB_TYPE_F32, 2),
                                                     layouts[draw(t, TRACT_LAYOUT_COUNT)], tier, &extractor)
                             : draw(t, 2) ? sb_find_to_float(type, tier, &to_float)
                                          : sb_find_from_float(type, tier, &from_float);
    if (to_float)
        to_float(any_input(t, 2), any_output(t, 4), (int64_t)n);
    if (from_float)
        from_float(any_input(t, 4), any_output(t, 2), (int64_t)n);
    if (extractor)
        extractor(any_input(t, 1), any_output(t, 4), n);
    return status;
}

trial_call *const trial_calls[] = {
    conversions,      strided_conversions, float_panels,  blocks,      q4_0_panels,       plain_products,
    general_products, flat_epilogues,      integer_tiles, float_tiles, tables_and_scales, limbs,
    recombinations,   function_pointers,
};
const size_t trial_call_count = COUNT_OF(trial_calls);
