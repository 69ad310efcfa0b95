#include "tests/api/support.h"

#include <math.h>

static int32_t element(const void *dst, size_t i, sb_int_type type) {
    return type == SB_INT8    ? ((const int8_t *)dst)[i]
           : type == SB_UINT8 ? ((const uint8_t *)dst)[i]
           : type == SB_INT16 ? ((const int16_t *)dst)[i]
                              : ((const int32_t *)dst)[i];
}

/* One input at every position of a flat array and of a tile along each axis. */
static void assert_gives(int32_t t, sb_rescale rescale, sb_int_type type, const sb_bounds *bounds,
                         int32_t expected) {
    enum { ROWS = 5, COLS = EVERY_POSITION, N = ROWS * COLS };
    int32_t src[N], dst[N], multipliers[COLS];
    for (size_t i = 0; i < N; i++) {
        src[i] = t;
        multipliers[i % COLS] = rescale.multiplier;
    }
    const sb_tile tile = {src, 4 * COLS, dst, sb_int_bytes(type) * COLS, ROWS, COLS, NULL, NULL, 0};
    FOR_EACH_HOST (host) {
        for (sb_axis axis = SB_PER_TENSOR; axis <= SB_PER_COLUMN; axis++) {
            poison(dst, sizeof dst);
            sb_status status;
            if (axis == SB_PER_TENSOR) {
                status = sb_requant(src, dst, N, rescale, type, bounds);
            } else {
                const sb_requant_params params = {rescale, type, bounds, axis, COLS, multipliers, NULL, NULL};
                sb_requant_plan plan = {0};
                sb_requant_prepare(&params, &plan);
                status = sb_requant_2d(&tile, &plan);
            }
            for (size_t i = 0; i < N; i++)
                if (status != SB_OK || element(dst, i, type) != expected)
                    cr_assert_fail("t=%d m=%d s=%u rounding %d, axis %d on %s: element %zu is %d, not %d", t,
                                   rescale.multiplier, rescale.shift, rescale.rounding, axis, host.name, i,
                                   element(dst, i, type), expected);
        }
    }
}

Test(requant, each_rounding_does_what_its_name_says) {
    static const int32_t quarters[] = {-10, -7, -6, -5, 5, 6, 7, 10};
    static const int32_t rounded[][COUNT_OF(quarters)] = {
        [SB_ROUND_HALF_EVEN] = {-2, -2, -2, -1, 1, 2, 2, 2},
        [SB_ROUND_HALF_ODD] = {-3, -2, -1, -1, 1, 1, 2, 3},
        [SB_ROUND_HALF_UP] = {-2, -2, -1, -1, 1, 2, 2, 3},
        [SB_ROUND_HALF_DOWN] = {-3, -2, -2, -1, 1, 1, 2, 2},
        [SB_ROUND_HALF_AWAY] = {-3, -2, -2, -1, 1, 2, 2, 3},
        [SB_ROUND_HALF_TOWARD_ZERO] = {-2, -2, -1, -1, 1, 1, 2, 2},
        [SB_ROUND_FLOOR] = {-3, -2, -2, -2, 1, 1, 1, 2},
        [SB_ROUND_CEIL] = {-2, -1, -1, -1, 2, 2, 2, 3},
        [SB_ROUND_TOWARD_ZERO] = {-2, -1, -1, -1, 1, 1, 1, 2},
    };
    for (sb_rounding r = 0; (size_t)r < COUNT_OF(rounded); r++) {
        for (size_t i = 0; i < COUNT_OF(quarters); i++) {
            assert_gives(quarters[i], (sb_rescale){1, 0, 2, r}, SB_INT32, NULL, rounded[r][i]);
            assert_gives(quarters[i], (sb_rescale){1, 1, 2, r}, SB_INT16, NULL, rounded[r][i] + 1);
            assert_gives(quarters[i] * 16, (sb_rescale){1 << 30, 1, 36, r}, SB_INT8, NULL, rounded[r][i] + 1);
        }
    }
}

Test(requant, only_gemmlowp_rounds_twice) {
    assert_gives(5, (sb_rescale){1 << 30, 0, 32, SB_ROUND_HALF_UP}, SB_INT32, NULL, 1);
    assert_gives(5, (sb_rescale){1 << 30, 0, 32, SB_ROUND_GEMMLOWP}, SB_INT32, NULL, 2);
    assert_gives(-6, (sb_rescale){1 << 30, 0, 32, SB_ROUND_GEMMLOWP}, SB_INT32, NULL, -2);
    assert_gives(-3, (sb_rescale){1 << 30, 0, 31, SB_ROUND_GEMMLOWP}, SB_INT32, NULL, -1);
}

Test(requant, extreme_operands_do_not_wrap) {
    assert_gives(INT32_MIN, (sb_rescale){INT32_MIN, 0, 63, SB_ROUND_HALF_EVEN}, SB_INT32, NULL, 0);
    assert_gives(INT32_MIN, (sb_rescale){INT32_MIN, 0, 63, SB_ROUND_HALF_UP}, SB_INT32, NULL, 1);
    for (sb_rounding r = 0; r <= SB_ROUND_GEMMLOWP; r++) {
        assert_gives(INT32_MIN, (sb_rescale){INT32_MIN, 0, 31, r}, SB_INT8, NULL, 127);
        assert_gives(INT32_MIN, (sb_rescale){INT32_MIN, -5, 31, r}, SB_INT32, NULL, INT32_MAX - 4);
        assert_gives(INT32_MIN, (sb_rescale){INT32_MIN, INT32_MAX, 32, r}, SB_INT32, NULL, INT32_MAX);
        assert_gives(INT32_MIN, (sb_rescale){INT32_MIN, 0, 62, r}, SB_INT16, NULL, 1);
        assert_gives(INT32_MIN, (sb_rescale){INT32_MAX, INT32_MIN, 0, r}, SB_UINT8, NULL, 0);
    }
}

Test(requant, bounds_apply_after_post_and_within_the_type) {
    const sb_rescale eighth = {1 << 30, 10, 33, SB_ROUND_HALF_UP};
    assert_gives(-800, eighth, SB_INT8, &(sb_bounds){10, INT32_MAX}, 10);
    assert_gives(8000, eighth, SB_INT8, &(sb_bounds){10, INT32_MAX}, 127);
    assert_gives(8000, eighth, SB_UINT8, &(sb_bounds){-5, 200}, 200);
    assert_gives(-800, eighth, SB_UINT8, &(sb_bounds){-5, 200}, 0);
    assert_gives(800, eighth, SB_INT16, &(sb_bounds){7, 7}, 7);
}

Test(requant, each_plain_call_saturates_to_its_own_type) {
    const int32_t src[] = {-100000, 100000};
    const sb_rescale one = {.multiplier = 1};
    int32_t i32[2];
    int16_t i16[2];
    int8_t i8[2];
    uint8_t u8[2];
    assert_status(sb_requant_i32(src, i32, 2, one), SB_OK);
    assert_status(sb_requant_i16(src, i16, 2, one), SB_OK);
    assert_status(sb_requant_i8(src, i8, 2, one), SB_OK);
    assert_status(sb_requant_u8(src, u8, 2, one), SB_OK);
    cr_assert_arr_eq(i32, src, sizeof i32);
    cr_assert_arr_eq(i16, ((int16_t[]){INT16_MIN, INT16_MAX}), sizeof i16);
    cr_assert_arr_eq(i8, ((int8_t[]){-128, 127}), sizeof i8);
    cr_assert_arr_eq(u8, ((uint8_t[]){0, 255}), sizeof u8);
    assert_status(sb_requant_i8(NULL, NULL, 0, one), SB_OK);
}

Test(requant, a_tile_finds_its_channels_and_its_bias_wraps) {
    const int32_t multipliers[] = {99, 1, 3}, posts[] = {99, 0, 100};
    const int32_t row_bias[] = {10, INT32_MAX}, column_bias[] = {1, -2};
    const uint32_t shifts[] = {9, 0, 1};
    const int32_t expected[][5] = {[SB_PER_ROW] = {12, 10, 77, INT32_MIN, INT32_MAX},
                                   [SB_PER_COLUMN] = {12, 115, 77, INT32_MIN + 3, INT32_MAX}};
    FOR_EACH_HOST (host) {
        for (sb_axis axis = SB_PER_ROW; axis <= SB_PER_COLUMN; axis++) {
            int32_t data[] = {1, 2, 77, 3, 2};
            const sb_requant_params params = {{0}, SB_INT32, NULL, axis, 3, multipliers, shifts, posts};
            sb_requant_plan plan;
            assert_status(sb_requant_prepare(&params, &plan), SB_OK);
            assert_status(
                sb_requant_2d(&(sb_tile){data, 12, data, 12, 2, 2, row_bias, column_bias, 1}, &plan), SB_OK);
            cr_assert_arr_eq(data, expected[axis], sizeof data, "axis %d on %s", axis, host.name);
        }
    }
}

Test(requant, refusals_name_the_cause_and_write_nothing) {
    const int32_t src[4] = {0};
    const sb_rescale one = {.multiplier = 1};
    int8_t dst[4];
    poison(dst, sizeof dst);
    assert_status(sb_requant_i8(src, dst, 4, (sb_rescale){1, 0, 64, 0}), SB_BAD_SHIFT);
    assert_status(sb_requant_i8(src, dst, 4, (sb_rescale){1, 0, UINT32_MAX, 0}), SB_BAD_SHIFT);
    assert_status(sb_requant_i8(src, dst, 4, (sb_rescale){1, 0, 0, 10}), SB_BAD_ROUNDING);
    assert_status(sb_requant_i8(src, dst, 4, (sb_rescale){1, 0, 0, (sb_rounding)-1}), SB_BAD_ROUNDING);
    assert_status(sb_requant_i8(NULL, dst, 4, one), SB_NULL_POINTER);
    assert_status(sb_requant_i8(src, NULL, 4, one), SB_NULL_POINTER);
    assert_status(sb_requant_i8(src, dst, SIZE_MAX / 4 + 2, one), SB_SIZE_OVERFLOW);
    assert_status(sb_requant(src, dst, 4, one, 0, NULL), SB_BAD_TYPE);
    assert_status(sb_requant(src, dst, 4, one, SB_INT8, &(sb_bounds){1, 0}), SB_BAD_BOUNDS);
    assert_status(sb_requant(src, dst, 4, one, SB_INT8, &(sb_bounds){128, 200}), SB_BAD_BOUNDS);

    sb_requant_plan plan = {0};
    sb_tile tile = {src, 8, dst, 2, 2, 2, NULL, NULL, 0};
    assert_status(sb_requant_2d(&tile, &plan), SB_BAD_TYPE);

    uint32_t shifts[] = {1, 2, 64};
    sb_requant_params params = {one, SB_INT8, NULL, SB_PER_TENSOR, 3, NULL, shifts, NULL};
    poison(&plan, sizeof plan);
    assert_status(sb_requant_prepare(&params, &plan), SB_BAD_AXIS);
    params.axis = 3;
    assert_status(sb_requant_prepare(&params, &plan), SB_BAD_AXIS);
    params.axis = SB_PER_COLUMN;
    assert_status(sb_requant_prepare(&params, &plan), SB_BAD_SHIFT);
    assert_status(sb_requant_prepare(NULL, &plan), SB_NULL_POINTER);
    cr_assert(is_poisoned(&plan, sizeof plan));

    shifts[2] = 63;
    assert_status(sb_requant_prepare(&params, &plan), SB_OK);
    tile.first_channel = 2;
    assert_status(sb_requant_2d(&tile, &plan), SB_BAD_RANGE);
    tile.first_channel = SIZE_MAX;
    assert_status(sb_requant_2d(&tile, &plan), SB_BAD_RANGE);
    tile.dst_stride_bytes = 1;
    assert_status(sb_requant_2d(&tile, &plan), SB_BAD_STRIDE);
    assert_status(sb_requant_2d(NULL, &plan), SB_NULL_POINTER);
    cr_assert(is_poisoned(dst, sizeof dst));
}

Test(requant, a_scale_becomes_tflites_multiplier) {
    static const struct {
        double scale;
        int32_t multiplier;
        uint32_t shift;
    } cases[] = {
        {0.5, 1 << 30, 31},
        {1, 1 << 30, 30},
        {0.1, 1717986918, 34},
        {0.5 + 0x1p-32, (1 << 30) + 1, 31}, /* a tie */
        {1 - 0x1p-32, 1 << 30, 30},         /* rounds up to 2^31, and is halved */
        {0x1p-32, 1 << 30, 62},
        {0x1p-32 - 0x1p-64, 1 << 30, 62},
        {0x1p-33, 0, 31},
        {0x1p-1074, 0, 31},
        {0.0, 0, 31},
        {-0.0, 0, 31},
        {0x1p31 - 1, INT32_MAX, 0},
    };
    static const double refused[] = {-1, -0x1p-1074, 0x1p31 - 0.5, 1e300, INFINITY, -INFINITY, NAN, -NAN};
    FOR_EACH_HOST (host) {
        int32_t multiplier = 7;
        uint32_t shift = 7;
        for (size_t i = 0; i < COUNT_OF(refused); i++)
            assert_status(sb_scale_to_multiplier(refused[i], &multiplier, &shift), SB_BAD_SCALE);
        cr_assert(multiplier == 7 && shift == 7);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            assert_status(sb_scale_to_multiplier(cases[i].scale, &multiplier, &shift), SB_OK);
            cr_assert(multiplier == cases[i].multiplier && shift == cases[i].shift, "case %zu on %s", i,
                      host.name);
        }
    }
}

Test(requant, the_multiplier_is_the_rounded_fraction_of_frexp) {
    rng r = {3};
    for (int i = 0; i < 100000; i++) {
        const double fraction = 0.5 + (double)(random_u64(&r) >> 12) * 0x1p-53;
        const int exponent = (int)random_below(&r, 62) - 31;
        int32_t multiplier;
        uint32_t shift;
        if (sb_scale_to_multiplier(ldexp(fraction, exponent), &multiplier, &shift) != SB_OK ||
            ldexp(multiplier, -(int)shift) != ldexp(round(fraction * 0x1p31), exponent - 31))
            cr_assert_fail("%a * 2^%d", fraction, exponent);
    }
}
