/* More than 2^31 elements through each flat function, on the best tier. It is slow, so it runs only
 * with `scripts/test --full`.
 *
 * The buffers need little memory: one piece is mapped over and over, and only their ends have pages of their
 * own. A count or an index that wraps leaves the end unwritten or takes it from the wrong input. */
#include "tests/api/support.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define COUNT (((size_t)1 << 31) + 4096 + SB_BLOCK_LENGTH)
#define PIECE_BYTES ((size_t)8 << 20)
#define REGION_BYTES (((size_t)16 << 30) + 2 * PIECE_BYTES)
enum { TAIL = 8192 };

/* Returns the end of the region. */
static uint8_t *map_region(void) {
    const int piece = memfd_create("piece", 0);
    uint8_t *region =
        mmap(NULL, REGION_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert(piece >= 0 && ftruncate(piece, PIECE_BYTES) == 0 && region != MAP_FAILED);
    for (size_t at = 0; at < REGION_BYTES - PIECE_BYTES; at += PIECE_BYTES)
        if (mmap(region + at, PIECE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, piece, 0) ==
            MAP_FAILED)
            cr_assert_fail("cannot map a piece");
    close(piece);
    return region + REGION_BYTES;
}

static const sb_rescale rescale = {1518500250, 3, 54, SB_ROUND_HALF_EVEN};
static const sb_affine affine = {0x1p-8f, 3};
static uint8_t table[SB_TABLE_BYTES];
static uint8_t *spare_end;

/* X(name, bytes of input and of output for 32 elements, the call on src, dst and n) */
#define FLAT_FUNCTIONS(X)                                                                                    \
    X(f16_to_f32, 64, 128, sb_f16_to_f32(src, dst, n))                                                       \
    X(f32_to_f16, 128, 64, sb_f32_to_f16(src, dst, n))                                                       \
    X(bf16_to_f32, 64, 128, sb_bf16_to_f32(src, dst, n))                                                     \
    X(f32_to_bf16, 128, 64, sb_f32_to_bf16(src, dst, n))                                                     \
    X(f32_fill, 0, 128, sb_f32_fill(src ? 1 : 0, dst, n))                                                    \
    X(f32_add, 128, 128, sb_f32_add(src, src, dst, n))                                                       \
    X(q4_0_to_f32, 18, 128, sb_q4_0_to_f32(src, dst, n))                                                     \
    X(q4_0_to_f16, 18, 64, sb_q4_0_to_f16(src, dst, n))                                                      \
    X(q8_0_to_f32, 34, 128, sb_q8_0_to_f32(src, dst, n))                                                     \
    X(f32_to_q4_0, 128, 18, sb_f32_to_q4_0(src, dst, n))                                                     \
    X(f32_to_q8_0, 128, 34, sb_f32_to_q8_0(src, dst, n))                                                     \
    X(requant_i8, 128, 32, sb_requant_i8(src, dst, n, rescale))                                              \
    X(requant_i32, 128, 128, sb_requant_i32(src, dst, n, rescale))                                           \
    X(requant_float, 128, 64, sb_requant_float(src, dst, n, (sb_affine){0x1p-16f, 0}, SB_INT16, NULL))       \
    X(quantize_linear, 128, 32, sb_quantize_linear_i8(src, dst, n, affine))                                  \
    X(dequantize_linear, 32, 128, sb_dequantize_linear_u8(src, dst, n, affine))                              \
    X(apply_table, 32, 32, sb_apply_table(src, dst, n, table))                                               \
    X(limb_mulsum_f16, 64, 8, sb_limb_mulsum_f16(src, src, dst, n / SB_LIMB_TERMS))                          \
    X(limb_mulsum_i32, 128, 16, sb_limb_mulsum_i32(src, src, dst, n / SB_LIMB_TERMS))                        \
    X(fx, 128, 256, sb_fx(src, src, (int64_t *)spare_end - n, dst, n))

#define DEFINE(name, in, out, call)                                                                          \
    static void name(const void *src, void *dst, size_t n) {                                                 \
        call;                                                                                                \
    }
FLAT_FUNCTIONS(DEFINE)

static const struct {
    const char *name;
    size_t in, out;
    void (*call)(const void *src, void *dst, size_t n);
} functions[] = {
#define ENTRY(name, in, out, call) {#name, in, out, name},
    FLAT_FUNCTIONS(ENTRY)};

Test(huge, flat_functions_are_right_to_the_last_element) {
    const char *full = getenv("SAMEBITS_FULL");
    if (!full || strcmp(full, "1") != 0)
        cr_skip_test("only with scripts/test --full");
    uint8_t *const src_end = map_region();
    uint8_t *const dst_end = map_region();
    spare_end = map_region();
    fill_typical_f32(&(rng){1}, (float *)src_end - TAIL, TAIL);
    random_bytes(&(rng){2}, table, sizeof table);

    for (size_t f = 0; f < COUNT_OF(functions); f++) {
        static int64_t expected[TAIL];
        const size_t in = functions[f].in;
        const size_t out = functions[f].out;
        const size_t tail_bytes = TAIL / 32 * out;
        functions[f].call(src_end - TAIL / 32 * in, expected, TAIL);
        poison(dst_end - tail_bytes, tail_bytes);
        functions[f].call(src_end - COUNT / 32 * in, dst_end - COUNT / 32 * out, COUNT);
        cr_assert_arr_eq(dst_end - tail_bytes, expected, tail_bytes, "%s", functions[f].name);
    }
}
