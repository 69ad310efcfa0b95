#include "kernels/floats.h"
#include "tests/check/check.h"
#include "tests/check/coefficients.h"

static void check_expansion(check *c, size_t element_bytes) {
    while (check_next_case(c, 48)) {
        const size_t n = check_index(c);
        int32_t *pairs = check_input(c, "pairs", 2 * n, sizeof *pairs);
        void *x = check_output(c, "x", n * SB_LIMB_PAIR_ELEMENTS, element_bytes);
        void *y = check_output(c, "y", n * SB_LIMB_PAIR_ELEMENTS, element_bytes);
        fill_edgy_i32(check_rng(c), pairs, 2 * n);
        check_describe(c, "n_pairs=%zu", n);
        while (check_next_run(c)) {
            if (element_bytes == 2)
                sb_limb_expand_f16(pairs, x, y, n);
            else
                sb_limb_expand_i32(pairs, x, y, n);
        }
    }
}

void check_limb_expand_f16(check *c) {
    check_expansion(c, 2);
}

void check_limb_expand_i32(check *c) {
    check_expansion(c, 4);
}

/* Every length up to two 2048-bit vectors of 32-bit lanes, then some long enough to be streamed. */
enum { SHORT_LENGTHS = 132, LENGTHS = SHORT_LENGTHS + 8 };

static size_t length_of(check *c) {
    return check_index(c) < SHORT_LENGTHS ? check_index(c) : 1024 + random_below(check_rng(c), 256);
}

/* In every other sum the second half of the terms nearly cancels the first, which exposes the order of the
 * additions: f16 would otherwise round the difference away. */
static void fill_cancelling(rng *r, uint16_t *x, uint16_t *y, size_t n_sums) {
    fill_edgy_f16(r, x, n_sums * SB_LIMB_TERMS);
    fill_edgy_f16(r, y, n_sums * SB_LIMB_TERMS);
    for (size_t j = 0; j < n_sums; j++, x += SB_LIMB_TERMS, y += SB_LIMB_TERMS) {
        if (random_below(r, 2))
            continue;
        const size_t shuffle = random_below(r, 4);
        for (size_t i = 0; i < 4; i++) {
            x[i] = (uint16_t)((random_u64(r) & 0x9FFF) + 0x3000);
            y[i] = (uint16_t)((random_u64(r) & 0x9FFF) + 0x3000);
            x[4 + (i + shuffle) % 4] = x[i] ^ 0x8000;
            y[4 + (i + shuffle) % 4] = y[i];
        }
    }
}

void check_limb_mulsum_f16(check *c) {
    while (check_next_case(c, LENGTHS)) {
        const size_t n = length_of(c);
        uint16_t *x = check_input(c, "x", n * SB_LIMB_TERMS, sizeof *x);
        uint16_t *y = check_input(c, "y", n * SB_LIMB_TERMS, sizeof *y);
        uint16_t *z = check_output(c, "z", n, sizeof *z);
        fill_cancelling(check_rng(c), x, y, n);
        check_describe(c, "n_sums=%zu", n);
        while (check_next_run(c))
            sb_limb_mulsum_f16(x, y, z, n);
    }
}

void check_limb_mulsum_i32(check *c) {
    while (check_next_case(c, LENGTHS)) {
        const size_t n = length_of(c);
        int32_t *x = check_input(c, "x", n * SB_LIMB_TERMS, sizeof *x);
        int32_t *y = check_input(c, "y", n * SB_LIMB_TERMS, sizeof *y);
        int32_t *z = check_output(c, "z", n, sizeof *z);
        fill_edgy_i32(check_rng(c), x, n * SB_LIMB_TERMS);
        fill_edgy_i32(check_rng(c), y, n * SB_LIMB_TERMS);
        check_describe(c, "n_sums=%zu", n);
        while (check_next_run(c))
            sb_limb_mulsum_i32(x, y, z, n);
    }
}

/* A few coefficients become any integer up to `largest`. */
static void draw_pair(rng *r, int32_t *z, total_kind kind, bool chosen, int32_t largest) {
    draw_coefficients(r, z, 4,
                      kind == ONE_TOTAL_AT_THE_EDGE ? chosen : kind != TOTALS_FIT && random_below(r, 2));
    for (size_t left = kind >= ANY_INTEGERS ? random_below(r, 4) : 0; left > 0; left--) {
        const size_t s = random_below(r, SB_LIMB_SUMS);
        z[s] = (int32_t)(edgy_i32(r) % ((int64_t)largest + 2));
    }
}

static void run_recombine_f16(check *c, const uint16_t *z, size_t n) {
    int64_t *products = check_output(c, "products", n, sizeof *products);
    check_describe(c, "n_pairs=%zu", n);
    while (check_next_run(c))
        check_result(c, sb_limb_recombine_f16(z, products, n));
}

void check_limb_recombine_f16(check *c) {
    while (check_next_case(c, LENGTHS)) {
        rng *r = check_rng(c);
        const size_t n = length_of(c);
        const total_kind kind = (total_kind)random_below(r, TOTAL_KINDS);
        const size_t chosen = random_below(r, n + 1);
        uint16_t *z = check_input(c, "z", n * SB_LIMB_SUMS, sizeof *z);
        for (size_t p = 0; p < n; p++) {
            int32_t integers[SB_LIMB_SUMS];
            draw_pair(r, integers, kind, p == chosen, 65504);
            for (size_t s = 0; s < SB_LIMB_SUMS; s++)
                z[p * SB_LIMB_SUMS + s] = sb_narrow_f16((float)integers[s]);
            if (kind == SOME_NON_INTEGERS && random_below(r, 4) == 0) {
                const size_t s = random_below(r, SB_LIMB_SUMS);
                z[p * SB_LIMB_SUMS + s] = edgy_f16(r);
            }
        }
        run_recombine_f16(c, z, n);
    }
    while (check_next_slice(c, SB_LIMB_SUMS, "all 2^16 halves as each coefficient")) {
        const size_t n = 1 << 16;
        uint16_t *z = check_input(c, "z", n * SB_LIMB_SUMS, sizeof *z);
        for (size_t e = 0; e < n * SB_LIMB_SUMS; e++)
            z[e] = e % SB_LIMB_SUMS == check_index(c) ? (uint16_t)(e / SB_LIMB_SUMS) : 0;
        run_recombine_f16(c, z, n);
    }
}

void check_limb_recombine_i32(check *c) {
    while (check_next_case(c, LENGTHS)) {
        const size_t n = length_of(c);
        const total_kind kind = (total_kind)random_below(check_rng(c), SOME_NON_INTEGERS);
        const size_t chosen = random_below(check_rng(c), n + 1);
        int32_t *z = check_input(c, "z", n * SB_LIMB_SUMS, sizeof *z);
        int64_t *products = check_output(c, "products", n, sizeof *products);
        for (size_t p = 0; p < n; p++)
            draw_pair(check_rng(c), z + p * SB_LIMB_SUMS, kind, p == chosen, INT32_MAX);
        check_describe(c, "n_pairs=%zu", n);
        while (check_next_run(c))
            check_result(c, sb_limb_recombine_i32(z, products, n));
    }
}
