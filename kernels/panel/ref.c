#include "kernels/convert/element.h"
#include "kernels/registry.h"

void sb_transpose_scalar(const sb_grid *grid) {
    const size_t src_bytes = sb_src_bytes(grid->conversion);
    const size_t dst_bytes = sb_dst_bytes(grid->conversion);
    for (size_t row = 0; row < grid->rows; row++)
        for (size_t col = 0; col < grid->cols; col++)
            sb_convert_element(grid->src + row * grid->src_stride_bytes + col * src_bytes,
                               grid->dst + col * grid->dst_stride_bytes + row * dst_bytes, grid->conversion);
}
