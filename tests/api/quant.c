#include "tests/api/support.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Enough blocks for one to visit every place in two whole groups of the widest variant, and in a tail. */
enum { BLOCKS = 2 * 16 + 7, VALUES = BLOCKS * SB_BLOCK_LENGTH, MAX_BYTES = BLOCKS * SB_Q8_0_BLOCK_BYTES };

typedef struct {
    sb_status (*quantise)(const float *, void *, size_t);
    size_t block_bytes;
    uint8_t zero_codes;
    uint16_t zero_scale;
} format;

static const format q4_0 = {sb_f32_to_q4_0, SB_Q4_0_BLOCK_BYTES, 0x88, 0x8000};
static const format q8_0 = {sb_f32_to_q8_0, SB_Q8_0_BLOCK_BYTES, 0x00, 0x0000};

/* A block that is +0 but for a run of `count` values, and what it must become. */
typedef struct {
    size_t count;
    float values[4];
    uint16_t scale;
    int codes[4];
    sb_status status;
} example;

static void put_code(format f, uint8_t *block, size_t at, int code) {
    if (f.block_bytes == SB_Q8_0_BLOCK_BYTES) {
        block[2 + at] = (uint8_t)code;
    } else {
        const int shift = at < 16 ? 0 : 4;
        block[2 + at % 16] = (uint8_t)((block[2 + at % 16] & ~(15 << shift)) | code << shift);
    }
}

/* The run starts at value `at` of block `target`, among `n_blocks` blocks of zeros. */
static bool quantises_at(format f, const example *e, size_t n_blocks, size_t target, size_t at) {
    float src[VALUES] = {0};
    uint8_t dst[MAX_BYTES], expected[MAX_BYTES];
    memcpy(src + target * SB_BLOCK_LENGTH + at, e->values, e->count * sizeof *src);
    memset(expected, f.zero_codes, sizeof expected);
    for (size_t b = 0; b < n_blocks; b++)
        memcpy(expected + b * f.block_bytes, b == target ? &e->scale : &f.zero_scale, sizeof e->scale);
    for (size_t i = 0; i < e->count; i++)
        put_code(f, expected + target * f.block_bytes, at + i, e->codes[i]);
    poison(dst, sizeof dst);
    return f.quantise(src, dst, n_blocks * SB_BLOCK_LENGTH) == e->status &&
           memcmp(dst, expected, n_blocks * f.block_bytes) == 0;
}

static void assert_quantises(format f, const example *examples, size_t count) {
    FOR_EACH_HOST (host)
        for (const example *e = examples; e < examples + count; e++)
            for (size_t target = 0; target < BLOCKS; target++)
                for (size_t at = 0; at + e->count <= SB_BLOCK_LENGTH; at++)
                    if (!quantises_at(f, e, target + 1, target, at) ||
                        !quantises_at(f, e, BLOCKS, target, at))
                        cr_assert_fail("example %td at block %zu, value %zu, on %s", e - examples, target, at,
                                       host.name);
}

Test(quant, q4_0_rounds_the_product_before_it_adds) {
    assert_quantises(q4_0, &(example){2, {3, 1.6875f}, 0xB600, {0, 4}, SB_OK}, 1);
}

Test(quant, q4_0_takes_the_first_extreme) {
    static const example examples[] = {
        {2, {1, -1}, 0xB000, {0, 15}, SB_OK},
        {2, {-1, 1}, 0x3000, {0, 15}, SB_OK},
        {3, {1, -1, 1}, 0xB000, {0, 15, 0}, SB_OK},
    };
    assert_quantises(q4_0, examples, COUNT_OF(examples));
}

Test(quant, q4_0_of_zeros_has_the_scale_minus_zero) {
    assert_quantises(q4_0, &(example){2, {-0.0f, 0}, 0x8000, {8, 8}, SB_OK}, 1);
}

Test(quant, q8_0_rounds_ties_away_from_zero) {
    static const example examples[] = {
        {4, {127, 0.5f, 2.5f, -0.5f}, 0x3C00, {127, 1, 3, -1}, SB_OK},
        {3, {-127, 0x1.FFFFFEp-2f, -126.5f}, 0x3C00, {-127, 0, -127}, SB_OK},
        {2, {11, 5.5f}, 0x2D8B, {127, 63}, SB_OK},
    };
    assert_quantises(q8_0, examples, COUNT_OF(examples));
}

Test(quant, a_scale_too_small_to_invert_gives_the_codes_of_zero) {
    static const example q4_0_examples[] = {
        {1, {0x1p-125f}, 0x8000, {8}, SB_OK},
        {1, {0x1.000008p-125f}, 0x8000, {0}, SB_OK},
        {1, {-0x1p-149f}, 0x0000, {8}, SB_OK},
    };
    static const example q8_0_examples[] = {
        {1, {127 * 0x1p-128f}, 0x0000, {0}, SB_OK},
        {1, {-0x1p-121f}, 0x0000, {-127}, SB_OK},
    };
    assert_quantises(q4_0, q4_0_examples, COUNT_OF(q4_0_examples));
    assert_quantises(q8_0, q8_0_examples, COUNT_OF(q8_0_examples));
}

Test(quant, a_nan_or_an_infinity_spoils_its_block_only) {
    static const example q4_0_examples[] = {
        {3, {1, -NAN, 2}, 0x7E00, {8, 8, 8}, SB_NOT_FINITE},
        {2, {1, INFINITY}, 0x7E00, {8, 8}, SB_NOT_FINITE},
    };
    static const example q8_0_examples[] = {
        {3, {1, NAN, 2}, 0x7E00, {0, 0, 0}, SB_NOT_FINITE},
        {2, {-INFINITY, 1}, 0x7E00, {0, 0}, SB_NOT_FINITE},
    };
    assert_quantises(q4_0, q4_0_examples, COUNT_OF(q4_0_examples));
    assert_quantises(q8_0, q8_0_examples, COUNT_OF(q8_0_examples));
}

Test(quant, a_scale_that_overflows_f16_is_reported) {
    static const example q4_0_examples[] = {
        {1, {8 * 65519.0f}, 0xFBFF, {0}, SB_OK},
        {2, {8 * 65520.0f, 65520}, 0xFC00, {0, 7}, SB_SCALE_OVERFLOW},
    };
    static const example q8_0_examples[] = {
        {1, {127 * 65519.0f}, 0x7BFF, {127}, SB_OK},
        {2, {-127 * 65520.0f, 65520}, 0x7C00, {-127, 1}, SB_SCALE_OVERFLOW},
    };
    assert_quantises(q4_0, q4_0_examples, COUNT_OF(q4_0_examples));
    assert_quantises(q8_0, q8_0_examples, COUNT_OF(q8_0_examples));
}

Test(quant, a_nan_outranks_an_overflow_in_either_order) {
    FOR_EACH_HOST (host) {
        for (size_t other = 1; other < BLOCKS; other++) {
            for (size_t nan_first = 0; nan_first < 2; nan_first++) {
                float src[VALUES] = {nan_first ? NAN : 1e30f};
                uint8_t dst[MAX_BYTES];
                src[other * SB_BLOCK_LENGTH] = nan_first ? 1e30f : NAN;
                assert_status(sb_f32_to_q4_0(src, dst, VALUES), SB_NOT_FINITE);
                assert_status(sb_f32_to_q8_0(src, dst, VALUES), SB_NOT_FINITE);
            }
        }
    }
}

Test(quant, q8_0_to_f32_keeps_signed_zeros_and_has_one_nan) {
    static const struct {
        uint16_t scale;
        int8_t code;
        uint32_t value;
    } examples[] = {{0x3C00, -128, 0xC3000000}, {0xBC00, 0, 0x80000000},  {0x0001, 1, 0x33800000},
                    {0x7C00, 0, SB_F32_NAN},    {0x7C00, -1, 0xFF800000}, {0xFD01, 1, SB_F32_NAN}};
    FOR_EACH_HOST (host) {
        for (size_t e = 0; e < COUNT_OF(examples); e++) {
            uint8_t src[MAX_BYTES];
            float dst[VALUES];
            uint32_t expected[VALUES];
            memset(src, examples[e].code, sizeof src);
            for (size_t b = 0; b < BLOCKS; b++)
                memcpy(src + b * SB_Q8_0_BLOCK_BYTES, &examples[e].scale, sizeof examples[e].scale);
            for (size_t i = 0; i < VALUES; i++)
                expected[i] = examples[e].value;
            assert_status(sb_q8_0_to_f32(src, dst, VALUES), SB_OK);
            cr_assert_arr_eq(dst, expected, sizeof dst, "example %zu on %s", e, host.name);
        }
    }
}

Test(quant, a_refused_call_writes_nothing) {
    const size_t too_many = SIZE_MAX / 2 + 1;
    float values[2 * SB_BLOCK_LENGTH];
    uint8_t blocks[2 * SB_Q8_0_BLOCK_BYTES];
    poison(values, sizeof values);
    poison(blocks, sizeof blocks);
    const format formats[] = {q4_0, q8_0};
    for (const format *f = formats; f < formats + COUNT_OF(formats); f++) {
        assert_status(f->quantise(values, blocks, 33), SB_PARTIAL_BLOCK);
        assert_status(f->quantise(NULL, blocks, 32), SB_NULL_POINTER);
        assert_status(f->quantise(values, NULL, 32), SB_NULL_POINTER);
        assert_status(f->quantise(values, blocks, too_many), SB_SIZE_OVERFLOW);
        assert_status(f->quantise(NULL, NULL, 0), SB_OK);
    }
    assert_status(sb_q8_0_to_f32(blocks, values, 33), SB_PARTIAL_BLOCK);
    assert_status(sb_q8_0_to_f32(NULL, values, 32), SB_NULL_POINTER);
    assert_status(sb_q8_0_to_f32(blocks, NULL, 32), SB_NULL_POINTER);
    assert_status(sb_q8_0_to_f32(blocks, values, too_many), SB_SIZE_OVERFLOW);
    assert_status(sb_q8_0_to_f32(NULL, NULL, 0), SB_OK);
    cr_assert(is_poisoned(values, sizeof values) && is_poisoned(blocks, sizeof blocks));
}

Test(quant, the_q8_0_size_does_not_wrap) {
    cr_assert_eq(sb_q8_0_size(0), 0);
    cr_assert_eq(sb_q8_0_size(64), 68);
    cr_assert_eq(sb_q8_0_size(33), SIZE_MAX);
    cr_assert_eq(sb_q8_0_size(SIZE_MAX - 31), SIZE_MAX);
}

/* Zeros in which all but the last bytes are one piece of memory, mapped again and again. */
static uint8_t *map_huge(size_t bytes) {
    enum { PIECE = 4 << 20, OWN = 4096 };
    uint8_t *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    const int piece = memfd_create("piece", 0);
    cr_assert(memory != MAP_FAILED && piece >= 0 && ftruncate(piece, PIECE) == 0);
    for (size_t at = 0; at + PIECE + OWN <= bytes; at += PIECE)
        if (mmap(memory + at, PIECE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE, piece,
                 0) == MAP_FAILED)
            cr_assert_fail("cannot map byte %zu", at);
    close(piece);
    return memory;
}

Test(quant, counts_above_2_to_the_31_reach_the_last_element) {
    const char *full = getenv("SAMEBITS_FULL");
    if (!full || strcmp(full, "1") != 0)
        cr_skip_test("only under scripts/test --full");
    const size_t n = ((size_t)1 << 31) + 3 * SB_BLOCK_LENGTH;
    float *values = (float *)map_huge(n * sizeof *values);
    uint8_t *blocks = map_huge(sb_q8_0_size(n));
    const size_t q4_0_bytes = n / SB_BLOCK_LENGTH * SB_Q4_0_BLOCK_BYTES;
    uint8_t *nibbles = map_huge(q4_0_bytes);

    values[n - 1] = 127;
    assert_status(sb_f32_to_q4_0(values, nibbles, n), SB_OK);
    cr_assert_eq(nibbles[q4_0_bytes - 1], 0x08);
    assert_status(sb_f32_to_q8_0(values, blocks, n), SB_OK);
    cr_assert_eq(blocks[sb_q8_0_size(n) - 1], 127);
    values[n - 1] = 0;
    assert_status(sb_q8_0_to_f32(blocks, values, n), SB_OK);
    cr_assert_eq(values[n - 1], 127);
}
