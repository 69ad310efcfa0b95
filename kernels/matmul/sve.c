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

/* A 64-bit lane gathers from one row, so a narrow panel needs nothing but its predicate. */
static void pack_lanes(const uint8_t *src, uint8_t *record, size_t width, size_t lane, size_t n_blocks) {
    const svbool_t active = svwhilelt_b64_u64(lane, width);
    const svuint64_t starts =
        svindex_u64(lane * n_blocks * SB_Q4_0_BLOCK_BYTES, n_blocks * SB_Q4_0_BLOCK_BYTES);
    for (size_t block = 0; block < n_blocks;
         block++, src += SB_Q4_0_BLOCK_BYTES, record += width * SB_Q4_0_BLOCK_BYTES) {
        svst1h_u64(active, (uint16_t *)(record + sb_scale_offset(lane)),
                   svld1uh_gather_u64offset_u64(active, (const uint16_t *)src, starts));
        SB_UNROLL(2)
        for (size_t quad = 0; quad < SB_QUADS; quad += 2) {
            const uint8_t *codes = src + sizeof(uint16_t) + quad * SB_QUAD_BYTES;
            const svuint64_t two = svld1_gather_u64offset_u64(active, (const uint64_t *)codes, starts);
            svst1w_u64(active, (uint32_t *)(record + sb_quad_offset(width, quad, lane)), two);
            svst1w_u64(active, (uint32_t *)(record + sb_quad_offset(width, quad + 1, lane)),
                       svlsr_n_u64_x(active, two, 32));
        }
    }
}

void sb_q4_0_pack_sve(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {
    for (size_t row = 0; row < rows; row += SB_PANEL_ROWS) {
        const size_t offset = row * n_blocks * SB_Q4_0_BLOCK_BYTES;
        for (size_t lane = 0; lane < sb_panel_width(rows, row); lane += svcntd())
            pack_lanes(src + offset, dst + offset, sb_panel_width(rows, row), lane, n_blocks);
    }
}

/* A block's codes are one vector from 256 bits up. At 128 bits they are two, and otherwise the second is
 * empty. */
void sb_q4_0_prepare_sve(const uint8_t *src, sb_activations *dst, size_t n_blocks) {
    const svbool_t first = svwhilelt_b8_u64(0, SB_BLOCK_LENGTH);
    const svbool_t second = svwhilelt_b8_u64(svcntb(), SB_BLOCK_LENGTH);
    const svint8_t weight = svdup_n_s8(-8);
    for (size_t block = 0; block < n_blocks; block++, src += SB_Q8_0_BLOCK_BYTES, dst++) {
        const int8_t *codes = (const int8_t *)src + sizeof(uint16_t);
        const svint8_t low = svld1_s8(first, codes);
        const svint8_t high = svld1_s8(second, codes + 16);
        svst1_s8(first, dst->codes, low);
        svst1_s8(second, dst->codes + 16, high);
        dst->bias = (int32_t)svaddv_s32(svptrue_b8(),
                                        svdot_s32(svdot_s32(svdup_n_s32(0), low, weight), high, weight));
        dst->scale = widen_scale(sb_read_u16(src));
    }
}
