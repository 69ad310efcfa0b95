/* Four int32 lanes on Highway: loading them, and clamping, narrowing and storing them. */
#ifndef SB_KERNELS_REQUANT_LANES_PORTABLE_H
#define SB_KERNELS_REQUANT_LANES_PORTABLE_H

#include "kernels/isa/portable.h"

#include "kernels/requant/recipe.h"

using vector = i32x4;
enum { UINT8_OFFSET = 128, HAS_MASKED_STORES = false };

SB_INLINE size_t lanes() {
    return 4;
}

SB_INLINE vector splat(int32_t value) {
    return Set(i32, value);
}

SB_INLINE vector add_lanes(vector a, vector b) {
    return a + b;
}

SB_INLINE vector load_lanes(const int32_t *src, size_t count) {
    return sb_load128(i32, src, count * sizeof *src);
}

template <class D> SB_INLINE hn::Vec<D> clamp_lanes(D type, hn::Vec<D> y, sb_recipe recipe) {
    using lane = hn::TFromD<D>;
    return Min(Max(y, Set(type, (lane)recipe.min)), Set(type, (lane)recipe.max));
}

SB_INLINE i16x8 narrow_to_16(vector a, vector b, sb_recipe recipe) {
    return clamp_lanes(i16, sb_narrow(a, b), recipe);
}

SB_INLINE i8x16 narrow_to_8(vector a, vector b, vector c, vector d, sb_recipe recipe) {
    const i8x16 y = sb_narrow(i8, sb_narrow(a, b), sb_narrow(c, d));
    return clamp_lanes(i8, y, recipe) ^ Set(i8, (int8_t)recipe.offset);
}

SB_INLINE void store_one(uint8_t *dst, vector y, size_t count, sb_recipe recipe) {
    if (recipe.bytes == 4)
        sb_store128(dst, clamp_lanes(i32, y, recipe), 4 * count);
    else if (recipe.bytes == 2)
        sb_store128(dst, narrow_to_16(y, y, recipe), 2 * count);
    else
        sb_store128(dst, narrow_to_8(y, y, y, y, recipe), count);
}

/* Four whole vectors, one after the other. */
SB_INLINE void store_run(uint8_t *dst, vector a, vector b, vector c, vector d, sb_store store,
                         sb_recipe recipe) {
    if (recipe.bytes == 4) {
        sb_store256<i32x4>(dst, {clamp_lanes(i32, a, recipe), clamp_lanes(i32, b, recipe)}, 32, store);
        sb_store256<i32x4>(dst + 32, {clamp_lanes(i32, c, recipe), clamp_lanes(i32, d, recipe)}, 32, store);
    } else if (recipe.bytes == 2) {
        sb_store256<i16x8>(dst, {narrow_to_16(a, b, recipe), narrow_to_16(c, d, recipe)}, 32, store);
    } else {
        sb_store128(dst, narrow_to_8(a, b, c, d, recipe), 16, store);
    }
}

/* Four whole vectors, each `stride_bytes` after the one before. */
SB_INLINE void store_rows(uint8_t *dst, size_t stride_bytes, vector a, vector b, vector c, vector d, size_t,
                          sb_recipe recipe) {
    uint8_t run[4 * sizeof(vector)];
    const size_t row_bytes = lanes() * recipe.bytes;
    store_run(run, a, b, c, d, SB_STORE_CACHED, recipe);
    SB_UNROLL(4)
    for (size_t row = 0; row < 4; row++)
        memcpy(dst + row * stride_bytes, run + row * row_bytes, row_bytes);
}

#endif
