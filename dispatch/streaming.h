/* When an output is large enough to bypass the caches. */
#ifndef SB_DISPATCH_STREAMING_H
#define SB_DISPATCH_STREAMING_H

#include "kernels/kernel.h"

#include <stdatomic.h>

/* A lower bound on the threshold, which becomes exact once a call has reached it. So only a program with
 * large outputs ever waits for the cache size. */
SB_HIDDEN _Atomic size_t sb_streaming_floor;

/* The output size in bytes from which stores stream. */
SB_HIDDEN __attribute__((cold)) size_t sb_streaming_threshold(void);

/* Lets samebits-check and samebits-bench run either kind of store at any size. */
SB_HIDDEN void sb_force_streaming_threshold(size_t bytes);

static inline sb_store sb_store_for(size_t output_bytes) {
    if (SB_UNLIKELY(output_bytes >= atomic_load_explicit(&sb_streaming_floor, memory_order_relaxed)) &&
        output_bytes >= sb_streaming_threshold())
        return SB_STORE_STREAMING;
    return SB_STORE_CACHED;
}

#endif
