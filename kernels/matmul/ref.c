#include "kernels/floats.h"
#include "kernels/registry.h"

#include <math.h>

/* A GGUF block. */
typedef struct __attribute__((packed, may_alias)) {
    uint16_t scale;
    uint8_t codes[SB_BLOCK_LENGTH / 2];
} q4_0_block;

/* Where one row's block is in packed weights. */
typedef struct {
    size_t record, width, lane;
} place;

static place place_of(size_t rows, size_t n_blocks, size_t row, size_t block) {
    const size_t lane = row % SB_PANEL_ROWS;
    const size_t width = sb_panel_width(rows, row - lane);
    return (place){((row - lane) * n_blocks + block * width) * sizeof(q4_0_block), width, lane};
}

static q4_0_block read_packed(const uint8_t *packed, place at) {
    q4_0_block block = {.scale = sb_read_u16(packed + at.record + sb_scale_offset(at.lane))};
    for (size_t quad = 0; quad < SB_QUADS; quad++)
        memcpy(block.codes + quad * SB_QUAD_BYTES,
               packed + at.record + sb_quad_offset(at.width, quad, at.lane), SB_QUAD_BYTES);
    return block;
}

void sb_q4_0_pack_scalar(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {
    for (size_t row = 0; row < rows; row++) {
        for (size_t block = 0; block < n_blocks; block++, src += sizeof(q4_0_block)) {
            const place at = place_of(rows, n_blocks, row, block);
            sb_pack_block(src, dst + at.record, at.width, at.lane);
        }
    }
}

void sb_q4_0_unpack_scalar(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {
    q4_0_block *blocks = (q4_0_block *)dst;
    for (size_t row = 0; row < rows; row++)
        for (size_t block = 0; block < n_blocks; block++)
            blocks[row * n_blocks + block] = read_packed(src, place_of(rows, n_blocks, row, block));
}

void sb_q4_0_prepare_scalar(const uint8_t *src, sb_activations *dst, size_t n_blocks) {
    for (size_t block = 0; block < n_blocks; block++, src += SB_Q8_0_BLOCK_BYTES, dst++) {
        dst->scale = sb_widen_f16(sb_read_u16(src));
        memcpy(dst->codes, src + sizeof(uint16_t), SB_BLOCK_LENGTH);
        int32_t sum = 0;
        for (size_t i = 0; i < SB_BLOCK_LENGTH; i++)
            sum += dst->codes[i];
        dst->bias = -8 * sum;
    }
}

/* At most 32 * 8 * 128 = 2^15 in magnitude, so it converts to f32 exactly. */
static int32_t block_sum(const q4_0_block *w, const sb_activations *x) {
    int32_t sum = 0;
    for (size_t j = 0; j < sizeof w->codes; j++)
        sum += ((w->codes[j] & 15) - 8) * x->codes[j] + ((w->codes[j] >> 4) - 8) * x->codes[j + 16];
    return sum;
}

/* Two f16 scales have 11 significant bits each and a product of at least 2^-48, so the product is exact. */
static void multiply(const sb_product *p, bool packed) {
    for (size_t row = p->first_row; row < p->end_row; row++) {
        for (size_t block = 0; block < p->n_blocks; block++) {
            const q4_0_block w = packed ? read_packed(p->weights, place_of(p->rows, p->n_blocks, row, block))
                                        : ((const q4_0_block *)p->weights)[row * p->n_blocks + block];
            const float w_scale = sb_widen_f16(w.scale);
            for (size_t vector = 0; vector < p->batch; vector++) {
                const sb_activations *x = &p->x[vector * p->n_blocks + block];
                float *y = &p->y[vector * p->y_stride + row];
                *y = sb_canonical(fmaf((float)block_sum(&w, x), w_scale * x->scale, block == 0 ? 0.0f : *y));
            }
        }
    }
}

void sb_q4_0_matmul_scalar(const sb_product *product) {
    multiply(product, true);
}

void sb_q4_0_matvec_scalar(const sb_product *product) {
    multiply(product, false);
}
