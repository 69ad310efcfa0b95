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

/* Puts 32 consecutive nibbles in a block's order, in which byte j holds nibbles j and j + 16. */
SB_INLINE void regroup_nibbles(const uint8_t *src, uint8_t *codes) {
    typedef uint8_t bytes __attribute__((vector_size(16)));
    bytes in;
    memcpy(&in, src, sizeof in);
    const bytes low = in & 15, high = in >> 4;
    const bytes out =
        __builtin_shufflevector(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23) |
        __builtin_shufflevector(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31) << 4;
    memcpy(codes, &out, sizeof out);
}

/* Eight records of a 4-row panel make one step, in which the four scales repeat. */
SB_INLINE void walk_four_rows(const uint8_t *group, sb_writer out, size_t k, sb_panel_layout layout,
                              sb_type type) {
    for (; k > 0; k -= SB_BLOCK_LENGTH, group += sb_group_bytes(layout)) {
        uint64_t four, repeated[8];
        memcpy(&four, group + sb_scales_offset(layout), sizeof four);
        for (size_t i = 0; i < 8; i++)
            repeated[i] = four;
        const scales32 scales = load_scales((const uint8_t *)repeated);
        SB_UNROLL(4)
        for (size_t col = 0; col < SB_BLOCK_LENGTH; col += 8) {
            uint8_t codes[16];
            regroup_nibbles(group + sb_record_offset(layout, col), codes);
            put_values(&out, codes, scales, false, type);
        }
    }
    sb_writer_finish(&out);
}

SB_INLINE void from_blocks(const uint8_t *src, uint8_t *dst, size_t n, sb_store store, sb_type type) {
    SB_WITH_WRITER(out, dst, n * value_bytes(type), store, walk_blocks(src, out, n, type));
}

SB_INLINE void from_panel(const uint8_t *src, uint8_t *dst, size_t k, sb_panel_layout layout, sb_store store,
                          sb_type type) {
    if (SB_UNLIKELY(layout.rows == 4))
        SB_WITH_WRITER(out, dst, k * 4 * value_bytes(type), store, walk_four_rows(src, out, k, layout, type));
    else
        SB_WITH_WRITER(out, dst, k * layout.rows * value_bytes(type), store,
                       walk_panel(src, out, k, layout, type));
}

#endif
