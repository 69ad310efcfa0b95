#include "kernels/limb/element.h"
#include "kernels/registry.h"

static uint16_t bf16_limb(int32_t value, int i) {
    return sb_narrow_bf16((float)sb_limb_of(value, i, 8));
}

void sb_limb8_weights_scalar(const int32_t *entries, uint16_t *weights) {
    memset(weights, 0, sizeof *weights * SB_LIMB8_ROWS * SB_LIMB8_DEPTH);
    for (size_t k = 0; k < SB_LIMB8_PRODUCTS; k++) {
        const int32_t entry = entries[sb_gate_entry(k / SB_GATE_TERMS, k % SB_GATE_TERMS)];
        const size_t component = sb_gate_component(k / SB_GATE_TERMS, k % SB_GATE_TERMS);
        for (size_t s = 0; s < SB_LIMB8_SUMS; s++)
            for (size_t j = 0; j < SB_LIMB8_LIMBS; j++)
                weights[(k * SB_LIMB8_SUMS + s) * SB_LIMB8_DEPTH + component * SB_LIMB8_LIMBS + j] =
                    bf16_limb(entry, (int)s - (int)j);
    }
}

void sb_limb8_expand_scalar(const int32_t *amplitudes, uint16_t *limbs, size_t n, sb_store store) {
    (void)store;
    for (size_t row = 0; row < SB_LIMB8_DEPTH; row++)
        for (size_t i = 0; i < n; i++)
            limbs[row * n + i] =
                bf16_limb(amplitudes[row / SB_LIMB8_LIMBS * n + i], (int)(row % SB_LIMB8_LIMBS));
}

/* Equal to fmaf. The product has 16 bits and is exact in f64, and a sum of two values of at most 24 bits
 * rounds to f32 the same way whether or not it is first rounded to 53 bits. */
static float add_product(float sum, uint16_t weight, uint16_t limb) {
    return (float)((double)sb_widen_bf16(weight) * sb_widen_bf16(limb) + sum);
}

void sb_limb8_matmul_scalar(const uint16_t *weights, const uint16_t *limbs, float *coefficients, size_t n,
                            sb_store store) {
    (void)store;
    for (size_t row = 0; row < SB_LIMB8_ROWS; row++) {
        for (size_t i = 0; i < n; i++) {
            float sum = 0;
            for (size_t k = 0; k < SB_LIMB8_DEPTH; k++)
                if (weights[row * SB_LIMB8_DEPTH + k] & 0x7FFF)
                    sum = add_product(sum, weights[row * SB_LIMB8_DEPTH + k], limbs[k * n + i]);
            coefficients[row * n + i] = sb_canonical(sum);
        }
    }
}

sb_status sb_limb8_recombine_scalar(const void *z, int64_t *products, size_t n, sb_store store) {
    (void)store;
    sb_limb_faults faults = {false, false};
    for (size_t k = 0; k < SB_LIMB8_PRODUCTS; k++) {
        for (size_t i = 0; i < n; i++) {
            float coefficients[SB_LIMB8_SUMS];
            for (size_t s = 0; s < SB_LIMB8_SUMS; s++)
                coefficients[s] = ((const float *)z)[(k * SB_LIMB8_SUMS + s) * n + i];
            products[k * n + i] = sb_limb_total_of_floats(coefficients, 8, &faults);
        }
    }
    return sb_limb_status(faults);
}
