/* The layouts of packed weights and prepared activations, which every tier shares, and the kernels' types. */
#ifndef SB_KERNELS_MATMUL_H
#define SB_KERNELS_MATMUL_H

#include "kernels/kernel.h"

#include <string.h>

/* Packed weights are panels of 32 rows; the last is as wide as the rows that are left. For each block along
 * k, a panel of `width` rows has one record, a transposition of those rows' GGUF blocks:
 *
 *     uint16_t scales[width];
 *     uint8_t  quads[4][width][4];     quads[q][row] is bytes 4q to 4q + 3 of the row's 16 code bytes
 *
 * So a 32-bit lane of quad q belongs to one row, and holds its elements 4q to 4q + 3 in the low nibbles and
 * 16 more than those in the high ones. A full record is nine cache lines.
 *
 * A narrow panel is followed by zeroed slack, so that a kernel may load 32 lanes from any of its quads and
 * discard the results of those beyond the width. */
enum {
    SB_PANEL_ROWS = SB_Q4_0_ROW_GROUP,
    SB_QUADS = 4,
    SB_QUAD_BYTES = 4,
    SB_PACKED_SLACK_BYTES = SB_PANEL_ROWS * SB_QUAD_BYTES,
};

/* The width of the panel that starts at `first_row`. */
SB_INLINE size_t sb_panel_width(size_t rows, size_t first_row) {
    return sb_min_size(rows - first_row, SB_PANEL_ROWS);
}

/* Offsets within a record. */
SB_INLINE size_t sb_scale_offset(size_t lane) {
    return lane * sizeof(uint16_t);
}

SB_INLINE size_t sb_quad_offset(size_t width, size_t quad, size_t lane) {
    return sb_scale_offset(width) + (quad * width + lane) * SB_QUAD_BYTES;
}

/* Puts one GGUF block into a record. */
SB_INLINE void sb_pack_block(const uint8_t *block, uint8_t *record, size_t width, size_t lane) {
    memcpy(record + sb_scale_offset(lane), block, sizeof(uint16_t));
    for (size_t quad = 0; quad < SB_QUADS; quad++)
        memcpy(record + sb_quad_offset(width, quad, lane), block + sizeof(uint16_t) + quad * SB_QUAD_BYTES,
               SB_QUAD_BYTES);
}

/* Prepared activations are [batch][n_blocks] of these. The bias is -8 times the sum of the codes: a dot
 * product with the nibbles as they are stored, 0 to 15, plus the bias is the one with the weights, -8 to 7.
 */
typedef struct __attribute__((packed, may_alias)) {
    int8_t codes[SB_BLOCK_LENGTH];
    int32_t bias;
    float scale;
} sb_activations;

/* The four codes that meet the low nibbles of a quad, and the four that meet its high ones. */
SB_INLINE int32_t sb_low_codes(const sb_activations *x, size_t quad) {
    int32_t codes;
    memcpy(&codes, x->codes + quad * SB_QUAD_BYTES, sizeof codes);
    return codes;
}

SB_INLINE int32_t sb_high_codes(const sb_activations *x, size_t quad) {
    return sb_low_codes(x, SB_QUADS + quad);
}

/* Rows [first_row, end_row) of a product. That range, the batch and n_blocks are not empty. */
typedef struct {
    const uint8_t *weights;
    const sb_activations *x;
    float *y;
    size_t y_stride; /* in floats */
    size_t batch, rows, n_blocks;
    size_t first_row, end_row;
} sb_product;

typedef void sb_product_kernel(const sb_product *product);

/* Between GGUF blocks and panels, without the slack. */
typedef void sb_packing_kernel(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks);

/* From q8_0 blocks. */
typedef void sb_prepare_kernel(const uint8_t *src, sb_activations *dst, size_t n_blocks);

#endif
