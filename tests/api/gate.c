#include "tests/api/support.h"

enum { N = EVERY_POSITION, ONE = 1 << 30 };

Test(gate, fx_rounds_ties_up_and_never_wraps) {
    static const struct {
        int32_t a, b;
        int64_t rounded;
    } cases[] = {
        {ONE / 2, 1, 1},
        {ONE / 2, -1, 0},
        {ONE / 2 - 1, 1, 0},
        {ONE / 2 + 1, -1, -1},
        {ONE / 2, -3, -1},
        {INT32_MIN, INT32_MIN, 4294967296},
        {INT32_MIN, INT32_MAX, -4294967294},
        {INT32_MAX, INT32_MAX, 4294967292},
    };
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(cases); k++) {
            int32_t a[N], b[N];
            int64_t products[N], rounded[N];
            for (size_t i = 0; i < N; i++) {
                a[i] = cases[k].a;
                b[i] = cases[k].b;
            }
            sb_fx(a, b, products, rounded, N);
            for (size_t i = 0; i < N; i++)
                cr_assert(products[i] == (int64_t)a[i] * b[i] && rounded[i] == cases[k].rounded,
                          "case %zu on %s", k, host.name);
        }
    }
}

static void assert_rows(const int32_t *entries, const int32_t *components, const int64_t *expected) {
    int32_t amplitudes[SB_GATE_COMPONENTS * N];
    for (size_t i = 0; i < COUNT_OF(amplitudes); i++)
        amplitudes[i] = components[i / N];
    FOR_EACH_HOST (host) {
        int64_t rows[SB_GATE_ROWS * N];
        sb_gate_rows(entries, amplitudes, rows, N);
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            cr_assert_eq(rows[i], expected[i / N], "row %zu on %s", i / N, host.name);
    }
}

Test(gate, rows_are_complex_products) {
    assert_rows((int32_t[]){1, 10, 100, 1000, 2, 20, 200, 2000}, (int32_t[]){ONE, 0, -ONE, INT32_MIN},
                (int64_t[]){1901, -1190, 3802, -2380});
}

Test(gate, each_term_is_rounded_before_its_sign_and_the_sum) {
    assert_rows((int32_t[]){1, 1, 1, 1, 0, 1, 0, 0}, (int32_t[]){ONE / 2, ONE / 2, ONE / 2, ONE / 2},
                (int64_t[]){0, 4, -1, 1});
}

Test(gate, extreme_rows_need_35_bits) {
    enum { M = INT32_MIN };
    assert_rows((int32_t[]){M, M, M, M, M, 0, M, 0}, (int32_t[]){M, M, M, M},
                (int64_t[]){0, (int64_t)1 << 34, (int64_t)1 << 33, (int64_t)1 << 33});
}
