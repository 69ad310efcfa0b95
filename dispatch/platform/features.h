/* From the words that a CPU and its OS report to the features that a tier may use. These are pure functions,
 * so the tests can feed them any machine's words. */
#ifndef SB_DISPATCH_PLATFORM_FEATURES_H
#define SB_DISPATCH_PLATFORM_FEATURES_H

#include "kernels/kernel.h"

typedef uint32_t sb_features;
enum {
    SB_CPU_SSE4 = 1 << 0,   /* SSE3 to SSE4.2, and POPCNT */
    SB_CPU_AVX2 = 1 << 1,   /* with AVX, F16C and FMA */
    SB_CPU_AVX512 = 1 << 2, /* F, BW, DQ and VL */
    SB_CPU_AVX_VNNI = 1 << 3,
    SB_CPU_AVX512_VNNI = 1 << 4,
    SB_CPU_AVX512_GFNI = 1 << 5, /* with VBMI */
    SB_CPU_NEON = 1 << 16,
    SB_CPU_DOTPROD = 1 << 17,
    SB_CPU_I8MM = 1 << 18,
    SB_CPU_SVE = 1 << 19,
    SB_CPU_SVE2 = 1 << 20,
};

typedef struct {
    uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx, leaf7_1_eax; /* CPUID */
    uint32_t xcr0;                                         /* the registers that the OS saves */
} sb_x86_words;

SB_HIDDEN sb_features sb_x86_features(sb_x86_words words);

/* The words are Linux's AT_HWCAP and AT_HWCAP2. */
SB_HIDDEN sb_features sb_arm_features(uint64_t hwcap, uint64_t hwcap2);

#endif
