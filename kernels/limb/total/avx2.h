/* The last step of recombination: low + high * 2^32, for halves below 2^60. It fits int64 exactly when
 * high + (low >> 32) fits int32. */
#ifndef SB_KERNELS_LIMB_TOTAL_AVX2_H
#define SB_KERNELS_LIMB_TOTAL_AVX2_H

#include "kernels/isa/avx2.h"

typedef struct {
    __m256i value; /* SB_LIMB_BAD_TOTAL where it does not fit */
    __m256i fits;
} sb_totals;

/* Flipping the sign bit and shifting gives (low >> 32) + 2^31, which also moves int32's range to [0, 2^32).
 */
SB_INLINE sb_totals sb_join_halves(__m256i low, __m256i high) {
    const __m256i biased_top =
        _mm256_add_epi64(high, _mm256_srli_epi64(_mm256_xor_si256(low, _mm256_set1_epi64x(INT64_MIN)), 32));
    const __m256i wrapped = _mm256_add_epi64(low, _mm256_slli_epi64(high, 32));
    const __m256i fits = _mm256_cmpeq_epi64(_mm256_srli_epi64(biased_top, 32), _mm256_setzero_si256());
    return (sb_totals){_mm256_blendv_epi8(_mm256_set1_epi64x(SB_LIMB_BAD_TOTAL), wrapped, fits), fits};
}

#endif
