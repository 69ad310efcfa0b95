#include "kernels/floats.h"
#include "tests/check/check.h"
#include "tests/check/coefficients.h"

enum { WEIGHTS = SB_LIMB8_ROWS * SB_LIMB8_DEPTH };

void check_limb8_weights(check *c) {
    while (check_next_case(c, 32)) {
        int32_t *entries = check_input(c, "entries", SB_GATE_ENTRIES, sizeof *entries);
        uint16_t *weights = check_output(c, "weights", WEIGHTS, sizeof *weights);
        fill_edgy_i32(check_rng(c), entries, SB_GATE_ENTRIES);
        check_describe(c, "e0=%d", (int)entries[0]);
        while (check_next_run(c))
            sb_limb8_weights(entries, weights);
    }
}

void check_limb8_expand(check *c) {
    /* The long rows alternate between one alignment for all and one for each. */
    while (check_next_case(c, 138)) {
        const size_t index = check_index(c);
        const size_t n = index < 132 ? index : 2048 + (index - 132) * 32 + index % 2 * (index - 130);
        int32_t *amplitudes = check_input(c, "amplitudes", SB_GATE_COMPONENTS * n, sizeof *amplitudes);
        uint16_t *limbs = check_output(c, "limbs", SB_LIMB8_DEPTH * n, sizeof *limbs);
        fill_edgy_i32(check_rng(c), amplitudes, SB_GATE_COMPONENTS * n);
        check_describe(c, "n=%zu", n);
        while (check_next_run(c))
            sb_limb8_expand(amplitudes, limbs, n);
    }
}

/* A column costs 112 outputs, so beyond one vector the lengths are only those around a tile. */
static const size_t widths[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,  11,  12,  13,  14, 15,
                                16, 17, 24, 31, 32, 33, 49, 63, 64, 65, 127, 128, 160, 307, 531};

typedef enum { NEAR_ONE, NEAR_UNDERFLOW, NEAR_OVERFLOW, ANY_BITS, MAGNITUDES } magnitude;

/* Values whose products have the given magnitude, where rounding, order and fusing all show. */
static void fill_bf16(rng *r, uint16_t *dst, size_t n, magnitude products) {
    static const uint16_t smallest[] = {
        [NEAR_ONE] = 0x3B80, [NEAR_UNDERFLOW] = 0x1680, [NEAR_OVERFLOW] = 0x57C0};
    for (size_t i = 0; i < n; i++)
        dst[i] = (uint16_t)(products == ANY_BITS ? edgy_f32(r) >> 16
                                                 : (random_u64(r) & 0x87FF) + smallest[products]);
}

void check_limb8_matmul(check *c) {
    while (check_next_case(c, COUNT_OF(widths))) {
        rng *r = check_rng(c);
        const size_t n = widths[check_index(c)];
        const magnitude products = (magnitude)random_below(r, MAGNITUDES);
        uint16_t *weights = check_input(c, "weights", WEIGHTS, sizeof *weights);
        uint16_t *limbs = check_input(c, "limbs", SB_LIMB8_DEPTH * n, sizeof *limbs);
        float *coefficients = check_output(c, "coefficients", SB_LIMB8_ROWS * n, sizeof *coefficients);
        fill_bf16(r, weights, WEIGHTS, products);
        fill_bf16(r, limbs, SB_LIMB8_DEPTH * n, products);
        /* Rows run from full to empty, with zeros of both signs. */
        for (size_t i = 0; i < WEIGHTS; i++)
            if (random_below(r, 7) < i / SB_LIMB8_DEPTH % 8)
                weights[i] &= 0x8000;
        check_describe(c, "n=%zu", n);
        while (check_next_run(c))
            sb_limb8_matmul(weights, limbs, coefficients, n);
    }
}

static void draw_product(rng *r, float *column, size_t n, total_kind kind, bool chosen) {
    static const float extremes[] = {0x1p31f, -0x1p31f, 0x1.FFFFFEp30f, -0x1.000002p31f, -0.0f, 0x1p-149f};
    int32_t integers[SB_LIMB8_SUMS];
    draw_coefficients(r, integers, 8,
                      kind == ONE_TOTAL_AT_THE_EDGE ? chosen : kind != TOTALS_FIT && random_below(r, 2));
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++)
        column[s * n] = (float)integers[s];
    float *spoiled = column + random_below(r, SB_LIMB8_SUMS) * n;
    const size_t how = random_below(r, 4);
    if (kind >= ANY_INTEGERS && how == 0)
        *spoiled = (float)(edgy_i32(r) & ~0xFF);
    else if (kind == SOME_NON_INTEGERS && how == 1)
        *spoiled = RANDOM_PICK(r, extremes);
    else if (kind == SOME_NON_INTEGERS && how == 2)
        fill_edgy_f32(r, spoiled, 1);
}

void check_limb8_recombine(check *c) {
    while (check_next_case(c, COUNT_OF(widths))) {
        rng *r = check_rng(c);
        const size_t n = widths[check_index(c)];
        const total_kind kind = (total_kind)random_below(r, TOTAL_KINDS);
        const size_t chosen = random_below(r, SB_LIMB8_PRODUCTS * n + 1);
        float *coefficients = check_input(c, "coefficients", SB_LIMB8_ROWS * n, sizeof *coefficients);
        int64_t *products = check_output(c, "products", SB_LIMB8_PRODUCTS * n, sizeof *products);
        for (size_t p = 0; p < SB_LIMB8_PRODUCTS * n; p++)
            draw_product(r, coefficients + p / n * SB_LIMB8_SUMS * n + p % n, n, kind, p == chosen);
        check_describe(c, "n=%zu", n);
        while (check_next_run(c))
            check_result(c, sb_limb8_recombine(coefficients, products, n));
    }
}
