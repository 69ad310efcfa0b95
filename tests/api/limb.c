#include "tests/api/support.h"

enum { N = EVERY_POSITION, SUMS = N * SB_LIMB_SUMS, ELEMENTS = SUMS * SB_LIMB_TERMS };

static uint16_t half(float value) {
    return sb_narrow_f16(value);
}

Test(limb, the_three_steps_multiply) {
    static const int32_t extremes[] = {INT32_MIN, INT32_MAX, -1, 0, 1, 0x0FFFFFFF, -0x70000001};
    static int32_t pairs[2 * N], x[ELEMENTS], y[ELEMENTS], z[SUMS];
    static uint16_t x16[ELEMENTS], y16[ELEMENTS], z16[SUMS];
    int64_t expected[N];
    rng r = {1};
    random_bytes(&r, pairs, sizeof pairs);
    for (size_t p = 0; p < COUNT_OF(extremes) * COUNT_OF(extremes); p++) {
        pairs[2 * p] = extremes[p / COUNT_OF(extremes)];
        pairs[2 * p + 1] = extremes[p % COUNT_OF(extremes)];
    }
    for (size_t p = 0; p < N; p++)
        expected[p] = (int64_t)pairs[2 * p] * pairs[2 * p + 1];
    FOR_EACH_HOST (host) {
        int64_t products[N];
        sb_limb_expand_f16(pairs, x16, y16, N);
        sb_limb_mulsum_f16(x16, y16, z16, SUMS);
        assert_status(sb_limb_recombine_f16(z16, products, N), SB_OK);
        cr_assert_arr_eq(products, expected, sizeof products, "f16 on %s", host.name);
        poison(products, sizeof products);
        sb_limb_expand_i32(pairs, x, y, N);
        sb_limb_mulsum_i32(x, y, z, SUMS);
        assert_status(sb_limb_recombine_i32(z, products, N), SB_OK);
        cr_assert_arr_eq(products, expected, sizeof products, "int32 on %s", host.name);
    }
}

Test(limb, x_repeats_and_y_slides) {
    const int32_t pair[] = {-0x789ABCDF /* 0x87654321 */, -0x01234568 /* 0xFEDCBA98 */};
    FOR_EACH_HOST (host) {
        int32_t x[SB_LIMB_SUMS][SB_LIMB_TERMS], y[SB_LIMB_SUMS][SB_LIMB_TERMS];
        sb_limb_expand_i32(pair, (int32_t *)x, (int32_t *)y, 1);
        cr_assert_arr_eq(x[9], ((int32_t[]){1, 2, 3, 4, 5, 6, 7, -8}), sizeof x[0], "%s", host.name);
        cr_assert_arr_eq(y[2], ((int32_t[]){10, 9, 8, 0, 0, 0, 0, 0}), sizeof y[0], "%s", host.name);
        cr_assert_arr_eq(y[13], ((int32_t[]){0, 0, 0, 0, 0, 0, -1, 14}), sizeof y[0], "%s", host.name);
    }
}

Test(limb, f16_sums_keep_their_order_rounding_and_nan) {
    enum { ONE = 0x3C00, BIG = 0x6C00 /* 4096 */, MINUS = 0x8000, INF = 0x7C00 };
    static const struct {
        uint16_t x[SB_LIMB_TERMS], y[SB_LIMB_TERMS], z;
    } sums[] = {
        /* 2^24 + 1 loses the 1, but only if the two are added first. */
        {{BIG, ONE, BIG | MINUS}, {BIG, ONE, BIG}, 0},
        {{BIG, BIG | MINUS, ONE}, {BIG, BIG, ONE}, ONE},
        {{BIG, 0, ONE, 0, BIG | MINUS}, {BIG, 0, ONE, 0, BIG}, 0},
        {{BIG, 0, 0, 0, ONE, 0, BIG | MINUS}, {BIG, 0, 0, 0, ONE, 0, BIG}, ONE},
        {{0x6800, ONE}, {ONE, ONE}, 0x6800},           /* 2049 ties to even */
        {{0x6800, ONE, ONE}, {ONE, ONE, ONE}, 0x6801}, /* and is not rounded on the way */
        {{BIG}, {BIG}, INF},
        {{0x0001}, {ONE}, 0x0001},
        {{INF}, {0}, SB_F16_NAN},
        {{0xFD55}, {ONE}, SB_F16_NAN},
        {{MINUS, MINUS, MINUS, MINUS, MINUS, MINUS, MINUS, MINUS}, {0}, MINUS},
    };
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(sums); k++) {
            uint16_t x[N * SB_LIMB_TERMS], y[N * SB_LIMB_TERMS], z[N];
            for (size_t e = 0; e < COUNT_OF(x); e++) {
                x[e] = sums[k].x[e % SB_LIMB_TERMS];
                y[e] = sums[k].y[e % SB_LIMB_TERMS];
            }
            sb_limb_mulsum_f16(x, y, z, N);
            for (size_t j = 0; j < N; j++)
                cr_assert_eq(z[j], sums[k].z, "sum %zu is %04X on %s", k, z[j], host.name);
        }
    }
}

/* One pair among zeros, at each position. */
static void assert_recombines(const uint16_t *pair, sb_status status, int64_t total) {
    enum { PAIRS = 19 };
    FOR_EACH_HOST (host) {
        for (size_t p = 0; p < PAIRS; p++) {
            uint16_t z[PAIRS * SB_LIMB_SUMS] = {0};
            int64_t products[PAIRS], expected[PAIRS] = {0};
            memcpy(z + p * SB_LIMB_SUMS, pair, SB_LIMB_SUMS * sizeof *z);
            expected[p] = total;
            assert_status(sb_limb_recombine_f16(z, products, PAIRS), status);
            cr_assert_arr_eq(products, expected, sizeof products, "pair %zu on %s", p, host.name);
        }
    }
}

Test(limb, totals_are_exact_to_the_ends_of_int64) {
    typedef uint16_t pair[SB_LIMB_SUMS];
    assert_recombines((pair){half(-1), [14] = half(128)}, SB_OK, INT64_MAX);
    assert_recombines((pair){[14] = half(128)}, SB_TOTAL_OVERFLOW, SB_LIMB_BAD_TOTAL);
    assert_recombines((pair){[14] = half(-128)}, SB_OK, INT64_MIN);
    assert_recombines((pair){half(-1), [14] = half(-128)}, SB_TOTAL_OVERFLOW, SB_LIMB_BAD_TOTAL);
    assert_recombines((pair){[14] = half(256)}, SB_TOTAL_OVERFLOW, SB_LIMB_BAD_TOTAL);
    assert_recombines((pair){half(7), 0x8000, [13] = half(-65504), half(4094)}, SB_OK, 7);
}

Test(limb, a_non_integer_spoils_only_its_pair) {
    static const uint16_t bad[] = {0x0001, 0x3800, 0x63FF, 0x7C00, 0xFC00, 0x7C01};
    for (size_t s = 0; s < SB_LIMB_SUMS; s++) {
        for (size_t k = 0; k < COUNT_OF(bad); k++) {
            uint16_t pair[SB_LIMB_SUMS] = {0};
            pair[s] = bad[k];
            assert_recombines(pair, SB_NOT_INTEGER, SB_LIMB_BAD_TOTAL);
        }
    }
}

Test(limb, not_integer_outranks_overflow) {
    const uint16_t z[3 * SB_LIMB_SUMS] = {[14] = half(256), half(0.5f), [44] = half(256)};
    FOR_EACH_HOST (host) {
        int64_t products[3];
        assert_status(sb_limb_recombine_f16(z, products, 3), SB_NOT_INTEGER);
    }
}

Test(limb, refusals_leave_the_output_alone) {
    const uint16_t z16[SB_LIMB_SUMS] = {0};
    const int32_t z[SB_LIMB_SUMS] = {0};
    int64_t product;
    poison(&product, sizeof product);
    assert_status(sb_limb_recombine_f16(NULL, &product, 1), SB_NULL_POINTER);
    assert_status(sb_limb_recombine_i32(z, NULL, 1), SB_NULL_POINTER);
    assert_status(sb_limb_recombine_f16(z16, &product, SIZE_MAX / 30 + 1), SB_SIZE_OVERFLOW);
    assert_status(sb_limb_recombine_i32(z, &product, SIZE_MAX), SB_SIZE_OVERFLOW);
    assert_status(sb_limb_recombine_f16(NULL, NULL, 0), SB_OK);
    cr_assert(is_poisoned(&product, sizeof product));
}
