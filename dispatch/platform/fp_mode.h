/* The calling thread's floating-point mode. Reading it is cheap and writing it is not, so dispatch writes
 * only for a caller that has left the default. */
#ifndef SB_DISPATCH_PLATFORM_FP_MODE_H
#define SB_DISPATCH_PLATFORM_FP_MODE_H

#include <stdint.h>

typedef uint32_t sb_fp_mode;

#if defined(__x86_64__)

/* MXCSR. The low six bits are sticky flags. */
enum { SB_FP_DEFAULT = 0x1F80, SB_FP_CONTROL_BITS = 0xFFC0 };

static inline sb_fp_mode sb_fp_get(void) {
    sb_fp_mode mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode;
}

static inline void sb_fp_set(sb_fp_mode mode) {
    __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
}

#elif defined(__aarch64__)

/* FPCR, which holds control bits only. */
enum { SB_FP_DEFAULT = 0, SB_FP_CONTROL_BITS = 0x7FFFFFFF };

static inline sb_fp_mode sb_fp_get(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (sb_fp_mode)mode;
}

static inline void sb_fp_set(sb_fp_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
}

#else
#include <fenv.h>

/* The rounding direction: all that RISC-V can change, and more than WebAssembly can. */
enum { SB_FP_DEFAULT = FE_TONEAREST, SB_FP_CONTROL_BITS = 0x7FFFFFFF };

static inline sb_fp_mode sb_fp_get(void) {
    return (sb_fp_mode)fegetround();
}

static inline void sb_fp_set(sb_fp_mode mode) {
    fesetround((int)mode);
}

#endif

#endif
