/* Builds the structs that the proofs pass, so that their layout comes from the compiler. It is only ever
 * compiled to LLVM IR, and holds no arithmetic. */
#include "kernels/limb/element.h"
#include "kernels/registry.h"

#define ENTRY static __attribute__((used))

/* Requantisation */

ENTRY size_t plan_bytes(void) {
    return sizeof(sb_requant_plan);
}

ENTRY uint8_t *plan_form(sb_requant_plan *plan) {
    return &plan->form;
}

ENTRY sb_status prepare(sb_requant_plan *plan, const sb_rescale *rescale, sb_int_type type,
                        const sb_bounds *bounds, sb_axis axis, size_t channels, const int32_t *multipliers,
                        const uint32_t *shifts, const int32_t *posts) {
    const sb_requant_params params = {*rescale, type, bounds, axis, channels, multipliers, shifts, posts};
    return sb_requant_prepare(&params, plan);
}

ENTRY sb_status requant_one(const int32_t *src, void *dst, const sb_rescale *rescale, sb_int_type type,
                            const sb_bounds *bounds) {
    return sb_requant(src, dst, 1, *rescale, type, bounds);
}

ENTRY const sb_tile *dense_tile(sb_tile *tile, const int32_t *src, void *dst, size_t rows, size_t cols,
                                size_t dst_stride_bytes, const int32_t *row_bias,
                                const int32_t *column_bias) {
    *tile = (sb_tile){src, cols * sizeof *src, dst, dst_stride_bytes, rows, cols, row_bias, column_bias, 0};
    return tile;
}

/* Limbs */

ENTRY int32_t limb_of(int32_t value, int i, int bits) {
    return sb_limb_of(value, i, bits);
}

ENTRY int64_t limb_total(const int32_t *coefficients, int bits, bool *overflow) {
    sb_limb_faults faults = {false, false};
    const int64_t total = sb_limb_total(coefficients, bits, &faults);
    *overflow = faults.overflow;
    return total;
}

/* The matrix product */

ENTRY size_t activation_bytes(void) {
    return sizeof(sb_activations);
}

/* How many 32-bit words come before the scale. */
ENTRY size_t activation_integers(void) {
    return offsetof(sb_activations, scale) / sizeof(int32_t);
}

ENTRY size_t packed_slack_bytes(void) {
    return SB_PACKED_SLACK_BYTES;
}

ENTRY const sb_product *one_block(sb_product *product, const uint8_t *weights, const sb_activations *x,
                                  float *y, size_t batch, size_t rows) {
    *product = (sb_product){.weights = weights,
                            .x = x,
                            .y = y,
                            .y_stride = rows,
                            .batch = batch,
                            .rows = rows,
                            .n_blocks = 1,
                            .end_row = rows};
    return product;
}
