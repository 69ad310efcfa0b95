/* Conversion between f32 and the 16-bit formats. Include <samebits.h>. */
#ifndef SAMEBITS_CONVERT_H
#define SAMEBITS_CONVERT_H

#include "base.h"

/* Exact. A NaN keeps its sign and payload and becomes quiet. */
SB_API void sb_f16_to_f32(const uint16_t *src, float *dst, size_t n);

/* Exact: a shift by 16 bits, which leaves every NaN as it is. */
SB_API void sb_bf16_to_f32(const uint16_t *src, float *dst, size_t n);

/* Round to nearest, ties to even, with subnormals, and to infinity on overflow. A NaN keeps its sign and top
 * payload bits and becomes quiet. */
SB_API void sb_f32_to_f16(const float *src, uint16_t *dst, size_t n);
SB_API void sb_f32_to_bf16(const float *src, uint16_t *dst, size_t n);

/* The same for `rows` runs of `cols` elements. A stride is the distance from the start of one row to the
 * start of the next: at least a row, and a multiple of the element size. Bytes between rows are not touched.
 */
SB_API sb_status sb_f16_to_f32_2d(const uint16_t *src, size_t src_stride_bytes, float *dst,
                                  size_t dst_stride_bytes, size_t rows, size_t cols);
SB_API sb_status sb_bf16_to_f32_2d(const uint16_t *src, size_t src_stride_bytes, float *dst,
                                   size_t dst_stride_bytes, size_t rows, size_t cols);
SB_API sb_status sb_f32_to_f16_2d(const float *src, size_t src_stride_bytes, uint16_t *dst,
                                  size_t dst_stride_bytes, size_t rows, size_t cols);
SB_API sb_status sb_f32_to_bf16_2d(const float *src, size_t src_stride_bytes, uint16_t *dst,
                                   size_t dst_stride_bytes, size_t rows, size_t cols);

#endif
