/* int32 lanes on SVE: loading them, and clamping and storing them. The stores truncate, so nothing is packed
 * and uint8 needs no offset. */
#ifndef SB_KERNELS_REQUANT_LANES_SVE_H
#define SB_KERNELS_REQUANT_LANES_SVE_H

#include "kernels/isa/sve.h"
#include "kernels/requant/recipe.h"

typedef svint32_t vector;
enum { UINT8_OFFSET = 0, HAS_MASKED_STORES = true };

SB_INLINE size_t lanes(void) {
    return svcntw();
}

SB_INLINE vector splat(int32_t value) {
    return svdup_n_s32(value);
}

SB_INLINE vector add_lanes(vector a, vector b) {
    return svadd_s32_x(svptrue_b8(), a, b);
}

SB_INLINE vector load_lanes(const int32_t *src, size_t count) {
    return svld1_s32(sb_first_b32(count), src);
}

SB_INLINE vector clamp_lanes(vector y, sb_recipe recipe) {
    const svbool_t all = svptrue_b8();
    return svmin_s32_x(all, svmax_s32_x(all, y, splat(recipe.min)), splat(recipe.max));
}

SB_INLINE void store_one(uint8_t *dst, vector y, size_t count, sb_recipe recipe) {
    if (recipe.bytes == 4)
        svst1_s32(sb_first_b32(count), (int32_t *)dst, clamp_lanes(y, recipe));
    else if (recipe.bytes == 2)
        svst1h_s32(sb_first_b32(count), (int16_t *)dst, clamp_lanes(y, recipe));
    else
        svst1b_s32(sb_first_b32(count), (int8_t *)dst, clamp_lanes(y, recipe));
}

/* The first `count` lanes of four vectors, each `stride_bytes` after the one before. */
SB_INLINE void store_rows(uint8_t *dst, size_t stride_bytes, vector a, vector b, vector c, vector d,
                          size_t count, sb_recipe recipe) {
    store_one(dst, a, count, recipe);
    store_one(dst + stride_bytes, b, count, recipe);
    store_one(dst + 2 * stride_bytes, c, count, recipe);
    store_one(dst + 3 * stride_bytes, d, count, recipe);
}

/* Four whole vectors, one after the other. A truncating store has no streaming form. */
SB_INLINE void store_run(uint8_t *dst, vector a, vector b, vector c, vector d, sb_store store,
                         sb_recipe recipe) {
    (void)store;
    store_rows(dst, lanes() * recipe.bytes, a, b, c, d, lanes(), recipe);
}

#endif
