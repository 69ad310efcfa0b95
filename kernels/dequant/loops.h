/* The loops of the tiers with a fixed vector length. Blocks and panels share one step: 16 bytes of codes
 * times 32 scales, which are all the same for a block and one a row for a panel.
 *
 * A tier's file defines the type scales32 and includes its sb_writer before this, and then supplies the four
 * functions declared here. */
#ifndef SB_KERNELS_DEQUANT_LOOPS_H
#define SB_KERNELS_DEQUANT_LOOPS_H

#include "kernels/dequant/common.h"

SB_INLINE scales32 repeat_scale(const uint8_t *scale);
SB_INLINE scales32 load_scales(const uint8_t *scales);

/* Whether 32 scales at `first` and 32 at `second` are all finite. */
SB_INLINE bool all_finite(const uint8_t *first, const uint8_t *second);

/* Appends the values of the 16 low nibbles, then of the 16 high ones. */
SB_INLINE void put_values(sb_writer *out, const uint8_t *codes, scales32 scales, bool finite, sb_type type);

SB_INLINE void walk_blocks(const uint8_t *block, sb_writer out, size_t n, sb_type type) {
    SB_UNROLL(2)
    for (; n > 0; n -= SB_BLOCK_LENGTH, block += SB_Q4_0_BLOCK_BYTES) {
        if (SB_UNLIKELY(!scale_is_finite(sb_read_u16(block))))
            put_values(&out, block + 2, repeat_scale(block), false, type);
        else
            put_values(&out, block + 2, repeat_scale(block), true, type);
    }
    sb_writer_finish(&out);
}

/* A pair of 16-byte runs is two records of a 32-row panel, or the halves of one record of a 64-row panel. */
SB_INLINE void walk_panel(const uint8_t *group, sb_writer out, size_t k, sb_panel_layout layout,
                          sb_type type) {
    for (; k > 0; k -= SB_BLOCK_LENGTH, group += sb_group_bytes(layout)) {
        const uint8_t *scales = group + sb_scales_offset(layout);
        const uint8_t *last_scales = scales + 2 * (size_t)(layout.rows - 32);
        const scales32 first = load_scales(scales);
        const scales32 second = load_scales(last_scales);
        const uint8_t *codes = group + sb_record_offset(layout, 0);
        const uint8_t *const end = group + sb_record_offset(layout, SB_BLOCK_LENGTH);
        if (SB_UNLIKELY(!all_finite(scales, last_scales))) {
            for (; codes != end; codes += 32) {
                put_values(&out, codes, first, false, type);
                put_values(&out, codes + 16, second, false, type);
            }
        }
        for (; codes != end; codes += 64) {
            put_values(&out, codes, first, true, type);
            put_values(&out, codes + 16, second, true, type);
            put_values(&out, codes + 32, first, true, type);
            put_values(&out, codes + 48, second, true, type);
        }
    }
    sb_writer_finish(&out);
}

SB_INLINE void from_blocks(const uint8_t *src, uint8_t *dst, size_t n, sb_store store, sb_type type) {
    SB_WITH_WRITER(out, dst, n * value_bytes(type), store, walk_blocks(src, out, n, type));
}

SB_INLINE void from_panel(const uint8_t *src, uint8_t *dst, size_t k, sb_panel_layout layout, sb_store store,
                          sb_type type) {
    SB_WITH_WRITER(out, dst, k * layout.rows * value_bytes(type), store,
                   walk_panel(src, out, k, layout, type));
}

#endif
