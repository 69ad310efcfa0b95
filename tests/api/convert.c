#include "tests/api/support.h"

#include <math.h>

typedef struct {
    uint32_t wide;
    uint16_t narrow;
} pair;

/* An array of one value tries it at every position. */
static void assert_narrows(void (*narrow)(const float *, uint16_t *, size_t), const pair *pairs,
                           size_t count) {
    FOR_EACH_HOST (host) {
        for (const pair *p = pairs; p < pairs + count; p++) {
            float src[EVERY_POSITION];
            uint16_t dst[EVERY_POSITION], expected[EVERY_POSITION];
            for (size_t i = 0; i < EVERY_POSITION; i++) {
                src[i] = sb_float_of(p->wide);
                expected[i] = p->narrow;
            }
            narrow(src, dst, EVERY_POSITION);
            cr_assert_arr_eq(dst, expected, sizeof dst, "%08X on %s", p->wide, host.name);
        }
    }
}

static void assert_widens(void (*widen)(const uint16_t *, float *, size_t), const pair *pairs, size_t count) {
    FOR_EACH_HOST (host) {
        for (const pair *p = pairs; p < pairs + count; p++) {
            uint16_t src[EVERY_POSITION];
            float dst[EVERY_POSITION];
            uint32_t expected[EVERY_POSITION];
            for (size_t i = 0; i < EVERY_POSITION; i++) {
                src[i] = p->narrow;
                expected[i] = p->wide;
            }
            widen(src, dst, EVERY_POSITION);
            cr_assert_arr_eq(dst, expected, sizeof dst, "%04X on %s", p->narrow, host.name);
        }
    }
}

Test(convert, f16_keeps_subnormals_carries_and_nans) {
    static const pair pairs[] = {
        {0x33000000, 0x0000}, {0x33000001, 0x0001}, {0x33800000, 0x0001}, {0x33C00000, 0x0002},
        {0x387FDFFF, 0x03FF}, {0x387FE000, 0x0400}, {0x3FFFFFFF, 0x4000}, {0x477FEFFF, 0x7BFF},
        {0x477FF000, 0x7C00}, {0x45000000, 0x6800}, {0xC5000000, 0xE800}, {0x7F800001, 0x7E00},
        {0xFFAAA000, 0xFF55}, {0x80000001, 0x8000},
    };
    assert_narrows(sb_f32_to_f16, pairs, COUNT_OF(pairs));
}

Test(convert, bf16_rounds_and_does_not_flush) {
    static const pair pairs[] = {{0x3F808001, 0x3F81}, {0x3F818000, 0x3F82}, {0x3F808000, 0x3F80},
                                 {0x7FFFFFFF, 0x7FFF}, {0x00400000, 0x0040}, {0x7F800001, 0x7FC0},
                                 {0xFF7F8000, 0xFF80}};
    assert_narrows(sb_f32_to_bf16, pairs, COUNT_OF(pairs));
}

Test(convert, widening_quiets_an_f16_nan_but_not_a_bf16_one) {
    static const pair f16[] = {
        {0x7FC02000, 0x7C01}, {0x33800000, 0x0001}, {0x80000000, 0x8000}, {0xFF800000, 0xFC00}};
    static const pair bf16[] = {{0x7F810000, 0x7F81}, {0x80010000, 0x8001}};
    assert_widens(sb_f16_to_f32, f16, COUNT_OF(f16));
    assert_widens(sb_bf16_to_f32, bf16, COUNT_OF(bf16));
}

/* The reference against the definition: each finite half's value, and both sides of each rounding boundary.
 */
Test(convert, the_f16_reference_meets_ieee_754) {
    for (uint16_t half = 0; half < SB_F16_INFINITY; half++) {
        const int exponent = half >> 10;
        const float unit = ldexpf(1, (exponent ? exponent : 1) - 25);
        const float value = (float)((half & 0x3FF) + (exponent ? 0x400 : 0)) * unit;
        const float tie = value + unit / 2;
        if (sb_widen_f16(half) != value || sb_narrow_f16(value) != half ||
            sb_narrow_f16(nextafterf(tie, 0)) != half || sb_narrow_f16(tie) != half + (half & 1) ||
            sb_narrow_f16(nextafterf(tie, INFINITY)) != half + 1)
            cr_assert_fail("%04X", half);
    }
}

Test(convert, strided_rows_leave_the_gaps_alone) {
    const uint16_t src[] = {0x3C00, 0x4000, 0xFFFF, 0x4200, 0x4400};
    float dst[] = {9, 9, 9, 9, 9, 9};
    assert_status(sb_f16_to_f32_2d(src, 6, dst, 16, 2, 2), SB_OK);
    cr_assert_arr_eq(dst, ((float[]){1, 2, 9, 9, 3, 4}), sizeof dst);
}

Test(convert, nothing_to_do_succeeds) {
    sb_f16_to_f32(NULL, NULL, 0);
    assert_status(sb_f32_to_f16_2d(NULL, 0, NULL, 0, 0, 8), SB_OK);
    assert_status(sb_f32_to_bf16_2d(NULL, 0, NULL, 0, SIZE_MAX, 0), SB_OK);
}

Test(convert, refusals_leave_the_output_alone) {
    const uint16_t src[16] = {0};
    float dst[16];
    poison(dst, sizeof dst);
    assert_status(sb_f16_to_f32_2d(src, 6, dst, 16, 2, 4), SB_BAD_STRIDE);
    assert_status(sb_f16_to_f32_2d(src, 8, dst, 12, 2, 4), SB_BAD_STRIDE);
    assert_status(sb_bf16_to_f32_2d(src, 9, dst, 16, 2, 4), SB_BAD_STRIDE);
    assert_status(sb_f16_to_f32_2d(src, 8, dst, 16, SIZE_MAX / 8, 4), SB_SIZE_OVERFLOW);
    assert_status(sb_f16_to_f32_2d(src, 8, dst, 16, 1, SIZE_MAX / 2 + 2), SB_SIZE_OVERFLOW);
    assert_status(sb_f16_to_f32_2d(src, (size_t)-8, dst, 16, 2, 4), SB_SIZE_OVERFLOW);
    assert_status(sb_f16_to_f32_2d(NULL, 8, dst, 16, 2, 4), SB_NULL_POINTER);
    cr_assert(is_poisoned(dst, sizeof dst));
}

/* Arrays beyond L1 and beyond L2 have loops of their own, some of which depend on the alignment. */
Test(convert, long_arrays_convert_at_any_alignment) {
    enum { LONGEST = (256 << 10) + 5, MARGIN = 16 };
    static const size_t lengths[] = {(32 << 10) + 5, LONGEST},
                        offsets[][2] = {{0, 0}, {8, 4}, {1, 0}, {0, 7}};
    static _Alignas(64) uint16_t halves[LONGEST + MARGIN], back[LONGEST + MARGIN];
    static _Alignas(64) float floats[LONGEST + MARGIN];
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        halves[i] = (uint16_t)(i % SB_F16_INFINITY);
    FOR_EACH_HOST (host) {
        for (size_t k = 0; k < COUNT_OF(lengths) * COUNT_OF(offsets); k++) {
            const size_t n = lengths[k % COUNT_OF(lengths)], *offset = offsets[k / COUNT_OF(lengths)];
            const uint16_t *src = halves + offset[0];
            float *wide = floats + offset[1];
            poison(floats, sizeof floats);
            poison(back, sizeof back);
            sb_f16_to_f32(src, wide, n);
            sb_f32_to_f16(wide, back, n);
            cr_assert(memcmp(back, src, n * sizeof *src) == 0, "case %zu on %s", k, host.name);
            cr_assert(is_poisoned(floats, offset[1] * sizeof *floats) &&
                          is_poisoned(wide + n, 8 * sizeof *wide) && is_poisoned(back + n, 8 * sizeof *back),
                      "case %zu on %s", k, host.name);
        }
    }
}
