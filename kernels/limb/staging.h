/* Expansion with streaming stores, for the x86 tiers; include the tier's isa header first.
 *
 * Those stores must be aligned, and a pair's rows can start anywhere. So a run of pairs is expanded on the
 * stack, and the whole cache lines in it are streamed from there. */
#ifndef SB_KERNELS_LIMB_STAGING_H
#define SB_KERNELS_LIMB_STAGING_H

#include "kernels/limb/loops.h"

/* A whole number of cache lines, and of pairs in either type. */
enum { RUN_BYTES = 960, LARGEST_PAIR_BYTES = SB_LIMB_PAIR_ELEMENTS * LIMB_I32 };

/* Writes RUN_BYTES from the first line boundary on, which reaches into the pair after the run. */
SB_INLINE void stream_run(const uint8_t *stage, uint8_t *dst) {
    const size_t skew = -(uintptr_t)dst % SB_CACHE_LINE;
    SB_UNROLL(6)
    for (size_t at = 0; at < RUN_BYTES; at += 32)
        sb_store256(dst + skew + at, sb_load256(stage + skew + at, 32), 32, SB_STORE_STREAMING);
}

SB_INLINE void expand_or_stream(const int32_t *pairs, uint8_t *x, uint8_t *y, size_t n_pairs, sb_store store,
                                limb_type type) {
    const size_t pair_bytes = (size_t)SB_LIMB_PAIR_ELEMENTS * type;
    const size_t run = RUN_BYTES / pair_bytes;
    if (store == SB_STORE_STREAMING && n_pairs > run) {
        _Alignas(SB_CACHE_LINE) uint8_t x_stage[RUN_BYTES + LARGEST_PAIR_BYTES];
        _Alignas(SB_CACHE_LINE) uint8_t y_stage[RUN_BYTES + LARGEST_PAIR_BYTES];
        expand_pairs(pairs, x, y, 1, type);
        for (; n_pairs > run; n_pairs -= run, pairs += 2 * run, x += RUN_BYTES, y += RUN_BYTES) {
            expand_pairs(pairs, x_stage, y_stage, run + 1, type);
            stream_run(x_stage, x);
            stream_run(y_stage, y);
        }
    }
    expand_pairs(pairs, x, y, n_pairs, type);
}

#endif
