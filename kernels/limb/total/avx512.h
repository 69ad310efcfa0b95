/* The last step of recombination: low + high * 2^32, for halves below 2^60. It fits int64 exactly when
 * high + (low >> 32) fits int32. */
#ifndef SB_KERNELS_LIMB_TOTAL_AVX512_H
#define SB_KERNELS_LIMB_TOTAL_AVX512_H

#include "kernels/isa/avx512.h"

typedef struct {
    __m512i value; /* SB_LIMB_BAD_TOTAL where it does not fit */
    __mmask8 fits;
} sb_totals;

SB_INLINE sb_totals sb_join_halves(__m512i low, __m512i high) {
    const __m512i top = _mm512_add_epi64(high, _mm512_srai_epi64(low, 32));
    const __m512i wrapped = _mm512_add_epi64(low, _mm512_slli_epi64(high, 32));
    const __mmask8 fits = _mm512_cmpeq_epi64_mask(_mm512_srai_epi64(wrapped, 32), top);
    return (sb_totals){_mm512_mask_mov_epi64(_mm512_set1_epi64(SB_LIMB_BAD_TOTAL), fits, wrapped), fits};
}

#endif
