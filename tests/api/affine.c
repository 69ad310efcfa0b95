#include "tests/api/support.h"

#include <float.h>
#include <math.h>

static void assert_all(const int8_t *dst, int expected, size_t index, const char *host) {
    for (size_t i = 0; i < EVERY_POSITION; i++)
        if (dst[i] != expected)
            cr_assert_fail("case %zu on %s: element %zu is %d, not %d", index, host, i, dst[i], expected);
}

Test(affine, quantize_divides_rounds_to_even_and_saturates) {
    static const struct {
        float value, scale;
        int expected; /* with a zero point of 3, which is odd and so must be added after the rounding */
    } cases[] = {
        {1, 2, 3},
        {3, 2, 5},
        {5, 2, 5},
        {-3, 2, 1},
        {NAN, 1, 3},
        {-NAN, 1, 3},
        {INFINITY, 1, 127},
        {-INFINITY, 1, -128},
        {3e9f, 1, 127},
        {-3e9f, 1, -128},
        {1, 0x1p-149f, 127},
        {0x1p-147f, 0x1p-149f, 7},
        {-0.0f, 1, 3},
        {45.5f, 7, 9},                    /* exactly 6.5; times fl(1 / 7) it is more, and would round up */
        {0x1.fffffcp-127f, 0x1p-126f, 4}, /* the greatest subnormal, which a flush would lose */
        {0x1.fffffcp-127f, 0x1p-100f, 3},
        {0x1p-110f, 0x1p-112f, 7}, /* 2^16 / scale overflows */
        {FLT_MAX, 0x1p127f, 5},    /* 1 / scale is subnormal */
    };
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(cases); k++) {
            float src[EVERY_POSITION];
            int8_t dst[EVERY_POSITION];
            for (size_t i = 0; i < EVERY_POSITION; i++)
                src[i] = cases[k].value;
            assert_status(sb_quantize_linear_i8(src, dst, EVERY_POSITION, (sb_affine){cases[k].scale, 3}),
                          SB_OK);
            assert_all(dst, cases[k].expected, k, host.name);
        }
    }
}

Test(affine, the_float_mode_rounds_the_input_and_the_product) {
    static const struct {
        int32_t t;
        float scale;
        int expected; /* with a zero point of -3 */
    } cases[] = {
        {5, 0.5f, -1},       {7, 0.5f, 1},         {(5 << 24) + 1, 0x1p-25f, -1}, /* fl(t) is a tie, although
                                                                                     t is above it */
        {25, 0.1f, -1},                                                           /* so is the product */
        {INT32_MAX, 1, 127}, {INT32_MIN, 1, -128}, {INT32_MAX, FLT_MAX, 127},     {INT32_MIN, FLT_MAX, -128},
        {INT32_MAX, 0, -3},
    };
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(cases); k++) {
            int32_t src[EVERY_POSITION];
            int8_t dst[EVERY_POSITION];
            for (size_t i = 0; i < EVERY_POSITION; i++)
                src[i] = cases[k].t;
            assert_status(
                sb_requant_float(src, dst, EVERY_POSITION, (sb_affine){cases[k].scale, -3}, SB_INT8, NULL),
                SB_OK);
            assert_all(dst, cases[k].expected, k, host.name);
        }
    }
}

Test(affine, dequantize_keeps_subnormals_and_gives_plus_zero) {
    int8_t i8[256];
    uint8_t u8[256];
    uint32_t expected[256];
    for (int i = 0; i < 256; i++) {
        u8[i] = (uint8_t)i;
        i8[i] = (int8_t)(i - 128);
        expected[i] = i < 100 ? 0x80000000u + (uint32_t)(100 - i) : (uint32_t)(i - 100);
    }
    FOR_EACH_HOST (host) {
        float dst[256];
        assert_status(sb_dequantize_linear_u8(u8, dst, 256, (sb_affine){0x1p-149f, 100}), SB_OK);
        cr_assert_arr_eq(dst, expected, sizeof dst, "uint8 on %s", host.name);
        poison(dst, sizeof dst);
        assert_status(sb_dequantize_linear_i8(i8, dst, 256, (sb_affine){0x1p-149f, -28}), SB_OK);
        cr_assert_arr_eq(dst, expected, sizeof dst, "int8 on %s", host.name);
    }
}

Test(affine, refusals_name_the_cause_and_write_nothing) {
    static const float bad_scales[] = {-1, -0x1p-149f, INFINITY, -INFINITY, NAN};
    const int32_t sums[2] = {0};
    const float values[2] = {0};
    const int8_t codes[2] = {0};
    float dst[2];
    poison(dst, sizeof dst);
    FOR_EACH_HOST (host) {
        for (size_t i = 0; i < COUNT_OF(bad_scales); i++) {
            const sb_affine bad = {bad_scales[i], 0};
            assert_status(sb_quantize_linear_i8(values, (int8_t *)dst, 2, bad), SB_BAD_SCALE);
            assert_status(sb_dequantize_linear_i8(codes, dst, 2, bad), SB_BAD_SCALE);
            assert_status(sb_requant_float(sums, dst, 2, bad, SB_INT8, NULL), SB_BAD_SCALE);
        }
    }
    const sb_affine one = {1, 0};
    assert_status(sb_quantize_linear_i8(values, (int8_t *)dst, 2, (sb_affine){0, 0}), SB_BAD_SCALE);
    assert_status(sb_quantize_linear_u8(values, (uint8_t *)dst, 2, (sb_affine){1, -1}), SB_BAD_ZERO_POINT);
    assert_status(sb_dequantize_linear_i8(codes, dst, 2, (sb_affine){1, 128}), SB_BAD_ZERO_POINT);
    assert_status(sb_dequantize_linear_i8(NULL, dst, 2, one), SB_NULL_POINTER);
    assert_status(sb_dequantize_linear_i8(codes, dst, SIZE_MAX / 4, one), SB_SIZE_OVERFLOW);
    assert_status(sb_requant_float(sums, dst, 2, one, SB_INT32, NULL), SB_BAD_TYPE);
    assert_status(sb_requant_float(sums, dst, 2, one, SB_INT8, &(sb_bounds){1, 0}), SB_BAD_BOUNDS);

    sb_requant_float_plan plan = {0};
    float scales[] = {1, NAN};
    int32_t zero_points[] = {0, 256};
    const sb_requant_float_params params = {one, SB_UINT8, NULL, SB_PER_ROW, 2, scales, zero_points};
    const sb_tile tile = {sums, 4, dst, 1, 2, 1, NULL, NULL, 1};
    assert_status(sb_requant_float_prepare(&params, &plan), SB_BAD_SCALE);
    scales[1] = 1;
    assert_status(sb_requant_float_prepare(&params, &plan), SB_BAD_ZERO_POINT);
    assert_status(sb_requant_float_2d(&tile, &plan), SB_BAD_TYPE);
    zero_points[1] = 255;
    assert_status(sb_requant_float_prepare(&params, &plan), SB_OK);
    assert_status(sb_requant_float_2d(&tile, &plan), SB_BAD_RANGE);
    assert_status(sb_requant_float_2d(&tile, NULL), SB_NULL_POINTER);
    cr_assert(is_poisoned(dst, sizeof dst));
}

/* Alone among easy values, so that nothing else makes the kernel divide. */
Test(affine, quantize_is_exact_on_either_side_of_a_tie) {
    enum { N = 512 };
    rng r = {5};
    for (int trial = 0; trial < 3000; trial++) {
        const float scale = sb_float_of((uint32_t)((3 << 23) + random_below(&r, 240 << 23)));
        const float tie = ((float)random_below(&r, 250) - 124.5f) * scale;
        const size_t at = random_below(&r, N);
        float src[N] = {0};
        src[at] = sb_float_of(sb_bits_of(tie) + (uint32_t)random_below(&r, 17) - 8);
        const int expected = (int)rintf(src[at] / scale);
        FOR_EACH_HOST (host) {
            int8_t dst[N];
            if (sb_quantize_linear_i8(src, dst, N, (sb_affine){scale, 0}) != SB_OK || dst[at] != expected)
                cr_assert_fail("%08X / %08X on %s", sb_bits_of(src[at]), sb_bits_of(scale), host.name);
        }
    }
}

Test(affine, quantize_saturates_a_lone_value_of_any_magnitude) {
    enum { N = 512 };
    FOR_EACH_HOST (host) {
        for (uint32_t bits = 0x43800000; bits <= SB_F32_INFINITY; bits += 1 << 21) {
            float src[N] = {0};
            int8_t dst[N];
            src[100] = sb_float_of(bits);
            src[400] = sb_float_of(bits | 0x80000000);
            if (sb_quantize_linear_i8(src, dst, N, (sb_affine){0.3f, 3}) != SB_OK || dst[100] != 127 ||
                dst[400] != -128)
                cr_assert_fail("%08X on %s", bits, host.name);
        }
    }
}
