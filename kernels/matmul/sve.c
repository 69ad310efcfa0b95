#include "kernels/isa/sve.h"
#include "kernels/matmul/arm.h"

typedef svuint8_t quad_bytes;
typedef svint32_t partial_sums, block_sums;
typedef svfloat32_t floats;

enum { TILE_VECTORS = 6, MOST_SLICE_ROWS = 16 };

/* Slices must divide a panel, so lanes beyond a power of two, or beyond 512 bits, stay idle. */
SB_INLINE size_t slice_rows(void) {
    return sb_min_size(svcntw_pat(SV_POW2), MOST_SLICE_ROWS);
}

SB_INLINE svbool_t slice_lanes(void) {
    return svwhilelt_b8_u64(0, slice_rows() * SB_QUAD_BYTES);
}

SB_INLINE size_t tile_slices(size_t vectors) {
    return vectors == 1 ? 4 : 2;
}

SB_INLINE quad_bytes load_quad(const uint8_t *src) {
    return svld1_u8(slice_lanes(), src);
}

SB_INLINE floats load_scales(const uint8_t *src) {
    const svuint32_t halves = svld1uh_u32(slice_lanes(), (const uint16_t *)src);
    return svcvt_f32_f16_x(svptrue_b8(), svreinterpret_f16_u32(halves));
}

SB_INLINE floats zero_floats(void) {
    return svdup_n_f32(0);
}

SB_INLINE floats load_floats(const float *src) {
    return svld1_f32(slice_lanes(), src);
}

SB_INLINE void store_floats(float *dst, floats totals) {
    svst1_f32(slice_lanes(), dst, sb_canonical_f32(totals));
}

SB_INLINE floats add_block(floats total, block_sums sum, floats w_scale, float x_scale) {
    const svbool_t all = svptrue_b8();
    return svmla_f32_x(all, total, svcvt_f32_s32_x(all, sum), svmul_n_f32_x(all, w_scale, x_scale));
}

SB_INLINE partial_sums start_sum(const sb_activations *x) {
    return svdup_n_s32(x->bias);
}

/* Nibbles are 0 to 15, so they are signed bytes too. The codes are broadcast by their loads: the indexed dot
 * product reaches only eight registers, too few for a tile. */
SB_INLINE partial_sums add_products(partial_sums sum, svuint8_t nibbles, int32_t four_codes) {
    return svdot_s32(sum, svreinterpret_s8_u8(nibbles), svreinterpret_s8_s32(svdup_n_s32(four_codes)));
}

/* The high nibbles go first because the mask overwrites its operand. */
SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    sum = add_products(sum, svlsr_n_u8_x(svptrue_b8(), w, 4), sb_high_codes(x, quad));
    return add_products(sum, svand_n_u8_x(svptrue_b8(), w, 15), sb_low_codes(x, quad));
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    (void)x;
    return sum;
}

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(sve)
