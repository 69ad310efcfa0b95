/* Where things are in a q4_0 panel, and the kernels that move blocks into and out of one. */
#ifndef SB_KERNELS_Q4_PANEL_H
#define SB_KERNELS_Q4_PANEL_H

#include "kernels/kernel.h"

/* In these layouts a record is one or two runs of 16 bytes, each holding 32 rows just as a block's 16 bytes
 * hold 32 values. Only the reference repacks other layouts. */
SB_INLINE bool sb_layout_is_tuned(sb_panel_layout layout) {
    return layout.zip == 16 && (layout.rows == 32 || layout.rows == 64);
}

SB_INLINE size_t sb_group_bytes(sb_panel_layout layout) {
    return (size_t)layout.rows * SB_Q4_0_BLOCK_BYTES;
}

SB_INLINE size_t sb_scales_offset(sb_panel_layout layout) {
    return layout.scales_last ? (size_t)layout.rows * 16 : 0;
}

SB_INLINE size_t sb_record_offset(sb_panel_layout layout, size_t col) {
    return (layout.scales_last ? 0 : (size_t)layout.rows * 2) + col * (layout.rows / 2);
}

typedef struct {
    size_t byte;
    unsigned shift;
} sb_nibble;

/* A row's code within a record. zip = 0 pairs rows as zip = 1 does. */
SB_INLINE sb_nibble sb_nibble_of_row(sb_panel_layout layout, uint32_t row) {
    const uint32_t zip = layout.zip ? layout.zip : 1;
    return (sb_nibble){row / zip / 2 * zip + row % zip, row / zip % 2 * 4};
}

/* A value's code within a block. */
SB_INLINE sb_nibble sb_nibble_of_value(size_t index) {
    return (sb_nibble){2 + index % 16, index < 16 ? 0u : 4u};
}

SB_INLINE unsigned sb_read_nibble(const uint8_t *bytes, sb_nibble at) {
    return bytes[at.byte] >> at.shift & 15u;
}

/* One panel, of which the first `rows` rows are in the matrix. Each has n_blocks blocks. */
typedef void sb_to_panel_kernel(const uint8_t *blocks, uint8_t *panel, size_t rows, size_t n_blocks,
                                sb_panel_layout layout);
typedef void sb_from_panel_kernel(const uint8_t *panel, uint8_t *blocks, size_t rows, size_t n_blocks,
                                  sb_panel_layout layout);

#endif
