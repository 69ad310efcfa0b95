#include "dispatch/arguments.h"
#include "dispatch/call.h"

/* The only floats that these two make are small integers, which are exact in every mode. */
void sb_limb8_weights(const int32_t *entries, uint16_t *weights) {
    sb_limb8_weights_for(sb_tiers())(entries, weights);
}

void sb_limb8_expand(const int32_t *amplitudes, uint16_t *limbs, size_t n) {
    if (n == 0)
        return;
    const sb_call call = sb_integer_call_begin(n * SB_LIMB8_DEPTH * sizeof *limbs);
    sb_limb8_expand_for(sb_tiers_for_shape(n == 16))(amplitudes, limbs, n, call.store);
    sb_call_end(call);
}

void sb_limb8_matmul(const uint16_t *weights, const uint16_t *limbs, float *coefficients, size_t n) {
    if (n == 0)
        return;
    const sb_call call = sb_call_begin(n * SB_LIMB8_ROWS * sizeof *coefficients);
    sb_limb8_matmul_for(sb_tiers())(weights, limbs, coefficients, n, call.store);
    sb_call_end(call);
}

sb_status sb_limb8_recombine(const float *coefficients, int64_t *products, size_t n) {
    if (n == 0)
        return SB_OK;
    SB_RETURN_IF_REFUSED(sb_check_pair(coefficients, products, n, SB_LIMB8_ROWS * sizeof *coefficients));
    const sb_call call = sb_call_begin(n * SB_LIMB8_PRODUCTS * sizeof *products);
    const sb_status status = sb_limb8_recombine_for(sb_tiers())(coefficients, products, n, call.store);
    sb_call_end(call);
    return status;
}
