#include "tests/api/support.h"

static void assert_block_gives(uint16_t scale, uint8_t codes, uint32_t wide, uint16_t narrow) {
    enum { BLOCKS = 17, N = BLOCKS * SB_BLOCK_LENGTH };
    uint8_t blocks[BLOCKS][SB_Q4_0_BLOCK_BYTES];
    memset(blocks, codes, sizeof blocks);
    for (size_t b = 0; b < BLOCKS; b++)
        memcpy(blocks[b], &scale, sizeof scale);
    FOR_EACH_HOST (host) {
        float f32[N];
        uint16_t f16[N];
        assert_status(sb_q4_0_to_f32(blocks, f32, N), SB_OK);
        assert_status(sb_q4_0_to_f16(blocks, f16, N), SB_OK);
        for (size_t i = 0; i < N; i++)
            if (sb_bits_of(f32[i]) != wide || f16[i] != narrow)
                cr_assert_fail("scale %04X, codes %02X: value %zu on %s", scale, codes, i, host.name);
    }
}

Test(dequant, a_zero_takes_the_sign_of_the_scale) {
    assert_block_gives(0x8000, 0x88, 0x80000000, 0x8000);
    assert_block_gives(0xBC00, 0x88, 0x80000000, 0x8000);
    assert_block_gives(0x0000, 0x77, 0x80000000, 0x8000);
}

Test(dequant, every_nan_is_the_same) {
    assert_block_gives(0x7C00, 0x88, SB_F32_NAN, SB_F16_NAN);
    assert_block_gives(0xFC01, 0x11, SB_F32_NAN, SB_F16_NAN);
    assert_block_gives(0x7C00, 0x00, 0xFF800000, 0xFC00);
}

Test(dequant, f16_results_round_once) {
    assert_block_gives(0x0001, 0xBB, 0x34400000, 0x0003); /* subnormal */
    assert_block_gives(0x3C01, 0xBB, 0x40403000, 0x4202); /* a tie, to even */
    assert_block_gives(0x7BFF, 0xAA, 0x47FFE000, 0x7C00); /* overflow */
}

Test(dequant, low_nibbles_come_first) {
    const uint8_t block[SB_Q4_0_BLOCK_BYTES] = {0x00, 0x40, 0xF0, 0x19};
    float dst[SB_BLOCK_LENGTH];
    assert_status(sb_q4_0_to_f32(block, dst, SB_BLOCK_LENGTH), SB_OK);
    cr_assert(dst[0] == -16 && dst[16] == 14 && dst[1] == 2 && dst[17] == -14);
}

Test(dequant, refusals_leave_the_output_alone) {
    const uint8_t src[36] = {0};
    float dst[64];
    poison(dst, sizeof dst);
    assert_status(sb_q4_0_to_f32(src, dst, 33), SB_PARTIAL_BLOCK);
    assert_status(sb_q4_0_to_f16(src, (uint16_t *)dst, 16), SB_PARTIAL_BLOCK);
    assert_status(sb_q4_0_to_f32(src, dst, SIZE_MAX - 31), SB_SIZE_OVERFLOW);
    assert_status(sb_q4_0_to_f32(NULL, dst, 32), SB_NULL_POINTER);
    assert_status(sb_q4_0_to_f32(NULL, NULL, 0), SB_OK);
    cr_assert(is_poisoned(dst, sizeof dst));
    cr_assert_eq(sb_q4_0_size(64), 36);
    cr_assert_eq(sb_q4_0_size(63), SIZE_MAX);
    cr_assert_eq(sb_q4_0_size(SIZE_MAX - 31), SIZE_MAX);
}
