/* What the x86 tiers share at every register width. */
#ifndef SB_KERNELS_MATMUL_X86_H
#define SB_KERNELS_MATMUL_X86_H

#include "kernels/matmul/matmul.h"

#include <immintrin.h>

/* Changes nothing, but hides where a sum came from. Compilers otherwise put off the additions until all the
 * products of a block are there, and spill those. */
#define KEEP_IN_ORDER(sum) __asm__("" : "+v"(sum))

/* The sum of absolute differences adds unsigned bytes, so each code is first raised by 128. */
SB_INLINE int32_t sum_codes(const uint8_t *codes) {
    const __m256i raised =
        _mm256_xor_si256(_mm256_loadu_si256((const __m256i *)codes), _mm256_set1_epi8(-128));
    const __m256i four = _mm256_sad_epu8(raised, _mm256_setzero_si256());
    const __m128i two = _mm_add_epi32(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_unpackhi_epi64(two, two))) - 128 * SB_BLOCK_LENGTH;
}

SB_INLINE float widen_scale(uint16_t half) {
    return _cvtsh_ss(half);
}

#endif
