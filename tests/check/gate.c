#include "tests/check/check.h"

/* Every length up to two 2048-bit vectors of 32-bit lanes, then streamed ones at each alignment. */
enum { SHORT_LENGTHS = 132, LENGTHS = SHORT_LENGTHS + 9 };

static size_t length_of(const check *c) {
    return check_index(c) < SHORT_LENGTHS ? check_index(c) : 1024 + check_index(c) - SHORT_LENGTHS;
}

/* An odd multiple of 2^29 times any odd number is a tie. */
static void fill_with_ties(rng *r, int32_t *dst, size_t n) {
    static const int32_t ties[] = {1 << 29, -(1 << 29), 3 << 29, -(3 << 29)};
    for (size_t i = 0; i < n; i++)
        dst[i] = random_below(r, 8) ? edgy_i32(r) : RANDOM_PICK(r, ties);
}

void check_fx(check *c) {
    while (check_next_case(c, LENGTHS)) {
        const size_t n = length_of(c);
        int32_t *a = check_input(c, "a", n, sizeof *a);
        int32_t *b = check_input(c, "b", n, sizeof *b);
        int64_t *products = check_output(c, "products", n, sizeof *products);
        int64_t *rounded = check_output(c, "rounded", n, sizeof *rounded);
        fill_with_ties(check_rng(c), a, n);
        fill_with_ties(check_rng(c), b, n);
        check_describe(c, "n=%zu", n);
        check_elementwise(c, 1);
        while (check_next_run(c))
            sb_fx(a, b, products, rounded, n);
    }
}

void check_gate_rows(check *c) {
    while (check_next_case(c, LENGTHS)) {
        const size_t n = length_of(c);
        int32_t *entries = check_input(c, "entries", SB_GATE_ENTRIES, sizeof *entries);
        int32_t *amplitudes = check_input(c, "amplitudes", SB_GATE_COMPONENTS * n, sizeof *amplitudes);
        int64_t *rows = check_output(c, "rows", SB_GATE_ROWS * n, sizeof *rows);
        fill_with_ties(check_rng(c), entries, SB_GATE_ENTRIES);
        fill_with_ties(check_rng(c), amplitudes, SB_GATE_COMPONENTS * n);
        check_describe(c, "n=%zu", n);
        while (check_next_run(c))
            sb_gate_rows(entries, amplitudes, rows, n);
    }
}
