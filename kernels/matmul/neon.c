#include "kernels/matmul/neon_slices.h"

enum { TILE_VECTORS = 3 };

/* A partial sum is four 16-bit lanes a row, rows 0 and 1 in the first register. Each lane gathers 8 products
 * of a nibble and a code, and two lanes together stay within 16 * 15 * 128 = 30720 of zero: nothing wraps. */
typedef int16x8x2_t partial_sums;

SB_INLINE partial_sums start_sum(const sb_activations *x) {
    (void)x;
    return (partial_sums){{vdupq_n_s16(0), vdupq_n_s16(0)}};
}

SB_INLINE partial_sums add_products(partial_sums sum, int8x16_t nibbles, int32_t four_codes) {
    const int8x16_t codes = vreinterpretq_s8_s32(vdupq_n_s32(four_codes));
    return (partial_sums){{vmlal_s8(sum.val[0], vget_low_s8(nibbles), vget_low_s8(codes)),
                           vmlal_high_s8(sum.val[1], nibbles, codes)}};
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    sum = add_products(sum, low_nibbles(w), sb_low_codes(x, quad));
    return add_products(sum, high_nibbles(w), sb_high_codes(x, quad));
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    return vpadalq_s16(vdupq_n_s32(x->bias), vpaddq_s16(sum.val[0], sum.val[1]));
}

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(neon)
SB_LAYOUT_VARIANTS(neon)
