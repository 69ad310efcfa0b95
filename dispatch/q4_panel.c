#include "dispatch/arguments.h"
#include "dispatch/unchecked.h"

static sb_status check_shape(size_t k, sb_panel_layout layout) {
    const bool possible =
        sb_layout_is_tuned(layout) ||
        (layout.rows != 0 && layout.rows % 2 == 0 && (layout.zip == 0 || layout.rows / 2 % layout.zip == 0));
    if (!possible)
        return SB_BAD_LAYOUT;
    return k % SB_BLOCK_LENGTH == 0 ? SB_OK : SB_PARTIAL_BLOCK;
}

size_t sb_q4_0_panels_size(size_t rows, size_t k, sb_panel_layout layout) {
    if (check_shape(k, layout) != SB_OK)
        return SIZE_MAX;
    const size_t groups = sb_size_mul(sb_divide_up(rows, layout.rows), k / SB_BLOCK_LENGTH);
    return sb_size_mul(sb_size_mul(groups, layout.rows), SB_Q4_0_BLOCK_BYTES);
}

SB_INLINE sb_status extract(sb_extract_chooser *choose, size_t value_bytes, const void *src, void *dst,
                            size_t k, sb_panel_layout layout) {
    SB_RETURN_IF_REFUSED(check_shape(k, layout));
    const size_t n = sb_size_mul(k, layout.rows);
    SB_RETURN_IF_REFUSED(n == SIZE_MAX ? SB_SIZE_OVERFLOW : sb_check_blocks(src, dst, value_bytes, n));
    sb_run_extractor(choose, value_bytes, sb_tiers(), src, dst, k, layout);
    return SB_OK;
}

sb_status sb_q4_0_panel_to_f32(const void *src, float *dst, size_t k, sb_panel_layout layout) {
    return extract(sb_q4_0_panel_to_f32_for, sizeof *dst, src, dst, k, layout);
}

sb_status sb_q4_0_panel_to_f16(const void *src, uint16_t *dst, size_t k, sb_panel_layout layout) {
    return extract(sb_q4_0_panel_to_f16_for, sizeof *dst, src, dst, k, layout);
}

/* A whole panel takes as many bytes as its rows did, so the offsets are the same on both sides. */
static sb_status for_each_panel(sb_to_panel_kernel *kernel, const uint8_t *src, uint8_t *dst, size_t rows,
                                size_t k, sb_panel_layout layout) {
    SB_RETURN_IF_REFUSED(check_shape(k, layout));
    SB_RETURN_IF_REFUSED(sb_check_pair(src, dst, sb_q4_0_panels_size(rows, k, layout), 1));
    const size_t n_blocks = k / SB_BLOCK_LENGTH;
    for (size_t row = 0; row < rows && n_blocks > 0; row += layout.rows) {
        const size_t offset = row * n_blocks * SB_Q4_0_BLOCK_BYTES;
        kernel(src + offset, dst + offset, sb_min_size(rows - row, layout.rows), n_blocks, layout);
    }
    return SB_OK;
}

static sb_tier_set repacking_tiers(sb_panel_layout layout) {
    return sb_layout_is_tuned(layout) ? sb_tiers() : SB_TIER_BIT(SB_TIER_scalar);
}

sb_status sb_q4_0_to_panels(const void *src, void *dst, size_t rows, size_t k, sb_panel_layout layout) {
    return for_each_panel(sb_q4_0_to_panels_for(repacking_tiers(layout)), src, dst, rows, k, layout);
}

sb_status sb_q4_0_from_panels(const void *src, void *dst, size_t rows, size_t k, sb_panel_layout layout) {
    return for_each_panel(sb_q4_0_from_panels_for(repacking_tiers(layout)), src, dst, rows, k, layout);
}
