/* The walk over a panel's groups, for every tier. A tier's file supplies the function declared here. */
#ifndef SB_KERNELS_Q4_PANEL_LOOPS_H
#define SB_KERNELS_Q4_PANEL_LOOPS_H

#include "kernels/registry.h"

#include <string.h>

/* Writes 16 bytes of each of a group's 32 records, from the 16 bytes of codes at `codes + starts[row]` for 32
 * rows. With a and b the bytes j of rows l and l + 16, byte l of record j is the low nibbles of a and b, and
 * byte l of record j + 16 their high nibbles. So it is an exchange of nibbles and two 16 x 16 transpositions.
 */
SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes);

SB_INLINE void pack_panel(const uint8_t *blocks, uint8_t *panel, size_t rows, size_t n_blocks,
                          sb_panel_layout layout) {
    size_t starts[64];
    for (size_t row = 0; row < 64; row++)
        starts[row] = row < rows ? row * n_blocks * SB_Q4_0_BLOCK_BYTES : 0;

    for (size_t b = 0; b < n_blocks; b++, blocks += SB_Q4_0_BLOCK_BYTES, panel += sb_group_bytes(layout)) {
        for (size_t first = 0; first < layout.rows; first += 32) {
            SB_UNROLL(8)
            for (size_t row = first; row < first + 32; row++)
                memcpy(panel + sb_scales_offset(layout) + 2 * row, blocks + starts[row], 2);
            pack_codes(blocks + 2, starts + first, panel + sb_record_offset(layout, 0) + first / 2,
                       layout.rows / 2);
        }
    }
}

#endif
