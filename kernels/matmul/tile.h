/* The inner loop of the product, for every tier. A slice is the rows that fill one register, a row to each
 * 32-bit lane. A tile is a few slices of a panel times a few activation vectors, along all of k.
 *
 * Before it includes this, a tier defines
 *
 *   quad_bytes, partial_sums, block_sums, floats      register types
 *   slice_rows(), MOST_SLICE_ROWS                     a power of two up to 16, and a constant bound on it
 *   TILE_VECTORS, tile_slices(vectors)                the tiles that fit its registers
 *   load_quad, load_scales, load_floats, store_floats, zero_floats
 *   start_sum, add_quad, finish_sum                   the integer sum of a block; see sum_block
 *   add_block(total, sum, w_scale, x_scale)           fma((float)sum, w_scale * x_scale, total) */
#ifndef SB_KERNELS_MATMUL_TILE_H
#define SB_KERNELS_MATMUL_TILE_H

#include "kernels/matmul/hints.h"
#include "kernels/matmul/matmul.h"

/* An array of registers, used as *name[i]. SVE's types cannot be array elements, but can be pointed to; once
 * the loops are unrolled no pointer is left. */
#define REGISTERS(type, name)                                                                                \
    type name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9, name##10, \
        name##11, name##12, name##13, name##14, name##15;                                                    \
    type *const name[] = {&name##0,  &name##1,  &name##2,  &name##3, &name##4,  &name##5,                    \
                          &name##6,  &name##7,  &name##8,  &name##9, &name##10, &name##11,                   \
                          &name##12, &name##13, &name##14, &name##15}

/* The exact dot products of one block: *sums[v * slices + s] is slice s with vector v. No branch is left
 * after unrolling. Each is start_sum, add_quad for quads 0 to 3, then finish_sum; they advance together so
 * that their latencies overlap and each quad is split into nibbles once. */
SB_INLINE void sum_block(const uint8_t *quads, size_t quad_stride, const sb_activations *x, size_t x_stride,
                         block_sums *const *sums, size_t slices, size_t vectors) {
    REGISTERS(partial_sums, partial);
    UNROLLED (cell, slices * vectors)
        *partial[cell] = start_sum(x + cell / slices * x_stride);
    UNROLLED (quad, SB_QUADS) {
        UNROLLED (cell, slices * vectors) {
            const uint8_t *bytes = quads + quad * quad_stride + cell % slices * slice_rows() * SB_QUAD_BYTES;
            *partial[cell] = add_quad(*partial[cell], load_quad(bytes), x + cell / slices * x_stride, quad);
        }
    }
    UNROLLED (cell, slices * vectors)
        *sums[cell] = finish_sum(*partial[cell], x + cell / slices * x_stride);
}

/* Some records of a panel, and what they are multiplied by. y is the output of the panel's lane 0. */
typedef struct {
    const uint8_t *records;
    size_t width, n_blocks;
    size_t first_lane, end_lane; /* the outputs that are wanted */
    bool resume;                 /* y holds the totals of the blocks before these */
    const sb_activations *x;
    float *y;
    size_t x_stride, y_stride; /* in elements */
    /* The next weights to prefetch, and how far that moves while some vectors meet one whole record. */
    uintptr_t ahead;
    size_t ahead_step;
} panel_product;

SB_INLINE void multiply_tile(panel_product *p, size_t lane, size_t slices, size_t vectors) {
    const size_t cells = slices * vectors;
    const size_t rows = slices * slice_rows();
    REGISTERS(floats, totals);
    UNROLLED (cell, cells) {
        const float *y = p->y + cell / slices * p->y_stride + lane + cell % slices * slice_rows();
        *totals[cell] = p->resume ? load_floats(y) : zero_floats();
    }

    const uint8_t *record = p->records;
    uintptr_t ahead = p->ahead;
    const sb_activations *const end = p->x + p->n_blocks;
    for (const sb_activations *x = p->x; x < end; x++, record += p->width * SB_Q4_0_BLOCK_BYTES) {
        prefetch(ahead, sb_min_size(slices * MOST_SLICE_ROWS, SB_PANEL_ROWS) * SB_Q4_0_BLOCK_BYTES);
        ahead += p->ahead_step * rows / SB_PANEL_ROWS;
        REGISTERS(block_sums, sums);
        sum_block(record + sb_quad_offset(p->width, 0, lane), p->width * SB_QUAD_BYTES, x, p->x_stride, sums,
                  slices, vectors);
        UNROLLED (cell, cells) {
            const floats w_scale = load_scales(record + sb_scale_offset(lane + cell % slices * slice_rows()));
            *totals[cell] =
                add_block(*totals[cell], *sums[cell], w_scale, x[cell / slices * p->x_stride].scale);
        }
    }

    p->ahead = ahead;
    UNROLLED (cell, cells)
        store_floats(p->y + cell / slices * p->y_stride + lane + cell % slices * slice_rows(), *totals[cell]);
}

#endif
