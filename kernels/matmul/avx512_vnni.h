/* The integer sum of the avx512vnni and avx512gfni tiers, which differ only in high_nibbles. */
#ifndef SB_KERNELS_MATMUL_AVX512_VNNI_H
#define SB_KERNELS_MATMUL_AVX512_VNNI_H

#include "kernels/matmul/avx512_slices.h"

SB_INLINE partial_sums start_sum(const sb_activations *x) {
    return _mm512_set1_epi32(x->bias);
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    sum = _mm512_dpbusd_epi32(sum, low_nibbles(w), _mm512_set1_epi32(sb_low_codes(x, quad)));
    return _mm512_dpbusd_epi32(sum, high_nibbles(w), _mm512_set1_epi32(sb_high_codes(x, quad)));
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    (void)x;
    return sum;
}

#endif
