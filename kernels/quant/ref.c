#include "kernels/quant/block.h"
#include "kernels/registry.h"

SB_INLINE sb_status quantise(const float *src, uint8_t *dst, size_t n, size_t block_bytes,
                             void quantise_block(const float *, uint8_t *)) {
    uint16_t greatest = 0;
    for (size_t i = 0; i < n; i += SB_BLOCK_LENGTH, dst += block_bytes) {
        quantise_block(src + i, dst);
        const uint16_t magnitude = sb_scale_magnitude(dst);
        if (magnitude > greatest)
            greatest = magnitude;
    }
    return sb_status_of_scale(greatest);
}

sb_status sb_f32_to_q4_0_scalar(const float *src, void *dst, size_t n, sb_store store) {
    (void)store;
    return quantise(src, dst, n, SB_Q4_0_BLOCK_BYTES, sb_quantise_q4_0_block);
}

sb_status sb_f32_to_q8_0_scalar(const float *src, void *dst, size_t n, sb_store store) {
    (void)store;
    return quantise(src, dst, n, SB_Q8_0_BLOCK_BYTES, sb_quantise_q8_0_block);
}

void sb_q8_0_to_f32_scalar(const void *src, void *dst, size_t n, sb_store store) {
    (void)store;
    for (size_t b = 0; b < n / SB_BLOCK_LENGTH; b++)
        sb_dequantise_q8_0_block((const uint8_t *)src + b * SB_Q8_0_BLOCK_BYTES,
                                 (float *)dst + b * SB_BLOCK_LENGTH);
}
