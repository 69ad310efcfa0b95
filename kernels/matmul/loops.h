/* The loops around the tile, for every tier: panels, ragged edges and cache blocking. A tier first defines
 * what tile.h and packing.h ask for. */
#ifndef SB_KERNELS_MATMUL_LOOPS_H
#define SB_KERNELS_MATMUL_LOOPS_H

#include "kernels/matmul/packing.h"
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

/* Holds the one copy of each size of tile. It writes whole tiles, so it may write any of the 32 lanes. A tier
 * whose lanes are not rows defines OWN_TILES, and this function. */
static __attribute__((noinline)) void multiply_vectors(panel_product *p, size_t vectors);

#ifndef OWN_TILES
static void multiply_vectors(panel_product *p, size_t vectors) {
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
#endif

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

SB_INLINE void multiply_unpacked(const sb_product *p) {
    _Alignas(LINE_BYTES) uint8_t records[STACK_RECORDS * RECORD_BYTES + SB_PACKED_SLACK_BYTES];
    panel_product panel = {.records = records, .x_stride = p->n_blocks, .y_stride = p->y_stride};
    const size_t row_bytes = p->n_blocks * SB_Q4_0_BLOCK_BYTES;
    for (size_t row = p->first_row; row < p->end_row; row += SB_PANEL_ROWS) {
        const uint8_t *src = p->weights + row * row_bytes;
        panel.ahead = (uintptr_t)src; /* and stays there: packing does the prefetching */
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

#define SB_PRODUCT_VARIANTS(tier)                                                                            \
    void sb_q4_0_matmul_##tier(const sb_product *product) {                                                  \
        multiply_packed(product);                                                                            \
    }                                                                                                        \
    void sb_q4_0_matvec_##tier(const sb_product *product) {                                                  \
        multiply_unpacked(product);                                                                          \
    }

#endif
