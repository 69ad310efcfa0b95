/* The integer sum of the neondot tier, which neoni8mm uses for a single vector. */
#ifndef SB_KERNELS_MATMUL_NEON_DOT_H
#define SB_KERNELS_MATMUL_NEON_DOT_H

#include "kernels/matmul/neon_slices.h"

typedef int32x4_t partial_sums;

SB_INLINE partial_sums start_sum(const sb_activations *x) {
    return vdupq_n_s32(x->bias);
}

/* The instruction takes the lane as a literal. `quad` is a constant, so only one case is compiled. */
SB_INLINE partial_sums add_products(partial_sums sum, int8x16_t nibbles, int8x16_t codes, size_t quad) {
    switch (quad) {
    case 0:
        return vdotq_laneq_s32(sum, nibbles, codes, 0);
    case 1:
        return vdotq_laneq_s32(sum, nibbles, codes, 1);
    case 2:
        return vdotq_laneq_s32(sum, nibbles, codes, 2);
    default:
        return vdotq_laneq_s32(sum, nibbles, codes, 3);
    }
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    sum = add_products(sum, low_nibbles(w), vld1q_s8(x->codes), quad);
    return add_products(sum, high_nibbles(w), vld1q_s8(x->codes + 16), quad);
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    (void)x;
    return sum;
}

#endif
