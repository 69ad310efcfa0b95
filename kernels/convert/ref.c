#include "kernels/convert/element.h"
#include "kernels/registry.h"

SB_INLINE void convert(const uint8_t *src, uint8_t *dst, size_t n, sb_store store, sb_conversion conversion) {
    (void)store;
    for (size_t i = 0; i < n; i++)
        sb_convert_element(src + i * sb_src_bytes(conversion), dst + i * sb_dst_bytes(conversion),
                           conversion);
}

void sb_f16_to_f32_scalar(const void *src, void *dst, size_t n, sb_store store) {
    convert(src, dst, n, store, SB_F16_TO_F32);
}

void sb_f32_to_f16_scalar(const void *src, void *dst, size_t n, sb_store store) {
    convert(src, dst, n, store, SB_F32_TO_F16);
}

void sb_bf16_to_f32_scalar(const void *src, void *dst, size_t n, sb_store store) {
    convert(src, dst, n, store, SB_BF16_TO_F32);
}

void sb_f32_to_bf16_scalar(const void *src, void *dst, size_t n, sb_store store) {
    convert(src, dst, n, store, SB_F32_TO_BF16);
}

void sb_convert_2d_scalar(const sb_grid *grid, sb_store store) {
    for (size_t row = 0; row < grid->rows; row++)
        convert(grid->src + row * grid->src_stride_bytes, grid->dst + row * grid->dst_stride_bytes,
                grid->cols, store, grid->conversion);
}
