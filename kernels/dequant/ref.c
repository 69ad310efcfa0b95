#include "kernels/floats.h"
#include "kernels/registry.h"

/* Four bits times eleven are exact in f32. The subtraction comes first, so that a zero takes the scale's
 * sign. */
SB_INLINE void put(void *dst, size_t index, sb_type type, unsigned code, float scale) {
    const float value = sb_canonical((float)((int)code - 8) * scale);
    if (type == SB_TYPE_F32)
        ((float *)dst)[index] = value;
    else
        ((uint16_t *)dst)[index] = sb_narrow_f16(value);
}

SB_INLINE void from_blocks(const uint8_t *block, void *dst, size_t n, sb_type type) {
    for (size_t first = 0; first < n; first += SB_BLOCK_LENGTH, block += SB_Q4_0_BLOCK_BYTES) {
        const float scale = sb_widen_f16(sb_read_u16(block));
        for (size_t i = 0; i < SB_BLOCK_LENGTH; i++)
            put(dst, first + i, type, sb_read_nibble(block, sb_nibble_of_value(i)), scale);
    }
}

SB_INLINE void from_panel(const uint8_t *group, void *dst, size_t k, sb_panel_layout layout, sb_type type) {
    for (size_t first = 0; first < k; first += SB_BLOCK_LENGTH, group += sb_group_bytes(layout)) {
        for (uint32_t row = 0; row < layout.rows; row++) {
            const float scale = sb_widen_f16(sb_read_u16(group + sb_scales_offset(layout) + 2 * (size_t)row));
            const sb_nibble at = sb_nibble_of_row(layout, row);
            for (size_t col = 0; col < SB_BLOCK_LENGTH; col++)
                put(dst, (first + col) * layout.rows + row, type,
                    sb_read_nibble(group + sb_record_offset(layout, col), at), scale);
        }
    }
}

void sb_q4_0_to_f32_scalar(const void *src, void *dst, size_t n, sb_store store) {
    (void)store;
    from_blocks(src, dst, n, SB_TYPE_F32);
}

void sb_q4_0_to_f16_scalar(const void *src, void *dst, size_t n, sb_store store) {
    (void)store;
    from_blocks(src, dst, n, SB_TYPE_F16);
}

void sb_q4_0_panel_to_f32_scalar(const void *src, void *dst, size_t k, sb_panel_layout layout,
                                 sb_store store) {
    (void)store;
    from_panel(src, dst, k, layout, SB_TYPE_F32);
}

void sb_q4_0_panel_to_f16_scalar(const void *src, void *dst, size_t k, sb_panel_layout layout,
                                 sb_store store) {
    (void)store;
    from_panel(src, dst, k, layout, SB_TYPE_F16);
}
