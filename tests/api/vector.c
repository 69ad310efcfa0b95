#include "tests/api/support.h"

Test(vector, add_keeps_subnormals_and_gives_one_nan) {
    static const uint32_t sums[][3] = {
        {0x7F800000, 0xFF800000, SB_F32_NAN}, {0xFFC12345, 0x3F800000, SB_F32_NAN},
        {0x3F800000, 0x7F800001, SB_F32_NAN}, {0x00000001, 0x00000002, 0x00000003},
        {0x3F800000, 0xBF800000, 0x00000000}, {0x80000000, 0x80000000, 0x80000000},
        {0x3F800000, 0x33800000, 0x3F800000}, {0x3F800001, 0x33800000, 0x3F800002},
        {0x7F7FFFFF, 0x7F7FFFFF, 0x7F800000},
    };
    FOR_EACH_HOST (host) {
        for (size_t s = 0; s < COUNT_OF(sums); s++) {
            float arrays[3][EVERY_POSITION];
            for (size_t i = 0; i < 3; i++)
                sb_f32_fill(sb_float_of(sums[s][i]), arrays[i], EVERY_POSITION);
            sb_f32_add(arrays[0], arrays[1], arrays[0], EVERY_POSITION);
            cr_assert_arr_eq(arrays[0], arrays[2], sizeof arrays[0], "sum %zu on %s", s, host.name);
        }
    }
}

Test(vector, fill_copies_a_signalling_nan) {
    uint32_t expected[EVERY_POSITION];
    for (size_t i = 0; i < EVERY_POSITION; i++)
        expected[i] = 0xFF800001;
    FOR_EACH_HOST (host) {
        float dst[EVERY_POSITION] = {0};
        sb_f32_fill(sb_float_of(expected[0]), dst, EVERY_POSITION);
        cr_assert_arr_eq(dst, expected, sizeof dst, "on %s", host.name);
    }
}
