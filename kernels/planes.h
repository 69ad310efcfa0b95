/* The loop around a step that writes several output arrays, its planes. It may compute an element twice, so
 * a step cannot work in place. */
#ifndef SB_KERNELS_PLANES_H
#define SB_KERNELS_PLANES_H

#include "kernels/walk.h"

enum { SB_MAX_PLANES = 4, SB_ALL_PLANES = (1 << SB_MAX_PLANES) - 1 };

/* Like sb_step, but stores plane p only if bit p of the constant `wanted` is set. */
typedef void sb_planes_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store);

SB_INLINE void sb_walk_planes(sb_planes_step *step, const void *job, void *const *planes, size_t n_planes,
                              size_t element_bytes, size_t lanes, size_t n, sb_store store) {
    if (n < lanes) {
        if (n > 0)
            step(job, SB_ALL_PLANES, 0, n, SB_STORE_CACHED);
        return;
    }
    size_t i = 0;
    if (n >= SB_ALIGN_FROM_VECTORS * lanes) {
        size_t heads[SB_MAX_PLANES];
        bool alike = true;
        for (size_t p = 0; p < n_planes; p++) {
            heads[p] = sb_elements_to_align(planes[p], element_bytes, lanes);
            alike &= heads[p] == heads[0];
        }
        step(job, SB_ALL_PLANES, 0, lanes, SB_STORE_CACHED);
        if (store == SB_STORE_CACHED) {
            i = heads[0];
        } else if (alike) {
            for (i = heads[0]; i <= n - lanes; i += lanes)
                step(job, SB_ALL_PLANES, i, lanes, SB_STORE_STREAMING);
        } else {
            /* Each plane runs ahead by its own head, so that all of them stream in one pass. */
            for (; i <= n - 2 * lanes; i += lanes) {
                SB_UNROLL(4)
                for (size_t p = 0; p < n_planes; p++)
                    step(job, 1u << p, i + heads[p], lanes, SB_STORE_STREAMING);
            }
        }
    }
    for (; i <= n - lanes; i += lanes)
        step(job, SB_ALL_PLANES, i, lanes, SB_STORE_CACHED);
    if (i < n)
        step(job, SB_ALL_PLANES, n - lanes, lanes, SB_STORE_CACHED);
}

#endif
