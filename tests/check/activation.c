#include "tests/check/epilogue.h"

enum { ACTIVATIONS = SB_ACTIVATION_EXP + 1 };

/* A scale from 2^-9 to 2^-2, or one from the whole range of floats. */
static sb_affine random_affine(rng *r, sb_int_type type, bool typical) {
    const uint32_t bits = (uint32_t)(typical ? (118 << 23) + random_below(r, 7 << 23)
                                             : 1 + random_below(r, SB_F32_INFINITY - 1));
    return (sb_affine){sb_float_of(bits), random_within(r, sb_int_range(type))};
}

/* There is one variant, so what this shows is that the digest is the same on every machine. */
void check_activation_table(check *c) {
    if (!SB_HAVE_SLEEF) {
        check_skip(c, "built without SLEEF");
        return;
    }
    while (check_next_case(c, 10 * ACTIVATIONS)) {
        rng *r = check_rng(c);
        const sb_activation activation = (sb_activation)(check_index(c) % ACTIVATIONS);
        const sb_int_type type = random_below(r, 2) ? SB_INT8 : SB_UINT8;
        const bool typical = random_below(r, 4);
        const sb_affine input = random_affine(r, type, typical);
        const sb_affine output = random_affine(r, type, typical);
        uint8_t *table = check_output(c, "table", SB_TABLE_BYTES, 1);
        check_describe(c, "activation %d on %s, from %a and %d to %a and %d", activation, int_type_name(type),
                       input.scale, input.zero_point, output.scale, output.zero_point);
        while (check_next_run(c))
            check_ok(c, sb_activation_table(activation, type, input, output, table));
    }
}
