#include "dispatch/arguments.h"
#include "dispatch/unchecked.h"

size_t sb_q4_0_size(size_t n) {
    return n % SB_BLOCK_LENGTH == 0 ? sb_size_mul(n / SB_BLOCK_LENGTH, SB_Q4_0_BLOCK_BYTES) : SIZE_MAX;
}

sb_status sb_q4_0_to_f32(const void *src, float *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(src, dst, sizeof *dst, n));
    sb_run_q4_0_to_f32(sb_tiers_or_zero(), src, dst, n);
    return SB_OK;
}

sb_status sb_q4_0_to_f16(const void *src, uint16_t *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(src, dst, sizeof *dst, n));
    sb_run_flat(sb_q4_0_to_f16_for, sb_tiers_or_zero(), SB_ANY_MODE_ON_AVX512, src, dst, n, n * sizeof *dst);
    return SB_OK;
}
