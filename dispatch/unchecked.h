/* What follows the argument checks, for the operations that are also offered as function pointers. */
#ifndef SB_DISPATCH_UNCHECKED_H
#define SB_DISPATCH_UNCHECKED_H

#include "dispatch/call.h"

SB_INLINE sb_tier_set sb_any_mode_tiers(sb_conversion conversion) {
    return conversion == SB_BF16_TO_F32   ? SB_ANY_MODE_ON_ALL
           : conversion == SB_F32_TO_BF16 ? SB_ANY_MODE_ON_AVX2
                                          : SB_ANY_MODE_ON_AVX512;
}

SB_INLINE void sb_run_f16_to_f32(sb_tier_set tiers, const void *src, void *dst, size_t n) {
    sb_run_flat(sb_f16_to_f32_for, tiers, sb_any_mode_tiers(SB_F16_TO_F32), src, dst, n, n * sizeof(float));
}

SB_INLINE void sb_run_bf16_to_f32(sb_tier_set tiers, const void *src, void *dst, size_t n) {
    sb_run_flat(sb_bf16_to_f32_for, tiers, sb_any_mode_tiers(SB_BF16_TO_F32), src, dst, n, n * sizeof(float));
}

SB_INLINE void sb_run_f32_to_f16(sb_tier_set tiers, const void *src, void *dst, size_t n) {
    sb_run_flat(sb_f32_to_f16_for, tiers, sb_any_mode_tiers(SB_F32_TO_F16), src, dst, n,
                n * sizeof(uint16_t));
}

SB_INLINE void sb_run_f32_to_bf16(sb_tier_set tiers, const void *src, void *dst, size_t n) {
    sb_run_flat(sb_f32_to_bf16_for, tiers, sb_any_mode_tiers(SB_F32_TO_BF16), src, dst, n,
                n * sizeof(uint16_t));
}

SB_INLINE void sb_run_q4_0_to_f32(sb_tier_set tiers, const void *src, void *dst, size_t n) {
    sb_run_flat(sb_q4_0_to_f32_for, tiers, SB_ANY_MODE_ON_AVX512, src, dst, n, n * sizeof(float));
}

SB_INLINE void sb_run_q8_0_to_f32(sb_tier_set tiers, const void *src, void *dst, size_t n) {
    sb_run_flat(sb_q8_0_to_f32_for, tiers, SB_ANY_MODE_ON_AVX512, src, dst, n, n * sizeof(float));
}

/* A quantiser's input pushes its far smaller output out of the cache, so half the input decides on streaming.
 */
SB_INLINE sb_status sb_run_quantiser(sb_quantise_kernel *kernel, const float *src, void *dst, size_t n) {
    const sb_call call = sb_call_begin(n * sizeof *src / 2);
    const sb_status status = kernel(src, dst, n, call.store);
    sb_call_end(call);
    return status;
}

SB_INLINE sb_status sb_run_f32_to_q4_0(sb_tier_set tiers, const float *src, void *dst, size_t n) {
    return sb_run_quantiser(sb_f32_to_q4_0_for(tiers), src, dst, n);
}

SB_INLINE sb_status sb_run_f32_to_q8_0(sb_tier_set tiers, const float *src, void *dst, size_t n) {
    return sb_run_quantiser(sb_f32_to_q8_0_for(tiers), src, dst, n);
}

typedef sb_extract_kernel *sb_extract_chooser(sb_tier_set tiers);

SB_HIDDEN void sb_run_extractor_guarded(const void *src, void *dst, size_t k, sb_panel_layout layout,
                                        size_t output_bytes, sb_extract_kernel *kernel);

SB_INLINE void sb_run_extractor(sb_extract_chooser *choose, size_t value_bytes, sb_tier_set tiers,
                                const void *src, void *dst, size_t k, sb_panel_layout layout) {
    const sb_tier_set usable = sb_layout_extracts_in_vectors(layout) ? tiers : SB_TIER_BIT(SB_TIER_scalar);
    const size_t output_bytes = k * layout.rows * value_bytes;
    if (sb_can_jump(usable, SB_ANY_MODE_ON_AVX512, output_bytes))
        choose(usable)(src, dst, k, layout, SB_STORE_CACHED);
    else
        sb_run_extractor_guarded(src, dst, k, layout, output_bytes, choose(usable));
}

#endif
