/* What surrounds every call of a kernel: the default floating-point mode, and the choice of stores.
 *
 *     const sb_call call = sb_call_begin(output_bytes);
 *     sb_<name>_for(sb_tiers())(..., call.store);
 *     sb_call_end(call);
 *
 * Keep floating-point arithmetic in the kernel: the compiler may move it out from between the two. */
#ifndef SB_DISPATCH_CALL_H
#define SB_DISPATCH_CALL_H

#include "dispatch/platform/fp_mode.h"
#include "dispatch/streaming.h"
#include "dispatch/tier.h"

typedef struct {
    sb_fp_mode caller_mode;
    sb_store store;
} sb_call;

static inline bool sb_fp_is_default(sb_fp_mode mode) {
    return (mode & SB_FP_CONTROL_BITS) == SB_FP_DEFAULT;
}

/* For a kernel without floating-point instructions, which no mode can affect. */
SB_INLINE sb_call sb_integer_call_begin(size_t output_bytes) {
    return (sb_call){SB_FP_DEFAULT, sb_store_for(output_bytes)};
}

SB_INLINE sb_call sb_call_begin(size_t output_bytes) {
    const sb_fp_mode mode = sb_fp_get();
    if (SB_UNLIKELY(!sb_fp_is_default(mode)))
        sb_fp_set(SB_FP_DEFAULT);
    return (sb_call){mode, sb_store_for(output_bytes)};
}

SB_INLINE void sb_call_end(sb_call call) {
    if (SB_UNLIKELY(call.store == SB_STORE_STREAMING))
        sb_cpu_store_fence();
    if (SB_UNLIKELY(!sb_fp_is_default(call.caller_mode)))
        sb_fp_set(call.caller_mode);
}

SB_INLINE void sb_call_flat(sb_flat_kernel *kernel, const void *src, void *dst, size_t n,
                            size_t output_bytes) {
    const sb_call call = sb_call_begin(output_bytes);
    kernel(src, dst, n, call.store);
    sb_call_end(call);
}

#endif
