/* Prefetching for a walk that reads a little of many runs (rows or columns) at a time, which defeats the
 * hardware's. The runs are taken in bands. The lookahead stays one chunk ahead in each run of the band, and
 * asks for a chunk's lines together, as memory likes them. It may pass the end: a prefetch cannot fault. */
#ifndef SB_DISPATCH_LOOKAHEAD_H
#define SB_DISPATCH_LOOKAHEAD_H

#include "kernels/walk.h"

enum { SB_LOOKAHEAD_CHUNK_BYTES = 512 };

typedef struct {
    uintptr_t band; /* the address of its first run */
    size_t stride_bytes, run_bytes, band_runs;
    size_t run, offset; /* of the next chunk */
    ptrdiff_t owed_bytes;
} sb_lookahead;

static inline sb_lookahead sb_lookahead_over(const void *first, size_t stride_bytes, size_t run_bytes,
                                             size_t band_runs) {
    return (sb_lookahead){.band = (uintptr_t)first,
                          .stride_bytes = stride_bytes,
                          .run_bytes = run_bytes,
                          .band_runs = band_runs,
                          .owed_bytes = (ptrdiff_t)(band_runs * SB_LOOKAHEAD_CHUNK_BYTES)};
}

/* Into L2, since runs that are a power of two apart share a few sets of L1. */
SB_INLINE void sb_prefetch_far(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

/* Keeps pace with a walk that is about to read `bytes` more. */
static inline void sb_look_ahead(sb_lookahead *l, size_t bytes) {
    for (l->owed_bytes += (ptrdiff_t)bytes; l->owed_bytes > 0;) {
        const size_t chunk_bytes = sb_min_size(SB_LOOKAHEAD_CHUNK_BYTES, l->run_bytes - l->offset);
        const uintptr_t chunk = l->band + l->run * l->stride_bytes + l->offset;
        for (size_t at = 0; at < chunk_bytes; at += SB_CACHE_LINE)
            sb_prefetch_far(chunk + at);
        sb_prefetch_far(chunk + chunk_bytes - 1);
        l->owed_bytes -= (ptrdiff_t)chunk_bytes;
        if (++l->run < l->band_runs)
            continue;
        l->run = 0;
        l->offset += chunk_bytes;
        if (l->offset == l->run_bytes) {
            l->offset = 0;
            l->band += l->band_runs * l->stride_bytes;
        }
    }
}

#endif
