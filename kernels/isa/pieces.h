/* Loads and stores of under 8 bytes, for tiers that have no usable masked access. */
#ifndef SB_KERNELS_ISA_PIECES_H
#define SB_KERNELS_ISA_PIECES_H

#include "kernels/kernel.h"

#include <string.h>

/* The first `bytes` bytes, 0 to 7, padded with zeros. */
SB_INLINE uint64_t sb_load_piece(const uint8_t *src, size_t bytes) {
    uint64_t value = 0;
    if (bytes & 1)
        value = src[bytes - 1];
    if (bytes & 2) {
        uint16_t two;
        memcpy(&two, src + (bytes & 4), sizeof two);
        value = value << 16 | two;
    }
    if (bytes & 4) {
        uint32_t four;
        memcpy(&four, src, sizeof four);
        value = value << 32 | four;
    }
    return value;
}

SB_INLINE void sb_store_piece(uint8_t *dst, uint64_t value, size_t bytes) {
    if (bytes & 4) {
        const uint32_t four = (uint32_t)value;
        memcpy(dst, &four, sizeof four);
        value >>= 32;
    }
    if (bytes & 2) {
        const uint16_t two = (uint16_t)value;
        memcpy(dst + (bytes & 4), &two, sizeof two);
        value >>= 16;
    }
    if (bytes & 1)
        dst[bytes - 1] = (uint8_t)value;
}

#endif
