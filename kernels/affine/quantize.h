/* QuantizeLinear, with a division only where it can matter.
 *
 * Take the floats 4 units in the last place either side of fl(1 / scale). That is more than the reciprocal
 * and fl(v / scale) can be off together, so fl(v / scale) lies between v times the one and v times the other.
 * A fused multiply-add of SB_ROUNDER rounds each exact product to an integer, and if the two are equal, that
 * is the answer. They differ near a tie, for a NaN, and for a finite magnitude from 2^22; then those vectors
 * are divided. Two equal infinities have bits that saturate the right way.
 *
 * A tier defines, on the bits of floats,
 *
 *   round_product(v, r)         fma(v, r, SB_ROUNDER), and
 *   all_equal(a0, a1, ..., d1)  whether each of four pairs is equal as floats in every lane. */
#ifndef SB_KERNELS_AFFINE_QUANTIZE_H
#define SB_KERNELS_AFFINE_QUANTIZE_H

#include "kernels/requant/loops.h"

enum { BRACKET_ULPS = 4 };

static __attribute__((noinline)) void divide(const int32_t *src, uint8_t *dst, size_t n,
                                             const sb_requant_plan *plan, sb_store store) {
    run_flat(src, dst, n, plan, store, sb_recipe_of(plan, SB_FORM_DIVIDE, 1, UINT8_OFFSET));
}

/* Goes on from element i, four vectors at a time, and returns where it has to stop. */
SB_INLINE size_t multiply_while_exact(const int32_t *src, uint8_t *dst, size_t i, size_t end,
                                      const sb_requant_plan *plan, int32_t reciprocal, sb_store store) {
    const sb_recipe recipe = sb_recipe_of(plan, SB_FORM_DIVIDE, 1, UINT8_OFFSET);
    const vector below = splat(reciprocal - BRACKET_ULPS), above = splat(reciprocal + BRACKET_ULPS);
    const vector post = splat(plan->post - recipe.offset - SB_ROUNDER);
    const size_t n = lanes();
    for (; end - i >= 4 * n; i += 4 * n) {
        if (end >= PREFETCH_FROM_ELEMENTS)
            prefetch_four_vectors(src + i);
        const vector a = load_lanes(src + i, n), b = load_lanes(src + i + n, n);
        const vector c = load_lanes(src + i + 2 * n, n), d = load_lanes(src + i + 3 * n, n);
        const vector ya = round_product(a, below), yb = round_product(b, below);
        const vector yc = round_product(c, below), yd = round_product(d, below);
        if (SB_UNLIKELY(!all_equal(ya, round_product(a, above), yb, round_product(b, above), yc,
                                   round_product(c, above), yd, round_product(d, above))))
            break;
        store_run(dst + i, add_lanes(ya, post), add_lanes(yb, post), add_lanes(yc, post), add_lanes(yd, post),
                  store, recipe);
    }
    return i;
}

SB_INLINE void quantize(const void *values, void *codes, size_t n, const sb_requant_plan *plan,
                        sb_store store) {
    const int32_t *src = (const int32_t *)values;
    uint8_t *dst = (uint8_t *)codes;
    const float scale = sb_float_of((uint32_t)plan->multiplier);
    /* The argument needs a reciprocal in the normal range, and a short run does not repay computing it. */
    if (scale < 0x1p-120f || scale > 0x1p120f || n < 8 * lanes()) {
        divide(src, dst, n, plan, store);
        return;
    }
    const int32_t reciprocal = (int32_t)sb_bits_of(1 / scale);
    size_t i = 0;
    if (n >= ALIGN_FROM_VECTORS * lanes())
        i = elements_to_align(src, dst, store, sb_recipe_of(plan, SB_FORM_DIVIDE, 1, UINT8_OFFSET));
    else
        store = SB_STORE_CACHED;
    if (i > 0)
        divide(src, dst, i, plan, SB_STORE_CACHED);

    /* Data that is full of ties gets ever longer runs of division, and so costs little more than dividing it
     * all. */
    for (size_t run = 4 * lanes(); i < n;) {
        const size_t stop = multiply_while_exact(src, dst, i, n, plan, reciprocal, store);
        run = stop - i < 16 * lanes() ? sb_min_size(2 * run, 256 * lanes()) : 4 * lanes();
        i = stop + sb_min_size(run, n - stop);
        if (stop < i)
            divide(src + stop, dst + stop, i - stop, plan, store);
    }
}

#endif
