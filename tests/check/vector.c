#include "kernels/floats.h"
#include "tests/check/check.h"

void check_f32_fill(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        const size_t n = check_length(c);
        const uint32_t bits = edgy_f32(check_rng(c));
        float *dst = check_output(c, "dst", n, sizeof *dst);
        check_describe(c, "n=%zu, value %08X", n, (unsigned)bits);
        while (check_next_run(c))
            sb_f32_fill(sb_float_of(bits), dst, n);
    }
}

void check_f32_add(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        const size_t n = check_length(c);
        const size_t in_place = random_below(check_rng(c), 6); /* 0: dst is a; 1: dst is b */
        float *dst = check_output(c, "dst", n, sizeof *dst);
        float *a = in_place == 0 ? dst : check_input(c, "a", n, sizeof *a);
        float *b = in_place == 1 ? dst : check_input(c, "b", n, sizeof *b);
        fill_edgy_f32(check_rng(c), a, n);
        fill_edgy_f32(check_rng(c), b, n);
        check_describe(c, "n=%zu%s", n, in_place < 2 ? ", in place" : "");
        check_elementwise(c, 1);
        while (check_next_run(c))
            sb_f32_add(a, b, dst, n);
    }
}
