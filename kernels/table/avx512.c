/* Without VBMI the narrowest full permutation is of 16-bit lanes, so the table is read as 128 pairs. */
#include "kernels/table/zmm.h"

/* The pair that holds the entry for byte 0 or byte 1 of each 16-bit lane. */
SB_INLINE __m512i pair_for(__m512i x, unsigned byte, const __m512i quarters[4]) {
    const __m512i index = _mm512_srli_epi16(x, 8 * byte + 1);
    return _mm512_mask_blend_epi16(_mm512_test_epi16_mask(index, _mm512_set1_epi16(64)),
                                   _mm512_permutex2var_epi16(quarters[0], index, quarters[1]),
                                   _mm512_permutex2var_epi16(quarters[2], index, quarters[3]));
}

/* An index's lowest bit picks within its pair: it completes a shuffle index that starts at the pair. */
SB_INLINE __m512i look_up(__m512i x, const __m512i quarters[4]) {
    enum { A_AND_B_OR_C = 0xEA };
    const __m512i starts = _mm512_set4_epi32(0x0E0E0C0C, 0x0A0A0808, 0x06060404, 0x02020000);
    const __m512i pick = _mm512_ternarylogic_epi32(x, _mm512_set1_epi8(1), starts, A_AND_B_OR_C);
    const __mmask64 odd_bytes = 0xAAAAAAAAAAAAAAAA;
    return _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(pair_for(x, 0, quarters), pick), odd_bytes,
                                    pair_for(x, 1, quarters), pick);
}

void sb_apply_table_avx512(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table, sb_store store) {
    apply_table(src, dst, n, table, store);
}
