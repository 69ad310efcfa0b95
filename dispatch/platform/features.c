#include "dispatch/platform/features.h"

enum { /* CPUID leaf 1, ECX */
       SSE3 = 1 << 0,
       SSSE3 = 1 << 9,
       FMA = 1 << 12,
       SSE4_1 = 1 << 19,
       SSE4_2 = 1 << 20,
       POPCNT = 1 << 23,
       OSXSAVE = 1 << 27,
       AVX = 1 << 28,
       F16C = 1 << 29,
};
enum { AVX2 = 1 << 5, AVX512F = 1 << 16, AVX512DQ = 1 << 17, AVX512BW = 1 << 30 }; /* leaf 7, EBX */
#define AVX512VL (1u << 31)
enum { AVX512_VBMI = 1 << 1, GFNI = 1 << 8, AVX512_VNNI = 1 << 11 }; /* leaf 7, ECX */
enum { AVX_VNNI = 1 << 4 };                                          /* leaf 7.1, EAX */
enum { SAVES_YMM = 0x06, SAVES_ZMM_AND_MASKS = 0xE0 };               /* XCR0 */

enum { ASIMDDP = 1 << 20, SVE = 1 << 22 }; /* AT_HWCAP */
enum { SVE2 = 1 << 1, I8MM = 1 << 13 };    /* AT_HWCAP2 */

static bool has_all(uint64_t word, uint64_t bits) {
    return (word & bits) == bits;
}

sb_features sb_x86_features(sb_x86_words words) {
    if (!has_all(words.leaf1_ecx, SSE3 | SSSE3 | SSE4_1 | SSE4_2 | POPCNT))
        return 0;
    sb_features features = SB_CPU_SSE4;
    if (!has_all(words.leaf1_ecx, OSXSAVE | AVX | F16C | FMA) || !has_all(words.leaf7_ebx, AVX2) ||
        !has_all(words.xcr0, SAVES_YMM))
        return features;
    features |= SB_CPU_AVX2;
    if (has_all(words.leaf7_1_eax, AVX_VNNI))
        features |= SB_CPU_AVX_VNNI;
    if (!has_all(words.leaf7_ebx, AVX512F | AVX512DQ | AVX512BW | AVX512VL) ||
        !has_all(words.xcr0, SAVES_ZMM_AND_MASKS))
        return features;
    features |= SB_CPU_AVX512;
    if (has_all(words.leaf7_ecx, AVX512_VNNI))
        features |= SB_CPU_AVX512_VNNI;
    if (has_all(words.leaf7_ecx, AVX512_VBMI | GFNI))
        features |= SB_CPU_AVX512_GFNI;
    return features;
}

sb_features sb_arm_features(uint64_t hwcap, uint64_t hwcap2) {
    sb_features features = SB_CPU_NEON; /* part of the arm64 ABI */
    if (has_all(hwcap, ASIMDDP))
        features |= SB_CPU_DOTPROD;
    if (has_all(hwcap2, I8MM))
        features |= SB_CPU_I8MM;
    if (has_all(hwcap, SVE))
        features |= SB_CPU_SVE;
    if (has_all(hwcap2, SVE2))
        features |= SB_CPU_SVE2;
    return features;
}
