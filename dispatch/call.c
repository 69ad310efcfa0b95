/* The long way round, for the calls that cannot jump to their kernel. */
#include "dispatch/epilogue.h"
#include "dispatch/unchecked.h"

void sb_run_flat_guarded(const void *src, void *dst, size_t n, size_t output_bytes, sb_flat_chooser *choose,
                         sb_tier_set tiers) {
    const sb_call call = sb_call_begin(output_bytes);
    choose(tiers ? tiers : sb_tiers())(src, dst, n, call.store);
    sb_call_end(call);
}

void sb_run_extractor_guarded(const void *src, void *dst, size_t k, sb_panel_layout layout,
                              size_t output_bytes, sb_extract_kernel *kernel) {
    const sb_call call = sb_call_begin(output_bytes);
    kernel(src, dst, k, layout, call.store);
    sb_call_end(call);
}

void sb_run_epilogue_guarded(const void *src, void *dst, size_t n, const sb_requant_plan *plan,
                             sb_epilogue_chooser *choose) {
    const sb_call call = sb_call_begin(n * sb_int_bytes(plan->type));
    choose(sb_tiers())(src, dst, n, plan, call.store);
    sb_call_end(call);
}
