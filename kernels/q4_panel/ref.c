#include "kernels/registry.h"

#include <string.h>

void sb_q4_0_to_panels_scalar(const uint8_t *blocks, uint8_t *panel, size_t rows, size_t n_blocks,
                              sb_panel_layout layout) {
    for (size_t b = 0; b < n_blocks; b++) {
        uint8_t *group = memset(panel + b * sb_group_bytes(layout), 0, sb_group_bytes(layout));
        for (uint32_t row = 0; row < layout.rows; row++) {
            const uint8_t *block = blocks + ((row < rows ? row : 0) * n_blocks + b) * SB_Q4_0_BLOCK_BYTES;
            const sb_nibble at = sb_nibble_of_row(layout, row);
            memcpy(group + sb_scales_offset(layout) + 2 * (size_t)row, block, 2);
            for (size_t col = 0; col < SB_BLOCK_LENGTH; col++)
                group[sb_record_offset(layout, col) + at.byte] |=
                    (uint8_t)(sb_read_nibble(block, sb_nibble_of_value(col)) << at.shift);
        }
    }
}

void sb_q4_0_from_panels_scalar(const uint8_t *panel, uint8_t *blocks, size_t rows, size_t n_blocks,
                                sb_panel_layout layout) {
    for (size_t b = 0; b < n_blocks; b++) {
        const uint8_t *group = panel + b * sb_group_bytes(layout);
        for (uint32_t row = 0; row < rows; row++) {
            uint8_t *block = blocks + (row * n_blocks + b) * SB_Q4_0_BLOCK_BYTES;
            const sb_nibble at = sb_nibble_of_row(layout, row);
            memcpy(block, group + sb_scales_offset(layout) + 2 * (size_t)row, 2);
            for (size_t j = 0; j < 16; j++)
                block[2 + j] = (uint8_t)(sb_read_nibble(group + sb_record_offset(layout, j), at) |
                                         sb_read_nibble(group + sb_record_offset(layout, j + 16), at) << 4);
        }
    }
}
