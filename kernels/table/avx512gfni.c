/* VBMI's byte permutation reads 128 entries, and the top bit picks between two of them. */
#include "kernels/table/zmm.h"

SB_INLINE __m512i look_up(__m512i x, const __m512i quarters[4]) {
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(x),
                                  _mm512_permutex2var_epi8(quarters[0], x, quarters[1]),
                                  _mm512_permutex2var_epi8(quarters[2], x, quarters[3]));
}

void sb_apply_table_avx512gfni(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table,
                               sb_store store) {
    apply_table(src, dst, n, table, store);
}
