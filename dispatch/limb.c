#include "dispatch/arguments.h"
#include "dispatch/call.h"

/* The only floats that expansion makes are small integers, which are exact in every mode. */
void sb_limb_expand_f16(const int32_t *pairs, uint16_t *x, uint16_t *y, size_t n_pairs) {
    const sb_call call = sb_integer_call_begin(n_pairs * SB_LIMB_PAIR_ELEMENTS * (sizeof *x + sizeof *y));
    sb_limb_expand_f16_for(sb_tiers())(pairs, x, y, n_pairs, call.store);
    sb_call_end(call);
}

void sb_limb_expand_i32(const int32_t *pairs, int32_t *x, int32_t *y, size_t n_pairs) {
    const sb_call call = sb_integer_call_begin(n_pairs * SB_LIMB_PAIR_ELEMENTS * (sizeof *x + sizeof *y));
    sb_limb_expand_i32_for(sb_tiers())(pairs, x, y, n_pairs, call.store);
    sb_call_end(call);
}

void sb_limb_mulsum_f16(const uint16_t *x, const uint16_t *y, uint16_t *z, size_t n_sums) {
    const sb_call call = sb_call_begin(n_sums * sizeof *z);
    sb_limb_mulsum_f16_for(sb_tiers())(x, y, z, n_sums, call.store);
    sb_call_end(call);
}

void sb_limb_mulsum_i32(const int32_t *x, const int32_t *y, int32_t *z, size_t n_sums) {
    const sb_call call = sb_integer_call_begin(n_sums * sizeof *z);
    const bool half_empty = n_sums <= 8 || (n_sums > 16 && n_sums <= 24);
    sb_limb_mulsum_i32_for(sb_tiers_for_shape(half_empty))(x, y, z, n_sums, call.store);
    sb_call_end(call);
}

static sb_status check_recombination(const void *z, size_t element_bytes, const int64_t *products,
                                     size_t n_pairs) {
    return sb_check_pair(z, products, n_pairs, SB_LIMB_SUMS * element_bytes);
}

sb_status sb_limb_recombine_f16(const uint16_t *z, int64_t *products, size_t n_pairs) {
    SB_RETURN_IF_REFUSED(check_recombination(z, sizeof *z, products, n_pairs));
    const sb_tier_set tiers = sb_tiers();
    const sb_call call = sb_call_begin_on(tiers, SB_ANY_MODE_ON_AVX512, n_pairs * sizeof *products);
    const sb_status status = sb_limb_recombine_f16_for(tiers)(z, products, n_pairs, call.store);
    sb_call_end(call);
    return status;
}

sb_status sb_limb_recombine_i32(const int32_t *z, int64_t *products, size_t n_pairs) {
    SB_RETURN_IF_REFUSED(check_recombination(z, sizeof *z, products, n_pairs));
    const sb_call call = sb_integer_call_begin(n_pairs * sizeof *products);
    const sb_status status = sb_limb_recombine_i32_for(sb_tiers())(z, products, n_pairs, call.store);
    sb_call_end(call);
    return status;
}
