/* Four int32 lanes on NEON: loading them, and clamping, narrowing and storing them. */
#ifndef SB_KERNELS_REQUANT_LANES_NEON_H
#define SB_KERNELS_REQUANT_LANES_NEON_H

#include "kernels/isa/neon.h"
#include "kernels/requant/recipe.h"

typedef int32x4_t vector;
enum { UINT8_OFFSET = 128, HAS_MASKED_STORES = false };

SB_INLINE size_t lanes(void) {
    return 4;
}

SB_INLINE vector splat(int32_t value) {
    return vdupq_n_s32(value);
}

/* Unsigned, because it may wrap. */
SB_INLINE vector add_lanes(vector a, vector b) {
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

SB_INLINE vector load_lanes(const int32_t *src, size_t count) {
    return vreinterpretq_s32_u8(sb_load128(src, count * sizeof *src));
}

SB_INLINE uint8x16_t clamp_lanes(vector y, sb_recipe recipe) {
    return vreinterpretq_u8_s32(vminq_s32(vmaxq_s32(y, splat(recipe.min)), splat(recipe.max)));
}

SB_INLINE int16x8_t saturate_to_16(vector a, vector b) {
    return vqmovn_high_s32(vqmovn_s32(a), b);
}

SB_INLINE uint8x16_t narrow_to_16(vector a, vector b, sb_recipe recipe) {
    const int16x8_t y = vmaxq_s16(saturate_to_16(a, b), vdupq_n_s16((int16_t)recipe.min));
    return vreinterpretq_u8_s16(vminq_s16(y, vdupq_n_s16((int16_t)recipe.max)));
}

SB_INLINE uint8x16_t narrow_to_8(vector a, vector b, vector c, vector d, sb_recipe recipe) {
    int8x16_t y = vqmovn_high_s16(vqmovn_s16(saturate_to_16(a, b)), saturate_to_16(c, d));
    y = vminq_s8(vmaxq_s8(y, vdupq_n_s8((int8_t)recipe.min)), vdupq_n_s8((int8_t)recipe.max));
    return vreinterpretq_u8_s8(veorq_s8(y, vdupq_n_s8((int8_t)recipe.offset)));
}

SB_INLINE void store_one(uint8_t *dst, vector y, size_t count, sb_recipe recipe) {
    if (recipe.bytes == 4)
        sb_store128(dst, clamp_lanes(y, recipe), 4 * count);
    else if (recipe.bytes == 2)
        sb_store64(dst, vget_low_u8(narrow_to_16(y, y, recipe)), 2 * count);
    else
        sb_store64(dst, vget_low_u8(narrow_to_8(y, y, y, y, recipe)), count);
}

SB_INLINE void store_word(uint8_t *dst, uint32_t word) {
    memcpy(dst, &word, sizeof word);
}

/* Four whole vectors, each `stride_bytes` after the one before. */
SB_INLINE void store_rows(uint8_t *dst, size_t stride_bytes, vector a, vector b, vector c, vector d,
                          size_t count, sb_recipe recipe) {
    (void)count;
    uint8_t *const second = dst + stride_bytes, *const third = dst + 2 * stride_bytes;
    uint8_t *const fourth = dst + 3 * stride_bytes;
    if (recipe.bytes == 4) {
        vst1q_u8(dst, clamp_lanes(a, recipe));
        vst1q_u8(second, clamp_lanes(b, recipe));
        vst1q_u8(third, clamp_lanes(c, recipe));
        vst1q_u8(fourth, clamp_lanes(d, recipe));
    } else if (recipe.bytes == 2) {
        const uint8x16_t ab = narrow_to_16(a, b, recipe), cd = narrow_to_16(c, d, recipe);
        vst1_u8(dst, vget_low_u8(ab));
        vst1_u8(second, vget_high_u8(ab));
        vst1_u8(third, vget_low_u8(cd));
        vst1_u8(fourth, vget_high_u8(cd));
    } else {
        const uint32x4_t y = vreinterpretq_u32_u8(narrow_to_8(a, b, c, d, recipe));
        store_word(dst, vgetq_lane_u32(y, 0));
        store_word(second, vgetq_lane_u32(y, 1));
        store_word(third, vgetq_lane_u32(y, 2));
        store_word(fourth, vgetq_lane_u32(y, 3));
    }
}

/* Four whole vectors, one after the other. */
SB_INLINE void store_run(uint8_t *dst, vector a, vector b, vector c, vector d, sb_store store,
                         sb_recipe recipe) {
    (void)store;
    if (recipe.bytes == 4)
        store_rows(dst, 16, a, b, c, d, lanes(), recipe);
    else if (recipe.bytes == 2)
        sb_store256(dst, narrow_to_16(a, b, recipe), narrow_to_16(c, d, recipe), 32);
    else
        vst1q_u8(dst, narrow_to_8(a, b, c, d, recipe));
}

#endif
