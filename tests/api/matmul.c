#define _DEFAULT_SOURCE
#include "tests/api/support.h"

#include <math.h>
#include <sys/mman.h>

/* Two whole panels and a narrow one; more vectors than any tile takes. */
enum { ROWS = 2 * SB_Q4_0_ROW_GROUP + 13, BLOCKS = 5, K = BLOCKS * SB_BLOCK_LENGTH, BATCH = 17 };
enum { F16_ONE = 0x3C00, F16_MINUS_ONE = 0xBC00 };

typedef struct {
    uint16_t scale;
    uint8_t codes[16];
} q4_0;

typedef struct {
    uint16_t scale;
    int8_t codes[32];
} q8_0;

/* Criterion gives each test a process of its own, and so its own copy of these. */
static q4_0 weights[ROWS][BLOCKS];
static uint8_t packed[sizeof weights + 128];
static float x[BATCH][K];
static q8_0 x_q8_0[BATCH][BLOCKS];
static float y[BATCH][ROWS], expected[BATCH][ROWS];
static uint8_t scratch[2 * sizeof x_q8_0];

static void draw_operands(void) {
    rng r = {1};
    random_bytes(&r, weights, sizeof weights);
    for (size_t row = 0; row < ROWS; row++) {
        float scales[BLOCKS];
        fill_typical_f32(&r, scales, BLOCKS);
        for (size_t block = 0; block < BLOCKS; block++)
            weights[row][block].scale = sb_narrow_f16(scales[block]);
    }
    for (size_t vector = 0; vector < BATCH; vector++) {
        fill_typical_f32(&r, x[vector], K);
        assert_status(sb_f32_to_q8_0(x[vector], x_q8_0[vector], K), SB_OK);
    }
    cr_assert_leq(sb_q4_0_packed_size(ROWS, K), sizeof packed);
    cr_assert_leq(sb_q4_0_matmul_scratch_size(BATCH, K), sizeof scratch);
    assert_status(sb_q4_0_pack(weights, packed, ROWS, K), SB_OK);
}

TestSuite(matmul, .init = draw_operands);

static sb_q4_0_product product_of(sb_type x_type, bool unpacked) {
    return (sb_q4_0_product){.weights = unpacked ? (void *)weights : packed,
                             .unpacked = unpacked,
                             .x_type = x_type,
                             .x = x_type == SB_TYPE_F32 ? (void *)x : x_q8_0,
                             .x_stride_bytes = x_type == SB_TYPE_F32 ? sizeof x[0] : sizeof x_q8_0[0],
                             .y = &y[0][0],
                             .y_stride_bytes = sizeof y[0],
                             .batch = BATCH,
                             .rows = ROWS,
                             .k = K,
                             .scratch = scratch};
}

/* The header's formula, from GGUF blocks, with none of the library's layouts. */
static void expect_the_formula(void) {
    for (size_t vector = 0; vector < BATCH; vector++) {
        for (size_t row = 0; row < ROWS; row++) {
            float total = 0;
            for (size_t block = 0; block < BLOCKS; block++) {
                const q4_0 *w = &weights[row][block];
                const q8_0 *a = &x_q8_0[vector][block];
                int sum = 0;
                for (size_t i = 0; i < SB_BLOCK_LENGTH; i++)
                    sum += ((w->codes[i % 16] >> (i / 16 * 4) & 15) - 8) * a->codes[i];
                total = fmaf((float)sum, sb_widen_f16(w->scale) * sb_widen_f16(a->scale), total);
            }
            expected[vector][row] = sb_canonical(total);
        }
    }
}

static void assert_expected(const char *host) {
    cr_assert(memcmp(y, expected, sizeof y) == 0, "on %s", host);
    poison(y, sizeof y);
}

/* Runs the product from packed weights and from GGUF blocks, on every host. */
static void assert_product(sb_type x_type, sb_status status) {
    assert_status(sb_q4_0_pack(weights, packed, ROWS, K), SB_OK);
    FOR_EACH_HOST (host) {
        for (int unpacked = 0; unpacked < 2; unpacked++) {
            const sb_q4_0_product p = product_of(x_type, unpacked);
            poison(scratch, sizeof scratch);
            assert_status(sb_q4_0_product_run(&p), status);
            assert_expected(host.name);
        }
    }
}

/* Gives every row one block and every vector one block, at `position` among blocks that add zero. */
static void assert_one_block(size_t position, q4_0 w, q8_0 a, uint32_t result) {
    memset(weights, 0, sizeof weights);
    memset(x_q8_0, 0, sizeof x_q8_0);
    for (size_t vector = 0; vector < BATCH; vector++) {
        x_q8_0[vector][position] = a;
        for (size_t row = 0; row < ROWS; row++) {
            weights[row][position] = w;
            expected[vector][row] = sb_float_of(result);
        }
    }
    assert_product(SB_TYPE_Q8_0, SB_OK);
}

static q4_0 uniform_q4_0(uint16_t scale, uint8_t nibble) {
    q4_0 block = {.scale = scale};
    memset(block.codes, nibble * 0x11, sizeof block.codes);
    return block;
}

static q8_0 uniform_q8_0(uint16_t scale, int8_t code) {
    q8_0 block = {.scale = scale};
    memset(block.codes, code, sizeof block.codes);
    return block;
}

Test(matmul, f32_and_q8_0_activations_give_the_formula) {
    expect_the_formula();
    assert_product(SB_TYPE_F32, SB_OK);
    assert_product(SB_TYPE_Q8_0, SB_OK);
}

Test(matmul, the_batch_size_changes_no_bit) {
    expect_the_formula();
    FOR_EACH_HOST (host) {
        for (size_t batch = 1; batch <= BATCH; batch++) {
            for (size_t first = 0; first < BATCH; first += batch)
                assert_status(sb_q4_0_matmul(packed, x[first], y[first], sb_min_size(batch, BATCH - first),
                                             ROWS, K, scratch),
                              SB_OK);
            assert_expected(host.name);
        }
        for (size_t vector = 0; vector < BATCH; vector++)
            assert_status(sb_q4_0_matvec(weights, x[vector], y[vector], ROWS, K, scratch), SB_OK);
        assert_expected(host.name);
    }
}

Test(matmul, a_split_at_any_row_changes_no_bit_and_writes_only_its_range) {
    expect_the_formula();
    poison(y, sizeof y);
    FOR_EACH_HOST (host) {
        for (size_t cut = 0; cut <= ROWS; cut++) {
            const sb_q4_0_product p = product_of(SB_TYPE_F32, cut % 3 == 0);
            poison(scratch, sizeof scratch);
            assert_status(sb_q4_0_product_prepare(&p, cut % BATCH, BATCH - cut % BATCH), SB_OK);
            assert_status(sb_q4_0_product_prepare(&p, 0, cut % BATCH), SB_OK);
            assert_status(sb_q4_0_product_multiply(&p, cut, ROWS - cut), SB_OK);
            for (size_t vector = 0; vector < BATCH; vector++)
                cr_assert(is_poisoned(y[vector], cut * sizeof(float)), "cut at %zu on %s", cut, host.name);
            assert_status(sb_q4_0_product_multiply(&p, 0, cut), SB_OK);
            assert_expected(host.name);
        }
    }
}

Test(matmul, each_step_ignores_the_operands_of_the_other) {
    expect_the_formula();
    sb_q4_0_product first = product_of(SB_TYPE_F32, false), second = first;
    first.weights = first.y = NULL;
    second.x = NULL;
    assert_status(sb_q4_0_product_prepare(&first, 0, BATCH), SB_OK);
    assert_status(sb_q4_0_product_multiply(&second, 0, ROWS), SB_OK);
    assert_expected(sb_active_tier());
}

Test(matmul, packed_weights_and_scratch_can_move_to_any_address) {
    static uint8_t moved_weights[sizeof packed + 64], moved_scratch[sizeof scratch + 64];
    expect_the_formula();
    sb_q4_0_product p = product_of(SB_TYPE_F32, false);
    assert_status(sb_q4_0_product_prepare(&p, 0, BATCH), SB_OK);
    for (size_t offset = 0; offset < 64; offset++) {
        p.weights = memcpy(moved_weights + offset, packed, sizeof packed);
        p.scratch = memcpy(moved_scratch + offset, scratch, sizeof scratch);
        assert_status(sb_q4_0_product_multiply(&p, 0, ROWS), SB_OK);
        assert_expected(sb_active_tier());
    }
}

/* Only the pages that are touched take memory. */
static void *reserve(size_t bytes) {
    void *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert_neq(memory, MAP_FAILED);
    return memory;
}

/* Whole groups of rows pack on their own, so the packed rows can stand as the last of a larger matrix. */
Test(matmul, offsets_beyond_32_bits_do_not_wrap) {
    const size_t rows_before = (size_t)1 << 26, y_stride = ((size_t)1 << 30) + 1;
    const size_t bytes_before = rows_before * sizeof weights[0];
    uint8_t *far_weights = reserve(bytes_before + sizeof packed);
    float *far_y = reserve(2 * y_stride * sizeof *far_y);
    expect_the_formula();
    FOR_EACH_HOST (host) {
        for (int unpacked = 0; unpacked < 2; unpacked++) {
            sb_q4_0_product p = product_of(SB_TYPE_F32, unpacked);
            memcpy(far_weights + bytes_before, p.weights, sizeof weights);
            p.weights = far_weights;
            p.rows += rows_before;
            p.y = far_y;
            p.y_stride_bytes = y_stride * sizeof *far_y;
            p.batch = 2;
            assert_status(sb_q4_0_product_prepare(&p, 0, p.batch), SB_OK);
            assert_status(sb_q4_0_product_multiply(&p, rows_before, ROWS), SB_OK);
            for (size_t vector = 0; vector < p.batch; vector++) {
                float *outputs = far_y + vector * y_stride + rows_before;
                cr_assert(memcmp(outputs, expected[vector], sizeof expected[0]) == 0, "on %s", host.name);
                poison(outputs, sizeof expected[0]);
            }
        }
    }
}

Test(matmul, extreme_codes_neither_saturate_nor_wrap) {
    static const struct {
        uint8_t nibble;
        int8_t code;
        float sum;
    } cases[] = {{0, -128, 32768}, {0, 127, -32512}, {15, -128, -28672}, {15, 127, 28448}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_one_block(i, uniform_q4_0(F16_ONE, cases[i].nibble), uniform_q8_0(F16_ONE, cases[i].code),
                         sb_bits_of(cases[i].sum));
}

/* A block whose dot product with weights of 1 is `sum`. */
static q8_0 q8_0_summing_to(uint16_t scale, int sum) {
    q8_0 block = uniform_q8_0(scale, (int8_t)(sum / SB_BLOCK_LENGTH));
    block.codes[0] += sum % SB_BLOCK_LENGTH;
    return block;
}

/* The total is 2^34, or 2^11 more, where floats are 2^11 apart. The last term is 2^10 + 2^-20 or 2^10 -
 * 2^-20, so a sum in f64 lands on a tie, and rounding that again goes the wrong way. */
Test(matmul, a_term_is_added_with_one_rounding) {
    static const struct {
        int steps, sum, w_scale, x_scale; /* the product of the last three is 2^30 + 1 or 2^30 - 1 */
    } cases[] = {{0, 1321, 1025, 793}, {1, 1057, 1023, 993}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const size_t c = i / 2;
        const float sign = i % 2 ? -1 : 1;
        const float w_scales[] = {0x1p12f, 0x1p11f, (float)cases[c].w_scale * 0x1p-10f};
        const float x_scales[] = {0x1p12f, 1, (float)cases[c].x_scale * 0x1p-10f};
        const int sums[] = {1024, cases[c].steps, cases[c].sum};
        memset(weights, 0, sizeof weights);
        for (size_t vector = 0; vector < BATCH; vector++) {
            for (size_t block = 0; block < COUNT_OF(sums); block++)
                x_q8_0[vector][block] = q8_0_summing_to(sb_narrow_f16(x_scales[block]), sums[block]);
            for (size_t row = 0; row < ROWS; row++) {
                for (size_t block = 0; block < COUNT_OF(sums); block++)
                    weights[row][block] = uniform_q4_0(sb_narrow_f16(sign * w_scales[block]), 9);
                expected[vector][row] = sign * (0x1p34f + 0x1p11f);
            }
        }
        assert_product(SB_TYPE_Q8_0, SB_OK);
    }
}

Test(matmul, subnormal_scales_are_kept) {
    assert_one_block(0, uniform_q4_0(0x0001, 9), uniform_q8_0(0x0001, 1), sb_bits_of(32 * 0x1p-48f));
}

Test(matmul, an_infinite_scale_times_zero_is_the_one_nan) {
    for (size_t position = 0; position < BLOCKS; position++)
        assert_one_block(position, uniform_q4_0(SB_F16_INFINITY, 8), uniform_q8_0(F16_ONE, 1), SB_F32_NAN);
    assert_one_block(0, uniform_q4_0(0xFD55, 9), uniform_q8_0(F16_ONE, 1), SB_F32_NAN);
    assert_one_block(0, uniform_q4_0(F16_ONE, 9), uniform_q8_0(0xFD55, 1), SB_F32_NAN);
    assert_one_block(0, uniform_q4_0(SB_F16_INFINITY, 9), uniform_q8_0(F16_ONE, 1), SB_F32_INFINITY);
}

Test(matmul, a_sum_of_negative_zeros_is_positive_zero) {
    for (size_t row = 0; row < ROWS; row++)
        for (size_t block = 0; block < BLOCKS; block++)
            weights[row][block] = uniform_q4_0(F16_MINUS_ONE, 8);
    memset(expected, 0, sizeof expected);
    assert_product(SB_TYPE_F32, SB_OK);
}

Test(matmul, an_activation_that_is_not_finite_makes_its_own_outputs_nan) {
    static const uint32_t values[] = {SB_F32_NAN, 0xFF800001, SB_F32_INFINITY};
    expect_the_formula();
    for (size_t vector = 0; vector < BATCH; vector += 2) {
        x[vector][vector * 9] = sb_float_of(values[vector % COUNT_OF(values)]);
        for (size_t row = 0; row < ROWS; row++)
            expected[vector][row] = sb_float_of(SB_F32_NAN);
    }
    assert_product(SB_TYPE_F32, SB_NOT_FINITE);
}

Test(matmul, bad_data_has_the_status_of_the_quantiser) {
    x[3][40] = 1e30f;
    assert_status(sb_f32_to_q8_0(x[3], x_q8_0[3], K), SB_SCALE_OVERFLOW);
    expect_the_formula();
    assert_product(SB_TYPE_F32, SB_SCALE_OVERFLOW);
    for (size_t vector = 2; vector <= 4; vector += 2) {
        x[vector][0] = NAN;
        assert_status(sb_q4_0_matmul(packed, x[0], y[0], BATCH, ROWS, K, scratch), SB_NOT_FINITE);
        x[vector][0] = 0;
    }
}

Test(matmul, unpacking_gives_back_every_byte) {
    static q4_0 unpacked[ROWS][BLOCKS];
    random_bytes(&(rng){2}, weights, sizeof weights);
    FOR_EACH_HOST (host) {
        poison(packed, sizeof packed);
        assert_status(sb_q4_0_pack(weights, packed, ROWS, K), SB_OK);
        assert_status(sb_q4_0_unpack(packed, unpacked, ROWS, K), SB_OK);
        cr_assert(memcmp(unpacked, weights, sizeof weights) == 0, "on %s", host.name);
    }
}

Test(matmul, packing_adds_at_most_128_bytes) {
    cr_assert_eq(sb_q4_0_packed_size(4096, 4096), 4096 * 128 * 18);
    cr_assert_leq(sb_q4_0_packed_size(50257, 768), 50257 * 24 * 18 + 128);
    cr_assert_leq(sb_q4_0_packed_size(1, 32), 18 + 128);
}

Test(matmul, size_queries_do_not_wrap) {
    size_t (*const queries[])(size_t, size_t) = {sb_q4_0_packed_size, sb_q4_0_matmul_scratch_size};
    const size_t huge_k = SIZE_MAX - 31;
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        cr_assert_eq(queries[i](SIZE_MAX, 32), SIZE_MAX);
        cr_assert_eq(queries[i](SIZE_MAX / 18 + 1, 32), SIZE_MAX);
        cr_assert_eq(queries[i](64, huge_k), SIZE_MAX);
        cr_assert_eq(queries[i](1, 33), SIZE_MAX);
        cr_assert_eq(queries[i](0, huge_k), 0);
        cr_assert_eq(queries[i](SIZE_MAX, 0), 0);
    }
}

Test(matmul, empty_products_succeed_and_an_empty_sum_is_zero) {
    assert_status(sb_q4_0_pack(NULL, NULL, 0, K), SB_OK);
    assert_status(sb_q4_0_unpack(NULL, NULL, ROWS, 0), SB_OK);
    assert_status(sb_q4_0_matmul(packed, NULL, NULL, 0, ROWS, K, NULL), SB_OK);
    assert_status(sb_q4_0_matmul(NULL, x[0], NULL, BATCH, 0, K, scratch), SB_OK);
    poison(y, sizeof y);
    memset(expected, 0, sizeof expected);
    assert_status(sb_q4_0_matmul(NULL, NULL, y[0], BATCH, ROWS, 0, NULL), SB_OK);
    assert_expected(sb_active_tier());
}

#define assert_refused(change, status)                                                                       \
    do {                                                                                                     \
        sb_q4_0_product p = product_of(SB_TYPE_F32, false);                                                  \
        change;                                                                                              \
        assert_status(sb_q4_0_product_run(&p), status);                                                      \
    } while (0)

Test(matmul, a_refusal_writes_nothing) {
    poison(y, sizeof y);
    poison(scratch, sizeof scratch);
    poison(packed, sizeof packed);
    assert_refused(p.k = K - 1, SB_PARTIAL_BLOCK);
    assert_refused(p.weights = NULL, SB_NULL_POINTER);
    assert_refused(p.x = NULL, SB_NULL_POINTER);
    assert_refused(p.y = NULL, SB_NULL_POINTER);
    assert_refused(p.scratch = NULL, SB_NULL_POINTER);
    assert_refused(p.x_type = SB_TYPE_F16, SB_BAD_TYPE);
    assert_refused(p.x_stride_bytes -= 4, SB_BAD_STRIDE);
    assert_refused(p.x_stride_bytes += 2, SB_BAD_STRIDE);
    assert_refused(p.y_stride_bytes -= 4, SB_BAD_STRIDE);
    assert_refused((p = product_of(SB_TYPE_Q8_0, true), p.x_stride_bytes--), SB_BAD_STRIDE);
    assert_refused(p.y_stride_bytes = SIZE_MAX - 3, SB_SIZE_OVERFLOW);
    assert_refused(p.batch = SIZE_MAX / 8, SB_SIZE_OVERFLOW);
    assert_refused(p.rows = SIZE_MAX / 8, SB_SIZE_OVERFLOW);

    const sb_q4_0_product p = product_of(SB_TYPE_F32, false);
    assert_status(sb_q4_0_product_run(NULL), SB_NULL_POINTER);
    assert_status(sb_q4_0_product_prepare(NULL, 0, 0), SB_NULL_POINTER);
    assert_status(sb_q4_0_product_multiply(NULL, 0, 0), SB_NULL_POINTER);
    assert_status(sb_q4_0_product_prepare(&p, 1, BATCH), SB_BAD_RANGE);
    assert_status(sb_q4_0_product_multiply(&p, ROWS + 1, 0), SB_BAD_RANGE);
    assert_status(sb_q4_0_product_multiply(&p, 2, SIZE_MAX), SB_BAD_RANGE);
    assert_status(sb_q4_0_matvec(weights, x[0], y[0], ROWS, 48, scratch), SB_PARTIAL_BLOCK);
    assert_status(sb_q4_0_pack(weights, packed, ROWS, 48), SB_PARTIAL_BLOCK);
    assert_status(sb_q4_0_pack(NULL, packed, ROWS, K), SB_NULL_POINTER);
    assert_status(sb_q4_0_pack(weights, packed, SIZE_MAX, K), SB_SIZE_OVERFLOW);
    assert_status(sb_q4_0_unpack(NULL, y, 1, K), SB_NULL_POINTER);
    cr_assert(is_poisoned(y, sizeof y));
    cr_assert(is_poisoned(scratch, sizeof scratch));
    cr_assert(is_poisoned(packed, sizeof packed));
}
