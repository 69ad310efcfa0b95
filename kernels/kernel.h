/* What all kernels share. A kernel holds no state, detects nothing and checks no argument. Dispatch calls it
 * in the default floating-point mode: round to nearest even, subnormals kept, no traps. */
#ifndef SB_KERNELS_KERNEL_H
#define SB_KERNELS_KERNEL_H

#include <samebits.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "samebits needs a little-endian target"
#endif
#if defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ > 0 && __FLT_EVAL_METHOD__ < 16
#error "samebits needs IEEE arithmetic: compile it with -fno-fast-math -ffp-contract=off, and without x87"
#endif

/* Without optimisation, forced inlining makes functions too long for Arm's branches. */
#ifdef __OPTIMIZE__
#define SB_INLINE static inline __attribute__((always_inline))
#else
#define SB_INLINE static inline
#endif
#define SB_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SB_KNOWN(condition) (__builtin_constant_p(condition) && (condition))
#define SB_PRAGMA(text) _Pragma(#text)
#define SB_UNROLL(times) SB_PRAGMA(GCC unroll times)
#ifdef __cplusplus
#define SB_HIDDEN extern "C" __attribute__((visibility("hidden")))
#else
#define SB_HIDDEN extern __attribute__((visibility("hidden")))
#endif

/* How dispatch wants the output written. Streaming is a hint, and dispatch issues the fence after it. */
typedef enum { SB_STORE_CACHED, SB_STORE_STREAMING } sb_store;

/* n elements from src to dst. */
typedef void sb_flat_kernel(const void *src, void *dst, size_t n, sb_store store);

SB_INLINE size_t sb_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A hint, which cannot fault, so it may point past the end of a buffer. */
SB_INLINE void sb_prefetch(const void *address, size_t ahead_bytes) {
    __builtin_prefetch(
        (const void *)((uintptr_t)address + ahead_bytes)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
