/* An empty array may be a null pointer. The sanitizer build also sees any arithmetic on one. */
#include "tests/api/support.h"
#include "tests/check/layouts.h"

Test(empty, every_flat_function_takes_null_pointers) {
    const sb_affine affine = {1, 0};
    const sb_rescale rescale = {1, 0, 40, SB_ROUND_HALF_EVEN};
    FOR_EACH_HOST (host) {
        sb_f16_to_f32(NULL, NULL, 0);
        sb_bf16_to_f32(NULL, NULL, 0);
        sb_f32_to_f16(NULL, NULL, 0);
        sb_f32_to_bf16(NULL, NULL, 0);
        sb_f32_fill(1, NULL, 0);
        sb_f32_add(NULL, NULL, NULL, 0);
        sb_apply_table(NULL, NULL, 0, NULL);
        sb_fx(NULL, NULL, NULL, NULL, 0);
        sb_gate_rows(NULL, NULL, NULL, 0);
        sb_limb_expand_f16(NULL, NULL, NULL, 0);
        sb_limb_expand_i32(NULL, NULL, NULL, 0);
        sb_limb_mulsum_f16(NULL, NULL, NULL, 0);
        sb_limb_mulsum_i32(NULL, NULL, NULL, 0);
        sb_limb8_expand(NULL, NULL, 0);
        sb_limb8_matmul(NULL, NULL, NULL, 0);
        assert_status(sb_limb_recombine_f16(NULL, NULL, 0), SB_OK);
        assert_status(sb_limb_recombine_i32(NULL, NULL, 0), SB_OK);
        assert_status(sb_limb8_recombine(NULL, NULL, 0), SB_OK);
        assert_status(sb_q4_0_to_f32(NULL, NULL, 0), SB_OK);
        assert_status(sb_q4_0_to_f16(NULL, NULL, 0), SB_OK);
        assert_status(sb_q8_0_to_f32(NULL, NULL, 0), SB_OK);
        assert_status(sb_f32_to_q4_0(NULL, NULL, 0), SB_OK);
        assert_status(sb_f32_to_q8_0(NULL, NULL, 0), SB_OK);
        assert_status(sb_quantize_linear_i8(NULL, NULL, 0, affine), SB_OK);
        assert_status(sb_dequantize_linear_u8(NULL, NULL, 0, affine), SB_OK);
        assert_status(sb_requant_float(NULL, NULL, 0, affine, SB_INT8, NULL), SB_OK);
        assert_status(sb_requant(NULL, NULL, 0, rescale, SB_INT32, NULL), SB_OK);
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            assert_status(sb_q4_0_panel_to_f32(NULL, NULL, 0, layouts[i]), SB_OK);
            assert_status(sb_q4_0_panel_to_f16(NULL, NULL, 0, layouts[i]), SB_OK);
        }
    }
}
