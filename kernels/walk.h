/* The loop around an elementwise vector step: alignment, unrolling, streaming and the tail. It is inlined
 * into each variant, where the step and the shape are constants and no indirect call remains. */
#ifndef SB_KERNELS_WALK_H
#define SB_KERNELS_WALK_H

#include "kernels/kernel.h"

/* Computes elements i to i + count - 1 of `job`. count is `lanes`, or less at either end of the array.
 * With SB_STORE_STREAMING it is `lanes`, and the output is aligned to the lanes' size or 64 bytes. */
typedef void sb_step(const void *job, size_t i, size_t count, sb_store store);

/* The job of a step with one input and no parameters. */
typedef struct {
    const void *src;
    void *dst;
} sb_span;

/* Below this many vectors, an extra partial step costs more than the split stores that it saves. */
enum { SB_ALIGN_FROM_VECTORS = 16, SB_CACHE_LINE = 64 };

SB_INLINE void sb_prefetch_lines(const void *address, size_t ahead_bytes, size_t bytes) {
    SB_UNROLL(9)
    for (size_t at = 0; at < bytes; at += SB_CACHE_LINE)
        sb_prefetch(address, ahead_bytes + at);
}

/* The elements between `address` and the next multiple of the lanes' size or of a cache line. */
SB_INLINE size_t sb_elements_to_align(const void *address, size_t element_bytes, size_t lanes) {
    const size_t vector_bytes = lanes * element_bytes;
    const size_t alignment = sb_min_size(vector_bytes & -vector_bytes, SB_CACHE_LINE);
    return (-(uintptr_t)address & (alignment - 1)) / element_bytes;
}

/* Runs `step` once on each of n elements, so a step may work in place. It aligns the accesses to `dst`. */
SB_INLINE void sb_walk(sb_step *step, const void *job, const void *dst, size_t dst_element_bytes,
                       size_t lanes, size_t n, sb_store store) {
    size_t i = 0;
    if (n >= SB_ALIGN_FROM_VECTORS * lanes) {
        i = sb_elements_to_align(dst, dst_element_bytes, lanes);
        if (i > 0)
            step(job, 0, i, SB_STORE_CACHED);
        if (store == SB_STORE_STREAMING)
            for (; i <= n - lanes; i += lanes)
                step(job, i, lanes, SB_STORE_STREAMING);
        for (; i <= n - 4 * lanes; i += 4 * lanes) {
            SB_UNROLL(4)
            for (size_t v = 0; v < 4; v++)
                step(job, i + v * lanes, lanes, SB_STORE_CACHED);
        }
    }
    for (; n - i >= lanes; i += lanes)
        step(job, i, lanes, SB_STORE_CACHED);
    if (i < n)
        step(job, i, n - i, SB_STORE_CACHED);
}

/* The same where the output does not overlap the input, so that either end can take a whole step that repeats
 * some elements. That is cheaper than a partial one. */
SB_INLINE void sb_walk_apart(sb_step *step, const void *job, const void *dst, size_t dst_element_bytes,
                             size_t lanes, size_t n, sb_store store) {
    if (lanes == 0) /* which no compiler knows of an SVE vector */
        __builtin_unreachable();
    if (SB_UNLIKELY(n < lanes)) {
        if (n > 0)
            step(job, 0, n, SB_STORE_CACHED);
        return;
    }
    /* A cached store into a line that is being streamed costs a trip to memory. */
    if (SB_UNLIKELY(store == SB_STORE_STREAMING)) {
        sb_walk(step, job, dst, dst_element_bytes, lanes, n, SB_STORE_STREAMING);
        return;
    }
    size_t i = 0;
    if (SB_UNLIKELY(n >= 2 * SB_ALIGN_FROM_VECTORS * lanes)) {
        i = sb_elements_to_align(dst, dst_element_bytes, lanes);
        if (i > 0)
            step(job, 0, lanes, SB_STORE_CACHED);
    }
    for (const size_t end = n - (n - i) % (4 * lanes); i != end; i += 4 * lanes) {
        SB_UNROLL(4)
        for (size_t v = 0; v < 4; v++)
            step(job, i + v * lanes, lanes, SB_STORE_CACHED);
    }
    if (i == n)
        return;
    SB_UNROLL(1)
    for (; i < n - lanes; i += lanes)
        step(job, i, lanes, SB_STORE_CACHED);
    step(job, n - lanes, lanes, SB_STORE_CACHED);
}

#endif
