/* The family's four variants. A tier defines what kernels/requant/loops.h and quantize.h ask for, and also
 * dequantize_lanes and dequantize_vector. In `derive`, m holds the bits of the scale and post is the zero
 * point. */
#ifndef SB_KERNELS_AFFINE_VARIANTS_H
#define SB_KERNELS_AFFINE_VARIANTS_H

#include "kernels/affine/quantize.h"

typedef struct {
    const uint8_t *src;
    float *dst;
    sb_byte_scale scale;
} dequantize_job;

SB_INLINE void dequantize_step(const void *job, size_t i, size_t count, sb_store store) {
    const dequantize_job *j = (const dequantize_job *)job;
    dequantize_vector(j->src + i, j->dst + i, count, j->scale, store);
}

/* With `flip` as a constant, so that each signedness has a loop of its own. */
SB_INLINE void dequantize(const uint8_t *src, float *dst, size_t n, sb_byte_scale scale, uint8_t flip,
                          sb_store store) {
    const dequantize_job job = {src, dst, {scale.scale, scale.zero_point, flip}};
    sb_walk_apart(dequantize_step, &job, dst, sizeof *dst, dequantize_lanes(), n, store);
}

#define SB_AFFINE_VARIANTS(tier)                                                                             \
    void sb_requant_float_##tier(const void *src, void *dst, size_t n, const sb_requant_plan *plan,          \
                                 sb_store store) {                                                           \
        if (plan->type == SB_INT16)                                                                          \
            run_flat(src, dst, n, plan, store, sb_recipe_of(plan, SB_FORM_MULTIPLY, 2, UINT8_OFFSET));       \
        else                                                                                                 \
            run_flat(src, dst, n, plan, store, sb_recipe_of(plan, SB_FORM_MULTIPLY, 1, UINT8_OFFSET));       \
    }                                                                                                        \
    void sb_requant_float_2d_##tier(const sb_tile *tile, const sb_requant_plan *plan) {                      \
        if (plan->type == SB_INT16)                                                                          \
            run_tile(tile, plan, sb_recipe_of(plan, SB_FORM_MULTIPLY, 2, UINT8_OFFSET));                     \
        else                                                                                                 \
            run_tile(tile, plan, sb_recipe_of(plan, SB_FORM_MULTIPLY, 1, UINT8_OFFSET));                     \
    }                                                                                                        \
    void sb_quantize_linear_##tier(const void *src, void *dst, size_t n, const sb_requant_plan *plan,        \
                                   sb_store store) {                                                         \
        quantize(src, dst, n, plan, store);                                                                  \
    }                                                                                                        \
    void sb_dequantize_linear_##tier(const uint8_t *src, float *dst, size_t n, sb_byte_scale scale,          \
                                     sb_store store) {                                                       \
        if (scale.flip)                                                                                      \
            dequantize(src, dst, n, scale, 128, store);                                                      \
        else                                                                                                 \
            dequantize(src, dst, n, scale, 0, store);                                                        \
    }

#endif
