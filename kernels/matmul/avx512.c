#include "kernels/matmul/avx512_slices.h"

/* A partial sum is two 16-bit lanes a row. Each gathers 16 products of a nibble and a code, so it stays
 * within 16 * 15 * 128 = 30720 of zero: nothing saturates or wraps. */
SB_INLINE partial_sums start_sum(const sb_activations *x) {
    (void)x;
    return _mm512_setzero_si512();
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    const __m512i low = _mm512_maddubs_epi16(low_nibbles(w), _mm512_set1_epi32(sb_low_codes(x, quad)));
    const __m512i high = _mm512_maddubs_epi16(high_nibbles(w), _mm512_set1_epi32(sb_high_codes(x, quad)));
    sum = _mm512_add_epi16(sum, _mm512_add_epi16(low, high));
    KEEP_IN_ORDER(sum);
    return sum;
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    return _mm512_add_epi32(_mm512_madd_epi16(sum, _mm512_set1_epi16(1)), _mm512_set1_epi32(x->bias));
}

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(avx512)
SB_LAYOUT_VARIANTS(avx512)
