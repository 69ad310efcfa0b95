#include "dispatch/arguments.h"
#include "dispatch/unchecked.h"

size_t sb_q8_0_size(size_t n) {
    return n % SB_BLOCK_LENGTH == 0 ? sb_size_mul(n / SB_BLOCK_LENGTH, SB_Q8_0_BLOCK_BYTES) : SIZE_MAX;
}

sb_status sb_f32_to_q4_0(const float *src, void *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(dst, src, sizeof *src, n));
    return sb_run_f32_to_q4_0(sb_tiers(), src, dst, n);
}

sb_status sb_f32_to_q8_0(const float *src, void *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(dst, src, sizeof *src, n));
    return sb_run_f32_to_q8_0(sb_tiers(), src, dst, n);
}

sb_status sb_q8_0_to_f32(const void *src, float *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(src, dst, sizeof *dst, n));
    sb_run_q8_0_to_f32(sb_tiers_or_zero(), src, dst, n);
    return SB_OK;
}
