/* The walks over a panel's groups, for every tier. A tier's file supplies the function declared here. */
#ifndef SB_KERNELS_Q4_PANEL_LOOPS_H
#define SB_KERNELS_Q4_PANEL_LOOPS_H

#include "kernels/registry.h"
#include "kernels/walk.h"

#include <string.h>

/* Writes 16 bytes of each of a group's 32 records, from the 16 bytes of codes at `codes + starts[row]` for 32
 * rows. With a and b the bytes j of rows l and l + 16, byte l of record j is the low nibbles of a and b, and
 * byte l of record j + 16 their high nibbles. So it is an exchange of nibbles and two 16 x 16 transpositions.
 */
SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes);

/* The hardware does not follow 32 rows at once. So each step asks for its share of the next panel's rows, in
 * the order of their addresses. */
SB_INLINE void prefetch_share(const uint8_t *blocks, size_t n_blocks, sb_panel_layout layout, size_t step) {
    enum { STEP_BYTES = 32 * SB_Q4_0_BLOCK_BYTES };
    sb_prefetch_lines(blocks, n_blocks * sb_group_bytes(layout) + step * STEP_BYTES, STEP_BYTES);
}

SB_INLINE void pack_panel(const uint8_t *blocks, uint8_t *panel, size_t rows, size_t n_blocks,
                          sb_panel_layout layout) {
    size_t starts[64];
    for (size_t row = 0; row < 64; row++)
        starts[row] = row < rows ? row * n_blocks * SB_Q4_0_BLOCK_BYTES : 0;

    for (size_t b = 0, step = 0; b < n_blocks; b++, panel += sb_group_bytes(layout)) {
        const uint8_t *block = blocks + b * SB_Q4_0_BLOCK_BYTES;
        for (size_t first = 0; first < layout.rows; first += 32) {
            prefetch_share(blocks, n_blocks, layout, step++);
            SB_UNROLL(8)
            for (size_t row = first; row < first + 32; row++)
                memcpy(panel + sb_scales_offset(layout) + 2 * row, block + starts[row], 2);
            pack_codes(block + 2, starts + first, panel + sb_record_offset(layout, 0) + first / 2,
                       layout.rows / 2);
        }
    }
}

/* pack_codes transposes 32 x 32 nibbles, and so is its own inverse. */
SB_INLINE void unpack_panel(const uint8_t *panel, uint8_t *blocks, size_t rows, size_t n_blocks,
                            sb_panel_layout layout) {
    const size_t row_bytes = n_blocks * SB_Q4_0_BLOCK_BYTES;
    size_t starts[32];
    for (size_t col = 0; col < 32; col++)
        starts[col] = sb_record_offset(layout, col);

    for (size_t first = 0; first < rows; first += 32) {
        const size_t count = sb_min_size(rows - first, 32);
        for (size_t b = 0; b < n_blocks; b++) {
            const uint8_t *group = panel + b * sb_group_bytes(layout);
            uint8_t *block = blocks + first * row_bytes + b * SB_Q4_0_BLOCK_BYTES;
            prefetch_share(blocks, n_blocks, layout, first / 32 * n_blocks + b);
            uint8_t codes[32 * 16];
            pack_codes(group + first / 2, starts, codes, 16);
            SB_UNROLL(8)
            for (size_t row = 0; row < count; row++, block += row_bytes) {
                memcpy(block, group + sb_scales_offset(layout) + 2 * (first + row), 2);
                memcpy(block + 2, codes + 16 * row, 16);
            }
        }
    }
}

#define SB_Q4_PANEL_VARIANTS(tier)                                                                           \
    void sb_q4_0_to_panels_##tier(const uint8_t *blocks, uint8_t *panel, size_t rows, size_t n_blocks,       \
                                  sb_panel_layout layout) {                                                  \
        pack_panel(blocks, panel, rows, n_blocks, layout);                                                   \
    }                                                                                                        \
    void sb_q4_0_from_panels_##tier(const uint8_t *panel, uint8_t *blocks, size_t rows, size_t n_blocks,     \
                                    sb_panel_layout layout) {                                                \
        unpack_panel(panel, blocks, rows, n_blocks, layout);                                                 \
    }

#endif
