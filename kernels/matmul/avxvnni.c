#include "kernels/matmul/avx2_slices.h"

SB_INLINE partial_sums start_sum(const sb_activations *x) {
    return _mm256_set1_epi32(x->bias);
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    sum = _mm256_dpbusd_avx_epi32(sum, low_nibbles(w), _mm256_set1_epi32(sb_low_codes(x, quad)));
    return _mm256_dpbusd_avx_epi32(sum, high_nibbles(w), _mm256_set1_epi32(sb_high_codes(x, quad)));
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    (void)x;
    return sum;
}

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(avxvnni)
