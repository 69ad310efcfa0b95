#include "tests/api/support.h"

enum { N = 128 + EVERY_POSITION };

static uint16_t weights[SB_LIMB8_ROWS * SB_LIMB8_DEPTH], limbs[SB_LIMB8_DEPTH * N];
static float coefficients[SB_LIMB8_ROWS * N];
static int64_t products[SB_LIMB8_PRODUCTS * N];

Test(limb8, the_four_steps_give_the_products_of_the_gate) {
    static const size_t entry_of[] = {0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7};
    static const size_t component_of[] = {0, 1, 2, 3, 1, 0, 3, 2, 0, 1, 2, 3, 1, 0, 3, 2};
    static const int32_t entries[] = {INT32_MIN,  INT32_MAX, -1,         0,
                                      0x00FFFFFF, 759250125, -759250125, 1 << 30};
    static int32_t amplitudes[SB_GATE_COMPONENTS * N];
    static int64_t expected[SB_LIMB8_PRODUCTS * N];
    rng r = {2};
    fill_edgy_i32(&r, amplitudes, COUNT_OF(amplitudes));
    for (size_t p = 0; p < COUNT_OF(expected); p++)
        expected[p] = (int64_t)entries[entry_of[p / N]] * amplitudes[component_of[p / N] * N + p % N];
    FOR_EACH_HOST (host) {
        poison(products, sizeof products);
        sb_limb8_weights(entries, weights);
        sb_limb8_expand(amplitudes, limbs, N);
        sb_limb8_matmul(weights, limbs, coefficients, N);
        assert_status(sb_limb8_recombine(coefficients, products, N), SB_OK);
        cr_assert_arr_eq(products, expected, sizeof products, "%s", host.name);
    }
}

Test(limb8, the_product_keeps_its_order_fusing_and_nan) {
    enum { ONE = 0x3F80, BIG = 0x4B80 /* 2^24 */, MINUS = 0x8000, INF = 0x7F80 };
    static const struct {
        uint16_t weights[3], limbs[3];
        uint32_t sum;
    } sums[] = {
        {{BIG, ONE, BIG | MINUS}, {ONE, ONE, ONE}, 0},
        {{BIG, BIG | MINUS, ONE}, {ONE, ONE, ONE}, 0x3F800000},
        {{0xFF00, 0x7F00}, {ONE, 0x4000}, 0x7F000000}, /* -2^127 + 2^128: the product alone would overflow */
        {{0x0001}, {ONE}, 0x00010000},
        {{0, MINUS, ONE}, {INF, 0xFFC1, ONE}, 0x3F800000},
        {{INF}, {0}, SB_F32_NAN},
        {{ONE}, {0xFF81}, SB_F32_NAN},
        {{ONE}, {MINUS}, 0},
    };
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(sums); k++) {
            memcpy(weights, sums[k].weights, sizeof sums[k].weights);
            for (size_t i = 0; i < COUNT_OF(sums[k].limbs) * N; i++)
                limbs[i] = sums[k].limbs[i / N];
            sb_limb8_matmul(weights, limbs, coefficients, N);
            for (size_t i = 0; i < N; i++)
                cr_assert_eq(sb_bits_of(coefficients[i]), sums[k].sum, "sum %zu on %s", k, host.name);
        }
    }
}

Test(limb8, recombination_reports_bad_data) {
    static const struct {
        float first, last;
        sb_status status;
        int64_t total;
    } totals[] = {
        {-1, 32768, SB_OK, INT64_MAX},
        {0, 32768, SB_TOTAL_OVERFLOW, SB_LIMB_BAD_TOTAL},
        {-1, -32768, SB_TOTAL_OVERFLOW, SB_LIMB_BAD_TOTAL},
        {-0x1p31f, -0.0f, SB_OK, INT32_MIN},
        {0x1p31f, 0, SB_NOT_INTEGER, SB_LIMB_BAD_TOTAL},
        {0.5f, 32768, SB_NOT_INTEGER, SB_LIMB_BAD_TOTAL},
        {0, 0x1p-149f, SB_NOT_INTEGER, SB_LIMB_BAD_TOTAL},
    };
    const size_t n = 35;
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(totals); k++) {
            for (size_t i = 0; i < n; i++) {
                int64_t expected[SB_LIMB8_PRODUCTS * 35] = {0};
                memset(coefficients, 0, SB_LIMB8_SUMS * n * sizeof *coefficients);
                coefficients[i] = totals[k].first;
                coefficients[6 * n + i] = totals[k].last;
                expected[i] = totals[k].total;
                assert_status(sb_limb8_recombine(coefficients, products, n), totals[k].status);
                cr_assert_arr_eq(products, expected, sizeof expected, "total %zu on %s", k, host.name);
            }
        }
    }
}

Test(limb8, refusals_leave_the_output_alone) {
    poison(products, sizeof products);
    assert_status(sb_limb8_recombine(NULL, products, 1), SB_NULL_POINTER);
    assert_status(sb_limb8_recombine(coefficients, NULL, 1), SB_NULL_POINTER);
    assert_status(sb_limb8_recombine(coefficients, products, SIZE_MAX / 448 + 1), SB_SIZE_OVERFLOW);
    assert_status(sb_limb8_recombine(NULL, NULL, 0), SB_OK);
    cr_assert(is_poisoned(products, sizeof products));
}
