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

/* A process that may use one of these tiers runs a variant that needs no particular floating-point mode. */
enum {
    SB_ANY_MODE_ON_ALL = SB_TIER_BIT(SB_TIER_scalar),
    SB_ANY_MODE_ON_AVX512 = SB_TIER_BIT(SB_TIER_avx512),
    SB_ANY_MODE_ON_AVX2 = SB_TIER_BIT(SB_TIER_avx2) | SB_ANY_MODE_ON_AVX512,
};

SB_INLINE sb_call sb_call_begin_on(sb_tier_set tiers, sb_tier_set any_mode_tiers, size_t output_bytes) {
    return tiers & any_mode_tiers ? sb_integer_call_begin(output_bytes) : sb_call_begin(output_bytes);
}

/* True for the usual call, which needs nothing before or after its kernel and so can jump to it. That is
 * worth a few nanoseconds, as long as a short call takes: AMD cores need 20 cycles just to read MXCSR. */
SB_INLINE bool sb_can_jump(sb_tier_set tiers, sb_tier_set any_mode_tiers, size_t output_bytes) {
    if (SB_UNLIKELY(output_bytes >= atomic_load_explicit(&sb_streaming_floor, memory_order_relaxed)))
        return false;
    return !SB_UNLIKELY(!(tiers & any_mode_tiers)) || (tiers != 0 && sb_fp_is_default(sb_fp_get()));
}

/* One of the registry's sb_<name>_for functions. */
typedef sb_flat_kernel *sb_flat_chooser(sb_tier_set tiers);

/* `tiers` is zero before the first call has chosen them. */
SB_HIDDEN void sb_run_flat_guarded(const void *src, void *dst, size_t n, size_t output_bytes,
                                   sb_flat_chooser *choose, sb_tier_set tiers);

SB_INLINE void sb_run_flat(sb_flat_chooser *choose, sb_tier_set tiers, sb_tier_set any_mode_tiers,
                           const void *src, void *dst, size_t n, size_t output_bytes) {
    if (sb_can_jump(tiers, any_mode_tiers, output_bytes))
        choose(tiers)(src, dst, n, SB_STORE_CACHED);
    else
        sb_run_flat_guarded(src, dst, n, output_bytes, choose, tiers);
}

#endif
