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
    RECORD_BYTES = SB_PANEL_ROWS * SB_Q4_0_BLOCK_BYTES,
    /* Weights are prefetched at least this far ahead of their first use. */
    PREFETCH_BYTES = 12 * RECORD_BYTES,
    /* Every panel is multiplied by this many bytes of activations, which stay in the L2 cache, before any is
     * multiplied by the next. */
    CACHED_ACTIVATION_BYTES = 256 << 10,
    /* GGUF blocks are packed on the stack, this many records at a time. */
    STACK_RECORDS = 16,
};

/* How many of `left` to take next: `most`, but the last two turns share evenly, so that neither is tiny. */
SB_INLINE size_t next_share(size_t left, size_t most) {
    return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
}

SB_INLINE void multiply_lanes(panel_product *p, size_t vectors) {
    const size_t rows = tile_slices(vectors) * slice_rows();
    if (rows > SB_PANEL_ROWS) { /* long SVE registers leave room for only two slices */
        multiply_tile(p, 0, 2, vectors);
        return;
    }
    for (size_t lane = p->first_lane & -rows; lane < p->end_lane; lane += rows)
        multiply_tile(p, lane, tile_slices(vectors), vectors);
}

/* Holds the one copy of each size of tile. It writes whole tiles, so it may write any of the 32 lanes. */
static __attribute__((noinline)) void multiply_vectors(panel_product *p, size_t vectors) {
    _Static_assert(TILE_VECTORS <= 6, "each size of tile needs a branch");
    if (vectors == 1)
        multiply_lanes(p, 1);
    else if (vectors == 2)
        multiply_lanes(p, 2);
    else if (vectors == 3 && TILE_VECTORS > 3)
        multiply_lanes(p, 3);
    else if (vectors == 4 && TILE_VECTORS > 4)
        multiply_lanes(p, 4);
    else if (vectors == 5 && TILE_VECTORS > 5)
        multiply_lanes(p, 5);
    else
        multiply_lanes(p, TILE_VECTORS);
}

/* Where a panel is narrow or a range ends inside it, the tiles work on a copy of y. */
static __attribute__((noinline)) void multiply_edge(panel_product *p, size_t vectors) {
    float copy[TILE_VECTORS][SB_PANEL_ROWS];
    float *const y = p->y;
    const size_t y_stride = p->y_stride;
    const size_t bytes = (p->end_lane - p->first_lane) * sizeof *y;
    for (size_t v = 0; v < vectors && p->resume; v++) {
        memset(copy[v], 0, sizeof copy[v]);
        memcpy(copy[v] + p->first_lane, y + v * y_stride + p->first_lane, bytes);
    }
    p->y = (float *)copy;
    p->y_stride = SB_PANEL_ROWS;
    multiply_vectors(p, vectors);
    p->y = y;
    p->y_stride = y_stride;
    for (size_t v = 0; v < vectors; v++)
        memcpy(y + v * y_stride + p->first_lane, copy[v] + p->first_lane, bytes);
}

SB_INLINE void multiply_panel(panel_product *p, const sb_activations *x, float *y, size_t batch) {
    for (size_t done = 0, vectors; done < batch; done += vectors) {
        vectors = next_share(batch - done, TILE_VECTORS);
        p->x = x + done * p->x_stride;
        p->y = y + done * p->y_stride;
        if (p->end_lane - p->first_lane == SB_PANEL_ROWS)
            multiply_vectors(p, vectors);
        else
            multiply_edge(p, vectors);
    }
}

SB_INLINE void multiply_packed(const sb_product *p) {
    const size_t fitting = CACHED_ACTIVATION_BYTES / (p->n_blocks * sizeof *p->x);
    const size_t most = fitting < 4 * TILE_VECTORS ? 4 * TILE_VECTORS : fitting - fitting % TILE_VECTORS;
    panel_product panel = {.n_blocks = p->n_blocks, .x_stride = p->n_blocks, .y_stride = p->y_stride};
    for (size_t done = 0, batch; done < p->batch; done += batch) {
        batch = next_share(p->batch - done, most);
        /* Only the first of the passes over a panel would wait for memory. So each pass prefetches its share
         * of the weights to come, starting where those of the panel before left off. */
        const size_t passes = (batch + TILE_VECTORS - 1) / TILE_VECTORS;
        panel.ahead_step = RECORD_BYTES / passes;
        const size_t lead = PREFETCH_BYTES + p->n_blocks * (RECORD_BYTES - panel.ahead_step);
        for (size_t row = p->first_row - p->first_row % SB_PANEL_ROWS; row < p->end_row;
             row += SB_PANEL_ROWS) {
            panel.records = p->weights + row * p->n_blocks * SB_Q4_0_BLOCK_BYTES;
            panel.width = sb_panel_width(p->rows, row);
            panel.first_lane = row < p->first_row ? p->first_row - row : 0;
            panel.end_lane = sb_panel_width(p->end_row, row);
            panel.ahead = (uintptr_t)panel.records + lead;
            multiply_panel(&panel, p->x + done * p->n_blocks, p->y + done * p->y_stride + row, batch);
        }
    }
}

/* Four scales go in one store, since stores are what limits packing. */
SB_INLINE void gather_scales(const uint8_t *blocks, size_t row_bytes, uint8_t *scales) {
    UNROLLED (group, TRANSPOSE_ROWS / 4) {
        uint64_t four = 0;
        UNROLLED (i, 4)
            four |= (uint64_t)sb_read_u16(blocks + (4 * group + i) * row_bytes) << (16 * i);
        memcpy(scales + group * sizeof four, &four, sizeof four);
    }
}

/* n_blocks records from `width` rows of GGUF blocks. Meanwhile as many bytes are prefetched from `ahead` on.
 */
static __attribute__((noinline)) void pack_records(const uint8_t *src, size_t row_bytes, uint8_t *records,
                                                   size_t width, size_t n_blocks, uintptr_t ahead) {
    const size_t record_bytes = width * SB_Q4_0_BLOCK_BYTES;
    size_t lane = 0;
    for (; lane + TRANSPOSE_ROWS <= width; lane += TRANSPOSE_ROWS) {
        for (size_t block = 0; block < n_blocks; block++, ahead += TRANSPOSE_ROWS * SB_Q4_0_BLOCK_BYTES) {
            prefetch(ahead, TRANSPOSE_ROWS * SB_Q4_0_BLOCK_BYTES);
            const uint8_t *first = src + lane * row_bytes + block * SB_Q4_0_BLOCK_BYTES;
            uint8_t *record = records + block * record_bytes;
            transpose_codes(first + sizeof(uint16_t), row_bytes, record + sb_quad_offset(width, 0, lane),
                            width * SB_QUAD_BYTES);

            gather_scales(first, row_bytes, record + sb_scale_offset(lane));
        }
    }
    for (; lane < width; lane++)
        for (size_t block = 0; block < n_blocks; block++)
            sb_pack_block(src + lane * row_bytes + block * SB_Q4_0_BLOCK_BYTES,
                          records + block * record_bytes, width, lane);
}

SB_INLINE void pack(const uint8_t *src, uint8_t *dst, size_t rows, size_t n_blocks) {
    const size_t row_bytes = n_blocks * SB_Q4_0_BLOCK_BYTES;
    for (size_t row = 0; row < rows; row += SB_PANEL_ROWS)
        pack_records(src + row * row_bytes, row_bytes, dst + row * row_bytes, sb_panel_width(rows, row),
                     n_blocks, (uintptr_t)src + (row + SB_PANEL_ROWS) * row_bytes);
}

SB_INLINE void multiply_unpacked(const sb_product *p) {
    _Alignas(LINE_BYTES) uint8_t records[STACK_RECORDS * RECORD_BYTES + SB_PACKED_SLACK_BYTES];
    /* Packing does the prefetching, so the tiles are pointed at lines that are already here. */
    panel_product panel = {
        .records = records, .x_stride = p->n_blocks, .y_stride = p->y_stride, .ahead = (uintptr_t)records};
    const size_t row_bytes = p->n_blocks * SB_Q4_0_BLOCK_BYTES;
    for (size_t row = p->first_row; row < p->end_row; row += SB_PANEL_ROWS) {
        const uint8_t *src = p->weights + row * row_bytes;
        panel.width = panel.end_lane = sb_panel_width(p->end_row, row);
        for (size_t block = 0; block < p->n_blocks; block += panel.n_blocks) {
            panel.n_blocks = next_share(p->n_blocks - block, STACK_RECORDS);
            panel.resume = block > 0;
            /* The next panel is fetched in the order of its addresses, not in that of its use. */
            pack_records(src + block * SB_Q4_0_BLOCK_BYTES, row_bytes, records, panel.width, panel.n_blocks,
                         (uintptr_t)src + SB_PANEL_ROWS * row_bytes + block * RECORD_BYTES);
            if (panel.width < SB_PANEL_ROWS)
                memset(records + panel.n_blocks * panel.width * SB_Q4_0_BLOCK_BYTES, 0,
                       SB_PACKED_SLACK_BYTES);
            multiply_panel(&panel, p->x + block, p->y + row, p->batch);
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
