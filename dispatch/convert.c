#include "dispatch/arguments.h"
#include "dispatch/unchecked.h"

void sb_f16_to_f32(const uint16_t *src, float *dst, size_t n) {
    sb_run_f16_to_f32(sb_tiers_or_zero(), src, dst, n);
}

void sb_bf16_to_f32(const uint16_t *src, float *dst, size_t n) {
    sb_run_bf16_to_f32(sb_tiers_or_zero(), src, dst, n);
}

void sb_f32_to_f16(const float *src, uint16_t *dst, size_t n) {
    sb_run_f32_to_f16(sb_tiers_or_zero(), src, dst, n);
}

void sb_f32_to_bf16(const float *src, uint16_t *dst, size_t n) {
    sb_run_f32_to_bf16(sb_tiers_or_zero(), src, dst, n);
}

SB_INLINE sb_status convert_2d(const void *src, size_t src_stride_bytes, void *dst, size_t dst_stride_bytes,
                               size_t rows, size_t cols, sb_conversion conversion) {
    const size_t src_bytes = sb_src_bytes(conversion);
    const size_t dst_bytes = sb_dst_bytes(conversion);
    SB_RETURN_IF_REFUSED(sb_check_strided(src, src_stride_bytes, rows, cols, src_bytes));
    SB_RETURN_IF_REFUSED(sb_check_strided(dst, dst_stride_bytes, rows, cols, dst_bytes));
    if (rows == 0 || cols == 0)
        return SB_OK;

    sb_grid grid = {src, dst, src_stride_bytes, dst_stride_bytes, rows, cols, conversion};
    if (src_stride_bytes == cols * src_bytes && dst_stride_bytes == cols * dst_bytes) {
        grid.rows = 1;
        grid.cols = rows * cols;
    }
    const sb_tier_set tiers = sb_tiers_for_rows_of(grid.cols);
    const sb_call call = sb_call_begin_on(tiers, sb_any_mode_tiers(conversion), rows * cols * dst_bytes);
    sb_convert_2d_for(tiers)(&grid, call.store);
    sb_call_end(call);
    return SB_OK;
}

sb_status sb_f16_to_f32_2d(const uint16_t *src, size_t src_stride_bytes, float *dst, size_t dst_stride_bytes,
                           size_t rows, size_t cols) {
    return convert_2d(src, src_stride_bytes, dst, dst_stride_bytes, rows, cols, SB_F16_TO_F32);
}

sb_status sb_bf16_to_f32_2d(const uint16_t *src, size_t src_stride_bytes, float *dst, size_t dst_stride_bytes,
                            size_t rows, size_t cols) {
    return convert_2d(src, src_stride_bytes, dst, dst_stride_bytes, rows, cols, SB_BF16_TO_F32);
}

sb_status sb_f32_to_f16_2d(const float *src, size_t src_stride_bytes, uint16_t *dst, size_t dst_stride_bytes,
                           size_t rows, size_t cols) {
    return convert_2d(src, src_stride_bytes, dst, dst_stride_bytes, rows, cols, SB_F32_TO_F16);
}

sb_status sb_f32_to_bf16_2d(const float *src, size_t src_stride_bytes, uint16_t *dst, size_t dst_stride_bytes,
                            size_t rows, size_t cols) {
    return convert_2d(src, src_stride_bytes, dst, dst_stride_bytes, rows, cols, SB_F32_TO_BF16);
}
