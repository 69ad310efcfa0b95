#include "dispatch/platform/cpu.h"

#include "samebits_config.h"

#include <string.h>

#if SB_HAVE_LIBCPUID
#include <libcpuid.h>
#endif

#if defined(__x86_64__)
#include <cpuid.h>

/* libcpuid's flags cannot gate a tier: it ignores XCR0 and reports no AVX-512 on AMD. */
sb_features sb_cpu_features(void) {
    sb_x86_words words = {0};
    unsigned unused = 0;
    unsigned last_subleaf = 0;
    __get_cpuid(1, &unused, &unused, &words.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &last_subleaf, &words.leaf7_ebx, &words.leaf7_ecx, &unused);
    if (last_subleaf >= 1)
        __get_cpuid_count(7, 1, &words.leaf7_1_eax, &unused, &unused, &unused);
    if (words.leaf1_ecx & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(words.xcr0) : "c"(0) : "edx");
    return sb_x86_features(words);
}

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

sb_features sb_cpu_features(void) {
    return sb_arm_features(getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
}

#else

sb_features sb_cpu_features(void) {
    return SB_ARCH_HOST == SB_ARCH_ARM ? sb_arm_features(0, 0) : 0;
}

#endif

unsigned sb_cpu_sve_bits(void) {
#if defined(__aarch64__)
    if (sb_cpu_features() & SB_CPU_SVE) {
        /* RDVL x0, #8, as a number because this file is compiled without SVE. */
        register uint64_t bits __asm__("x0");
        __asm__ volatile(".inst 0x04BF5100" : "=r"(bits));
        return (unsigned)bits;
    }
#endif
    return 0;
}

/* Linux answers a read of MIDR_EL1 from user space if it sets HWCAP_CPUID. */
uint32_t sb_cpu_midr(void) {
    uint64_t midr = 0;
#if defined(__aarch64__) && defined(__linux__)
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
#endif
    return (uint32_t)midr;
}

sb_cpu_description sb_cpu_describe(void) {
    sb_cpu_description description = {0};
#if SB_HAVE_LIBCPUID
    struct cpu_raw_data_t raw;
    struct cpu_id_t id;
    if (cpuid_get_raw_data(&raw) == 0 && cpu_identify(&raw, &id) == 0) {
        memcpy(description.name, id.brand_str, sizeof description.name - 1);
        const int32_t kib = id.l3_cache > id.l2_cache ? id.l3_cache : id.l2_cache;
        description.last_cache_bytes = kib > 0 ? (size_t)kib * 1024 : 0;
    }
#endif
    return description;
}
