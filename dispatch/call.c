#include "dispatch/call.h"

void sb_run_flat_guarded(const void *src, void *dst, size_t n, size_t output_bytes, sb_flat_chooser *choose,
                         sb_tier_set tiers) {
    const sb_call call = sb_call_begin(output_bytes);
    choose(tiers ? tiers : sb_tiers())(src, dst, n, call.store);
    sb_call_end(call);
}
