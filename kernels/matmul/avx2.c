#include "kernels/matmul/avx2_slices.h"

/* A partial sum is two 16-bit lanes a row. Each gathers 16 products of a nibble and a code, so it stays
 * within 16 * 15 * 128 = 30720 of zero: nothing saturates or wraps. */
SB_INLINE partial_sums start_sum(const sb_activations *x) {
    (void)x;
    return _mm256_setzero_si256();
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    const __m256i low = _mm256_maddubs_epi16(low_nibbles(w), _mm256_set1_epi32(sb_low_codes(x, quad)));
    const __m256i high = _mm256_maddubs_epi16(high_nibbles(w), _mm256_set1_epi32(sb_high_codes(x, quad)));
    sum = _mm256_add_epi16(sum, _mm256_add_epi16(low, high));
    KEEP_IN_ORDER(sum);
    return sum;
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    return _mm256_add_epi32(_mm256_madd_epi16(sum, _mm256_set1_epi16(1)), _mm256_set1_epi32(x->bias));
}

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(avx2)
SB_LAYOUT_VARIANTS(avx2)
