#include "dispatch/call.h"
#include "kernels/floats.h"

void sb_f32_fill(float value, float *dst, size_t n) {
    const sb_call call = sb_integer_call_begin(n * sizeof *dst);
    sb_f32_fill_for(sb_tiers())(sb_bits_of(value), dst, n, call.store);
    sb_call_end(call);
}

void sb_f32_add(const float *a, const float *b, float *dst, size_t n) {
    /* In place, the output's lines are in the cache already, and streaming would only evict them. */
    const sb_call call = sb_call_begin(dst == a || dst == b ? 0 : n * sizeof *dst);
    sb_f32_add_for(sb_tiers())(a, b, dst, n, call.store);
    sb_call_end(call);
}
