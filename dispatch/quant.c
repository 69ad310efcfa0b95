#include "dispatch/arguments.h"
#include "dispatch/call.h"

size_t sb_q8_0_size(size_t n) {
    return n % SB_BLOCK_LENGTH == 0 ? sb_size_mul(n / SB_BLOCK_LENGTH, SB_Q8_0_BLOCK_BYTES) : SIZE_MAX;
}

SB_INLINE sb_status quantise(sb_quantise_kernel *kernel, const float *src, void *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(dst, src, sizeof *src, n));
    /* The output is a small part of the traffic and is never streamed. */
    const sb_call call = sb_call_begin(0);
    const sb_status status = kernel(src, dst, n);
    sb_call_end(call);
    return status;
}

sb_status sb_f32_to_q4_0(const float *src, void *dst, size_t n) {
    return quantise(sb_f32_to_q4_0_for(sb_tiers()), src, dst, n);
}

sb_status sb_f32_to_q8_0(const float *src, void *dst, size_t n) {
    return quantise(sb_f32_to_q8_0_for(sb_tiers()), src, dst, n);
}

sb_status sb_q8_0_to_f32(const void *src, float *dst, size_t n) {
    SB_RETURN_IF_REFUSED(sb_check_blocks(src, dst, sizeof *dst, n));
    sb_call_flat(sb_q8_0_to_f32_for(sb_tiers()), src, dst, n, n * sizeof *dst);
    return SB_OK;
}
