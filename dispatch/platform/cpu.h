/* Questions for the CPU that this process runs on. */
#ifndef SB_DISPATCH_PLATFORM_CPU_H
#define SB_DISPATCH_PLATFORM_CPU_H

#include "dispatch/platform/features.h"

typedef enum { SB_ARCH_ANY, SB_ARCH_X86, SB_ARCH_ARM } sb_architecture;
#if defined(__x86_64__)
#define SB_ARCH_HOST SB_ARCH_X86
#elif defined(__aarch64__)
#define SB_ARCH_HOST SB_ARCH_ARM
#else
#define SB_ARCH_HOST SB_ARCH_ANY
#endif

SB_HIDDEN sb_features sb_cpu_features(void);

/* The calling thread's SVE vector length, or 0 without SVE. */
SB_HIDDEN unsigned sb_cpu_sve_bits(void);

/* The main ID register of the Arm core that runs the call, or 0 if it cannot be read. */
SB_HIDDEN uint32_t sb_cpu_midr(void);

typedef struct {
    char name[64];           /* empty if unknown */
    size_t last_cache_bytes; /* 0 if unknown */
} sb_cpu_description;

/* Takes up to a millisecond in a virtual machine. */
SB_HIDDEN sb_cpu_description sb_cpu_describe(void);

/* Streaming stores are weakly ordered on x86. After this, a release by the caller publishes them too. */
static inline void sb_cpu_store_fence(void) {
#if defined(__x86_64__)
    __asm__ volatile("sfence" ::: "memory");
#endif
}

#endif
