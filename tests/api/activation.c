#include "tests/api/support.h"

#include <float.h>
#include <math.h>

static void require_sleef(void) {
    if (!SB_HAVE_SLEEF)
        cr_skip_test("built without SLEEF");
}

/* The textbook forms, on libm. */
static long double textbook(sb_activation activation, long double x) {
    switch (activation) {
    case SB_ACTIVATION_SIGMOID:
        return 1 / (1 + expl(-x));
    case SB_ACTIVATION_TANH:
        return tanhl(x);
    case SB_ACTIVATION_GELU:
        return x / 2 * (1 + erfl(x / sqrtl(2)));
    case SB_ACTIVATION_GELU_TANH:
        return x / 2 * (1 + tanhl(sqrtl(2 / acosl(-1)) * (x + 0.044715L * x * x * x)));
    case SB_ACTIVATION_SILU:
        return x / (1 + expl(-x));
    default:
        return expl(x);
    }
}

Test(activation, each_entry_is_the_rounded_function) {
    require_sleef();
    static const float input_scales[] = {0, 0x1p-149f, 0.0123f, 0.047f, 0.31f, 1e6f, FLT_MAX};
    for (sb_activation activation = 0; activation <= SB_ACTIVATION_EXP; activation++) {
        for (size_t k = 0; k < 2 * COUNT_OF(input_scales); k++) {
            const sb_int_type type = k % 2 ? SB_UINT8 : SB_INT8;
            const sb_bounds range = sb_int_range(type);
            const sb_affine input = {input_scales[k / 2], range.min + 120},
                            output = {0.0071f, range.min + 99};
            uint8_t table[SB_TABLE_BYTES];
            assert_status(sb_activation_table(activation, type, input, output, table), SB_OK);
            for (int32_t q = range.min; q <= range.max; q++) {
                const long double y = textbook(activation, (long double)(q - input.zero_point) * input.scale);
                const long double code =
                    fminl(fmaxl(rintl(y / output.scale) + output.zero_point, range.min), range.max);
                if (table[(uint8_t)q] != (uint8_t)(int)code)
                    cr_assert_fail("activation %d, scale %a, q = %d", activation, input.scale, q);
            }
        }
    }
}

Test(activation, a_tie_goes_to_even_in_every_mode) {
    require_sleef();
    FOR_EACH_HOST (host) {
        uint8_t table[SB_TABLE_BYTES];
        assert_status(
            sb_activation_table(SB_ACTIVATION_SIGMOID, SB_INT8, (sb_affine){1, 0}, (sb_affine){1, 7}, table),
            SB_OK);
        cr_assert(table[255] == 7 && table[0] == 7 && table[1] == 8, "on %s", host.name);
    }
}

Test(activation, refusals_name_the_cause_and_write_nothing) {
    const sb_affine one = {1, 0};
    const sb_activation f = SB_ACTIVATION_TANH;
    uint8_t table[SB_TABLE_BYTES];
    poison(table, sizeof table);
    assert_status(sb_activation_table(6, SB_INT8, one, one, table), SB_BAD_ACTIVATION);
    assert_status(sb_activation_table(f, SB_INT16, one, one, table), SB_BAD_TYPE);
    assert_status(sb_activation_table(f, SB_INT8, (sb_affine){NAN, 0}, one, table), SB_BAD_SCALE);
    assert_status(sb_activation_table(f, SB_INT8, one, (sb_affine){0, 0}, table), SB_BAD_SCALE);
    assert_status(sb_activation_table(f, SB_UINT8, one, (sb_affine){1, -1}, table), SB_BAD_ZERO_POINT);
    assert_status(sb_activation_table(f, SB_INT8, one, one, NULL), SB_NULL_POINTER);
    if (!SB_HAVE_SLEEF)
        assert_status(sb_activation_table(f, SB_INT8, one, one, table), SB_UNSUPPORTED);
    cr_assert(is_poisoned(table, sizeof table));
}
