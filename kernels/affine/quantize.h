/* QuantizeLinear, with a division only where it can matter. Before this, a tier includes bracket.h or
 * fixed_point.h for
 *
 *   reciprocal_of(scale), which is fl(1 / scale), and
 *   multiply_four(src, dst, reciprocal, zero_point, store, recipe)
 *
 * which quantises four vectors by that and the zero point less the recipe's offset. It returns false if it
 * cannot be sure of the division's result; then those vectors are divided. */
#ifndef SB_KERNELS_AFFINE_QUANTIZE_H
#define SB_KERNELS_AFFINE_QUANTIZE_H

#include "kernels/requant/loops.h"

static __attribute__((noinline)) void divide(const int32_t *src, uint8_t *dst, size_t n,
                                             const sb_requant_plan *plan, sb_store store) {
    run_flat(src, dst, n, plan, store, sb_recipe_of(plan, SB_FORM_DIVIDE, 1, UINT8_OFFSET));
}

/* Goes on from element i, four vectors at a time, and returns where it has to stop. */
SB_INLINE size_t multiply_while_exact(const int32_t *src, uint8_t *dst, size_t i, size_t end,
                                      float reciprocal, int32_t zero_point, sb_store store,
                                      sb_recipe recipe) {
    const size_t group = 4 * lanes();
    if (SB_UNLIKELY(end >= PREFETCH_FROM_ELEMENTS || store == SB_STORE_STREAMING)) {
        for (; i <= end - group && multiply_four(src + i, dst + i, reciprocal, zero_point, store, recipe);
             i += group)
            prefetch_four_vectors(src + i);
        return i;
    }
    while (i <= end - group &&
           multiply_four(src + i, dst + i, reciprocal, zero_point, SB_STORE_CACHED, recipe))
        i += group;
    return i;
}

/* n is at least four vectors. Either end takes a whole step that overlaps its neighbour. */
SB_INLINE void multiply_or_divide(const int32_t *src, uint8_t *dst, size_t n, const sb_requant_plan *plan,
                                  float reciprocal, sb_store store, sb_recipe recipe) {
    const size_t group = 4 * lanes();
    const int32_t zero_point = plan->post - recipe.offset;
    size_t i = 0;
    if (n >= ALIGN_FROM_VECTORS * lanes())
        i = elements_to_align(src, dst, store, recipe);
    else
        store = SB_STORE_CACHED;
    if (i > 0 && !multiply_four(src, dst, reciprocal, zero_point, SB_STORE_CACHED, recipe))
        divide(src, dst, i, plan, SB_STORE_CACHED);

    /* Data that is full of ties gets ever longer runs of division, and so costs little more than dividing it
     * all. */
    for (size_t run = group;;) {
        const size_t start = i;
        i = multiply_while_exact(src, dst, i, n, reciprocal, zero_point, store, recipe);
        if (!SB_UNLIKELY(n - i >= group))
            break;
        run = i - start < 4 * group ? sb_min_size(2 * run, 64 * group) : group;
        const size_t end = i + sb_min_size(run, (n - i) / group * group);
        const row_job row = {src, dst, 0, NULL, false};
        run_row(row, i, end, store, derive_uniform(plan->multiplier, 0, plan->post, recipe), recipe);
        i = end;
    }
    if (i < n &&
        !multiply_four(src + n - group, dst + n - group, reciprocal, zero_point, SB_STORE_CACHED, recipe))
        divide(src + i, dst + i, n - i, plan, SB_STORE_CACHED);
}

SB_INLINE void quantize(const void *values, void *codes, size_t n, const sb_requant_plan *plan,
                        sb_store store) {
    const int32_t *src = (const int32_t *)values;
    uint8_t *dst = (uint8_t *)codes;
    const float scale = sb_float_of((uint32_t)plan->multiplier);
    if (!sb_is_moderate_scale((uint32_t)plan->multiplier) || n < 4 * lanes())
        divide(src, dst, n, plan, store);
    else if (plan->type == SB_UINT8) /* so that each loop has a constant offset */
        multiply_or_divide(src, dst, n, plan, reciprocal_of(scale), store,
                           sb_recipe_of(plan, SB_FORM_DIVIDE, 1, UINT8_OFFSET));
    else
        multiply_or_divide(src, dst, n, plan, reciprocal_of(scale), store,
                           sb_recipe_of(plan, SB_FORM_DIVIDE, 1, 0));
}

#endif
