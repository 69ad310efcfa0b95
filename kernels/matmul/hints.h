/* Hints to the compiler and the cache, for the product's loops. */
#ifndef SB_KERNELS_MATMUL_HINTS_H
#define SB_KERNELS_MATMUL_HINTS_H

#include "kernels/kernel.h"

/* A loop whose count is a constant once it is inlined. Given a factor, clang would unroll before that. */
#ifdef __clang__
#define UNROLLED(index, count) SB_PRAGMA(unroll) for (size_t index = 0; index < (count); index++)
#else
#define UNROLLED(index, count)                                                                               \
    SB_UNROLL(16)                                                                                            \
    for (size_t index = 0; index < (count); index++)
#endif

enum { LINE_BYTES = 64, PAGE_BYTES = 4096, PAGES_AHEAD = 4 };

/* Also touches a page further on, so that its address is translated before the stream gets there. A prefetch
 * never faults, so it may run past the end of the weights. */
SB_INLINE void prefetch(uintptr_t address, size_t bytes) {
    UNROLLED (line, (bytes + LINE_BYTES - 1) / LINE_BYTES)
        __builtin_prefetch((const void *)(address + line * LINE_BYTES));
    __builtin_prefetch((const void *)((address / PAGE_BYTES + PAGES_AHEAD) * PAGE_BYTES));
}

#endif
