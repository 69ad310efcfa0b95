/* What the integer and the float epilogue share: output types, and how a plan and a tile are read.
 *
 * In a plan, min and max lie within the type, and each array is null or holds 32-bit words. The float mode
 * keeps the bits of its scale in `multiplier` and its zero point in `post`. */
#ifndef SB_KERNELS_REQUANT_TILE_H
#define SB_KERNELS_REQUANT_TILE_H

#include "kernels/kernel.h"

#include <string.h>

/* n 32-bit inputs under a per-tensor plan. */
typedef void sb_epilogue_kernel(const void *src, void *dst, size_t n, const sb_requant_plan *plan,
                                sb_store store);

/* A tile that is not empty and lies within the plan's channels. */
typedef void sb_tile_kernel(const sb_tile *tile, const sb_requant_plan *plan);

SB_INLINE size_t sb_int_bytes(sb_int_type type) {
    return type == SB_INT32 ? 4 : type == SB_INT16 ? 2 : 1;
}

SB_INLINE sb_bounds sb_int_range(sb_int_type type) {
    const sb_bounds range = {type == SB_INT8    ? INT8_MIN
                             : type == SB_UINT8 ? 0
                             : type == SB_INT16 ? INT16_MIN
                                                : INT32_MIN,
                             type == SB_INT8    ? INT8_MAX
                             : type == SB_UINT8 ? UINT8_MAX
                             : type == SB_INT16 ? INT16_MAX
                                                : INT32_MAX};
    return range;
}

SB_INLINE int32_t sb_word_at(const void *words, size_t i) {
    int32_t word;
    memcpy(&word, (const uint8_t *)words + i * sizeof word, sizeof word);
    return word;
}

/* Element i of an array that may be null. */
SB_INLINE int32_t sb_word_or(const void *words, size_t i, int32_t otherwise) {
    return words ? sb_word_at(words, i) : otherwise;
}

SB_INLINE const int32_t *sb_src_row(const sb_tile *tile, size_t row) {
    return (const int32_t *)((const uint8_t *)tile->src + row * tile->src_stride_bytes);
}

SB_INLINE uint8_t *sb_dst_row(const sb_tile *tile, size_t row) {
    return (uint8_t *)tile->dst + row * tile->dst_stride_bytes;
}

#endif
