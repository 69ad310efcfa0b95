/* The reference's loops, clamp and bias, for the integer and the float epilogue. */
#ifndef SB_KERNELS_REQUANT_REF_H
#define SB_KERNELS_REQUANT_REF_H

#include "kernels/requant/tile.h"

/* One output before the clamp. */
typedef int64_t sb_formula(int32_t input, const sb_requant_plan *plan, size_t channel);

static inline void sb_store_clamped(void *dst, size_t i, int64_t value, const sb_requant_plan *plan) {
    value = value < plan->min ? plan->min : value > plan->max ? plan->max : value;
    if (plan->type == SB_INT32)
        ((int32_t *)dst)[i] = (int32_t)value;
    else if (plan->type == SB_INT16)
        ((int16_t *)dst)[i] = (int16_t)value;
    else
        ((uint8_t *)dst)[i] = (uint8_t)value;
}

static inline void sb_reference_flat(sb_formula *formula, const void *src, void *dst, size_t n,
                                     const sb_requant_plan *plan) {
    for (size_t i = 0; i < n; i++)
        sb_store_clamped(dst, i, formula(sb_word_at(src, i), plan, 0), plan);
}

static inline void sb_reference_tile(sb_formula *formula, const sb_tile *tile, const sb_requant_plan *plan) {
    for (size_t r = 0; r < tile->rows; r++) {
        for (size_t c = 0; c < tile->cols; c++) {
            const uint32_t biased = (uint32_t)sb_src_row(tile, r)[c] +
                                    (uint32_t)sb_word_or(tile->row_bias, r, 0) +
                                    (uint32_t)sb_word_or(tile->column_bias, c, 0);
            const size_t channel = tile->first_channel + (plan->axis == SB_PER_ROW ? r : c);
            sb_store_clamped(sb_dst_row(tile, r), c, formula((int32_t)biased, plan, channel), plan);
        }
    }
}

#endif
