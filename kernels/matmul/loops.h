/* The loops around the tile, for every tier: panels, ragged edges and cache blocking. Besides what tile.h
 * asks for, a tier defines
 *
 *   TRANSPOSE_ROWS, transpose_codes(codes, row_stride, quads, quad_stride)    GGUF code bytes to quads
 *   sum_codes(codes)                                                          the sum of 32 signed bytes
 *   widen_scale(half) */
#ifndef SB_KERNELS_MATMUL_LOOPS_H
#define SB_KERNELS_MATMUL_LOOPS_H

#include "kernels/matmul/tile.h"

enum {
    /* Every panel is multiplied by this many bytes of activations, which stay in the L2 cache, before any is
     * multiplied by the next. */
    CACHED_ACTIVATION_BYTES = 256 << 10,
    /* GGUF blocks are packed on the stack, this many records at a time. */
    STACK_RECORDS = 16,
};

SB_INLINE void multiply_lanes(const panel_product *p, size_t first_lane, size_t end_lane, size_t vectors) {
    /* Long SVE registers leave room in a panel for only two slices. */
    const size_t slices = tile_slices(vectors);
    if (slices * slice_rows() > SB_PANEL_ROWS) {
        multiply_tile(p, 0, 2, vectors);
        return;
    }
    const size_t step = slices * slice_rows();
    for (size_t lane = first_lane & -step; lane < end_lane; lane += step)
        multiply_tile(p, lane, slices, vectors);
}

/* Writes at least lanes [first_lane, end_lane), and at most all 32. */
static __attribute__((noinline)) void multiply_vectors(panel_product p, size_t first_lane, size_t end_lane,
                                                       size_t vectors) {
    UNROLLED(fewer, TILE_VECTORS)
    if (vectors == TILE_VECTORS - fewer)
        multiply_lanes(&p, first_lane, end_lane, TILE_VECTORS - fewer);
}

/* Where a panel is narrow or a range ends inside it, the tiles work on a copy of y. */
static void multiply_edge(panel_product p, size_t first_lane, size_t end_lane, size_t vectors) {
    float copy[TILE_VECTORS][SB_PANEL_ROWS] = {{0}};
    panel_product to_copy = p;
    to_copy.y = copy[0];
    to_copy.y_stride = SB_PANEL_ROWS;
    const size_t bytes = (end_lane - first_lane) * sizeof *p.y;
    for (size_t v = 0; v < vectors && p.resume; v++)
        memcpy(copy[v] + first_lane, p.y + v * p.y_stride + first_lane, bytes);
    multiply_vectors(to_copy, first_lane, end_lane, vectors);
    for (size_t v = 0; v < vectors; v++)
        memcpy(p.y + v * p.y_stride + first_lane, copy[v] + first_lane, bytes);
}

/* How many of `left` to take next: `most`, but the last two turns share evenly, so that neither is tiny. */
SB_INLINE size_t next_share(size_t left, size_t most) {
    return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
}

SB_INLINE void multiply_panel(panel_product p, size_t first_lane, size_t end_lane, size_t batch) {
    for (size_t done = 0, vectors; done < batch; done += vectors) {
        vectors = next_share(batch - done, TILE_VECTORS);
        panel_product tiles = p;
        tiles.x += done * p.x_stride;
        tiles.y += done * p.y_stride;
        if (end_lane - first_lane == SB_PANEL_ROWS)
            multiply_vectors(tiles, 0, SB_PANEL_ROWS, vectors);
        else
            multiply_edge(tiles, first_lane, end_lane, vectors);
    }
}

/* n_blocks records from `width` rows of GGUF blocks. Meanwhile as many bytes at `ahead` are prefetched. */
SB_INLINE void pack_records(const uint8_t *src, size_t row_bytes, uint8_t *records, size_t width,
                            size_t n_blocks, size_t ahead) {
    for (size_t block = 0; block < n_blocks; block++, records += width * SB_Q4_0_BLOCK_BYTES) {
        prefetch(src, ahead + block * RECORD_BYTES, RECORD_BYTES);
        const uint8_t *blocks = src + block * SB_Q4_0_BLOCK_BYTES;
        size_t lane = 0;
        for (; lane + TRANSPOSE_ROWS <= width; lane += TRANSPOSE_ROWS) {
            const uint8_t *first = blocks + lane * row_bytes;
            transpose_codes(first + sizeof(uint16_t), row_bytes, records + sb_quad_offset(width, 0, lane),
                            width * SB_QUAD_BYTES);
            UNROLLED(i, TRANSPOSE_ROWS)
            memcpy(records + sb_scale_offset(lane + i), first + i * row_bytes, sizeof(uint16_t));
        }
        for (; lane < width; lane++)
            sb_pack_block(blocks + lane * row_bytes, records, width, lane);
    }
}

SB_INLINE void pack(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {
    const size_t row_bytes = n_blocks * SB_Q4_0_BLOCK_BYTES;
    for (size_t row = 0; row < rows; row += SB_PANEL_ROWS)
        pack_records(src + row * row_bytes, row_bytes, dst + row * row_bytes, sb_panel_width(rows, row),
                     n_blocks, SB_PANEL_ROWS * row_bytes);
}

SB_INLINE void multiply_packed(const sb_product *p) {
    const size_t fitting = CACHED_ACTIVATION_BYTES / (p->n_blocks * sizeof *p->x);
    const size_t most = fitting < 4 * TILE_VECTORS ? 4 * TILE_VECTORS : fitting - fitting % TILE_VECTORS;
    for (size_t done = 0, batch; done < p->batch; done += batch) {
        batch = next_share(p->batch - done, most);
        for (size_t row = p->first_row - p->first_row % SB_PANEL_ROWS; row < p->end_row;
             row += SB_PANEL_ROWS) {
            const panel_product panel = {.records = p->weights + row * p->n_blocks * SB_Q4_0_BLOCK_BYTES,
                                         .width = sb_panel_width(p->rows, row),
                                         .n_blocks = p->n_blocks,
                                         .x = p->x + done * p->n_blocks,
                                         .y = p->y + done * p->y_stride + row,
                                         .x_stride = p->n_blocks,
                                         .y_stride = p->y_stride};
            multiply_panel(panel, row < p->first_row ? p->first_row - row : 0,
                           sb_panel_width(p->end_row, row), batch);
        }
    }
}

SB_INLINE void multiply_unpacked(const sb_product *p) {
    _Alignas(LINE_BYTES) uint8_t records[STACK_RECORDS * RECORD_BYTES + SB_PACKED_SLACK_BYTES];
    const size_t row_bytes = p->n_blocks * SB_Q4_0_BLOCK_BYTES;
    for (size_t row = p->first_row; row < p->end_row; row += SB_PANEL_ROWS) {
        const size_t width = sb_panel_width(p->end_row, row);
        for (size_t block = 0, count; block < p->n_blocks; block += count) {
            count = next_share(p->n_blocks - block, STACK_RECORDS);
            const uint8_t *src = p->weights + row * row_bytes + block * SB_Q4_0_BLOCK_BYTES;
            /* The next panel is fetched in the order of its addresses, not in that of its use. */
            const size_t ahead = SB_PANEL_ROWS * row_bytes + block * (RECORD_BYTES - SB_Q4_0_BLOCK_BYTES);
            if (width == SB_PANEL_ROWS) {
                pack_records(src, row_bytes, records, SB_PANEL_ROWS, count, ahead);
            } else {
                pack_records(src, row_bytes, records, width, count, ahead);
                memset(records + count * width * SB_Q4_0_BLOCK_BYTES, 0, SB_PACKED_SLACK_BYTES);
            }
            const panel_product panel = {.records = records,
                                         .width = width,
                                         .n_blocks = count,
                                         .resume = block > 0,
                                         .x = p->x + block,
                                         .y = p->y + row,
                                         .x_stride = p->n_blocks,
                                         .y_stride = p->y_stride};
            multiply_panel(panel, 0, width, p->batch);
        }
    }
}

SB_INLINE void prepare(const uint8_t *src, sb_activations *dst, size_t n_blocks) {
    for (size_t block = 0; block < n_blocks; block++, src += SB_Q8_0_BLOCK_BYTES, dst++) {
        memcpy(dst->codes, src + sizeof(uint16_t), SB_BLOCK_LENGTH);
        dst->bias = -8 * sum_codes(src + sizeof(uint16_t));
        dst->scale = widen_scale(sb_read_u16(src));
    }
}

/* A tier that only multiplies faster than the one below it has the first two alone. */
#define SB_PRODUCT_VARIANTS(tier)                                                                            \
    void sb_q4_0_matmul_##tier(const sb_product *product) {                                                  \
        multiply_packed(product);                                                                            \
    }                                                                                                        \
    void sb_q4_0_matvec_##tier(const sb_product *product) {                                                  \
        multiply_unpacked(product);                                                                          \
    }

#define SB_LAYOUT_VARIANTS(tier)                                                                             \
    void sb_q4_0_pack_##tier(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {               \
        pack(src, dst, rows, n_blocks);                                                                      \
    }                                                                                                        \
    void sb_q4_0_prepare_##tier(const uint8_t *src, sb_activations *dst, size_t n_blocks) {                  \
        prepare(src, dst, n_blocks);                                                                         \
    }

#endif
