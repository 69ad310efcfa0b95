#include "kernels/limb/total/neon.h"
#include "kernels/limb/loops.h"

/* Expansion */

/* Limbs 0 to 3, or 4 to 7. */
SB_INLINE int32x4_t split(int32_t value, bool upper) {
    const int32x4_t shifts = upper ? (int32x4_t){-16, -20, -24, -28} : (int32x4_t){0, -4, -8, -12};
    return vandq_s32(vshlq_s32(vdupq_n_s32(value), shifts), (int32x4_t){15, 15, 15, upper ? -1 : 15});
}

/* A row of x. In f16 it is the first vector alone. */
SB_INLINE uint8x16x2_t limbs_of(int32_t value, limb_type type) {
    const int32x4_t lower = split(value, false), upper = split(value, true);
    if (type == LIMB_I32)
        return (uint8x16x2_t){{vreinterpretq_u8_s32(lower), vreinterpretq_u8_s32(upper)}};
    const float16x8_t halves = vcvt_high_f16_f32(vcvt_f16_f32(vcvtq_f32_s32(lower)), vcvtq_f32_s32(upper));
    return (uint8x16x2_t){{vreinterpretq_u8_f16(halves), vdupq_n_u8(0)}};
}

/* Limbs `first`, first - 1 and so on. A limb that does not exist is outside the table, and reads as zero. */
SB_INLINE uint8x16_t descending(uint8x16x2_t limbs, int first, limb_type type) {
    if (first < 0 || first - (16 / (int)type - 1) > 7)
        return vdupq_n_u8(0);
    const int8x16_t from_f16 = {0, 1, -2, -1, -4, -3, -6, -5, -8, -7, -10, -9, -12, -11, -14, -13};
    const int8x16_t from_i32 = {0, 1, 2, 3, -4, -3, -2, -1, -8, -7, -6, -5, -12, -11, -10, -9};
    const uint8x16_t index = vreinterpretq_u8_s8(
        vaddq_s8(type == LIMB_F16 ? from_f16 : from_i32, vdupq_n_s8((int8_t)(first * (int)type))));
    return type == LIMB_F16 ? vqtbl1q_u8(limbs.val[0], index) : vqtbl2q_u8(limbs, index);
}

SB_INLINE void expand_pair(int32_t a, int32_t b, uint8_t *x, uint8_t *y, limb_type type) {
    const size_t row_bytes = (size_t)SB_LIMB_TERMS * type;
    const uint8x16x2_t x_row = limbs_of(a, type), limbs = limbs_of(b, type);
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s++)
        sb_store256(x + s * row_bytes, x_row.val[0], x_row.val[1], row_bytes);
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s++)
        sb_store256(y + s * row_bytes, descending(limbs, (int)s, type), descending(limbs, (int)s - 4, type),
                    row_bytes);
}

/* The multiply-sum */

SB_INLINE uint32x4_t mulsum_i32(const uint32x4x2_t *x, const uint32x4x2_t *y) {
    uint32x4_t p[4];
    SB_UNROLL(4)
    for (size_t k = 0; k < 4; k++)
        p[k] = vmlaq_u32(vmulq_u32(x[k].val[0], y[k].val[0]), x[k].val[1], y[k].val[1]);
    return vpaddq_u32(vpaddq_u32(p[0], p[1]), vpaddq_u32(p[2], p[3]));
}

SB_INLINE size_t sums_per_step(void) {
    return 4;
}

SB_INLINE float32x4x2_t load_f16(const uint8_t *src) {
    const float16x8_t halves = vreinterpretq_f16_u8(vld1q_u8(src));
    return (float32x4x2_t){{vcvt_f32_f16(vget_low_f16(halves)), vcvt_high_f32_f16(halves)}};
}

SB_INLINE uint32x4x2_t load_u32(const uint8_t *src) {
    return (uint32x4x2_t){{vreinterpretq_u32_u8(vld1q_u8(src)), vreinterpretq_u32_u8(vld1q_u8(src + 16))}};
}

SB_INLINE void mulsum_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const mulsum_job *sums = job;
    float32x4_t p[4];
    SB_UNROLL(4)
    for (size_t k = 0; k < 4; k++) {
        const size_t at = item_offset(i, k, count, 16);
        const float32x4x2_t x = load_f16(sums->x + at), y = load_f16(sums->y + at);
        p[k] = vpaddq_f32(vmulq_f32(x.val[0], y.val[0]), vmulq_f32(x.val[1], y.val[1]));
    }
    const float32x4_t z = sb_canonical_f32(vpaddq_f32(vpaddq_f32(p[0], p[1]), vpaddq_f32(p[2], p[3])));
    sb_store64(sums->z + i * 2, vreinterpret_u8_f16(vcvt_f16_f32(z)), count * 2);
}

SB_INLINE void mulsum_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const mulsum_job *sums = job;
    uint32x4x2_t x[4], y[4];
    SB_UNROLL(4)
    for (size_t k = 0; k < 4; k++) {
        x[k] = load_u32(sums->x + item_offset(i, k, count, 32));
        y[k] = load_u32(sums->y + item_offset(i, k, count, 32));
    }
    sb_store128(sums->z + i * 4, vreinterpretq_u8_u32(mulsum_i32(x, y)), count * 4);
}

/* Recombination. A pair is read as coefficients 0 to 7 and 7 to 14; the second 7 has weight 0. */

/* The two lanes add up to the low half of a total, or to the high half. */
SB_INLINE int64x2_t weigh(int32x4_t first, int32x4_t second, bool high) {
    const int32x4_t small =
        high ? (int32x4_t){0, 1, 1 << 4, 1 << 8} : (int32x4_t){1, 1 << 4, 1 << 8, 1 << 12};
    const int32x4_t large = high ? (int32x4_t){1 << 12, 1 << 16, 1 << 20, 1 << 24}
                                 : (int32x4_t){1 << 16, 1 << 20, 1 << 24, 1 << 28};
    const int64x2_t sum = vmlal_high_s32(vmull_s32(vget_low_s32(first), vget_low_s32(small)), first, small);
    return vmlal_high_s32(vmlal_s32(sum, vget_low_s32(second), vget_low_s32(large)), second, large);
}

/* Four vectors for each of two pairs. */
SB_INLINE sb_totals recombine(const int32x4_t *z) {
    return sb_join_halves(vpaddq_s64(weigh(z[0], z[1], false), weigh(z[4], z[5], false)),
                          vpaddq_s64(weigh(z[2], z[3], true), weigh(z[6], z[7], true)));
}

SB_INLINE size_t pairs_per_step(void) {
    return 2;
}

SB_INLINE void store_totals(const recombine_job *pairs, sb_totals totals, size_t i, size_t count) {
    pairs->faults->overflow |= vget_lane_s64(vreinterpret_s64_u32(vmovn_u64(totals.fits)), 0) != -1;
    sb_store128(pairs->products + i, vreinterpretq_u8_s64(totals.value), count * 8);
}

/* Neoverse converts on half of its pipes at half rate, so this rounds by addition: the last bits of
 * value + 1.5 * 2^23 are the nearest integer. What is left over is +0 only for an integer; an infinity leaves
 * a NaN. */
SB_INLINE int32x4_t to_integers(float32x4_t value, uint32x4_t *left_over) {
    const float32x4_t magic = vdupq_n_f32(0x1.8p23f);
    const float32x4_t shifted = vaddq_f32(value, magic);
    *left_over = vorrq_u32(*left_over, vreinterpretq_u32_f32(vsubq_f32(vsubq_f32(shifted, magic), value)));
    return vsubq_s32(vreinterpretq_s32_f32(shifted), vreinterpretq_s32_f32(magic));
}

SB_INLINE void recombine_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const recombine_job *pairs = job;
    int32x4_t z[8];
    uint32x4_t left_over[2] = {vdupq_n_u32(0), vdupq_n_u32(0)};
    SB_UNROLL(4)
    for (size_t k = 0; k < 4; k++) {
        const float32x4x2_t values = load_f16(pairs->z + item_offset(i, k / 2, count, 30) + k % 2 * 14);
        z[2 * k] = to_integers(values.val[0], &left_over[k / 2]);
        z[2 * k + 1] = to_integers(values.val[1], &left_over[k / 2]);
    }
    sb_totals totals = recombine(z);
    const uint64x2_t by_pair = vreinterpretq_u64_u32(vpmaxq_u32(left_over[0], left_over[1]));
    const uint64x2_t spoiled = vtstq_u64(by_pair, by_pair);
    pairs->faults->not_integer |= vget_lane_u64(vreinterpret_u64_u32(vmovn_u64(spoiled)), 0) != 0;
    totals.value = vbslq_s64(spoiled, vdupq_n_s64(SB_LIMB_BAD_TOTAL), totals.value);
    store_totals(pairs, totals, i, count);
}

SB_INLINE void recombine_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const recombine_job *pairs = job;
    int32x4_t z[8];
    SB_UNROLL(4)
    for (size_t k = 0; k < 4; k++) {
        const uint32x4x2_t values = load_u32(pairs->z + item_offset(i, k / 2, count, 60) + k % 2 * 28);
        z[2 * k] = vreinterpretq_s32_u32(values.val[0]);
        z[2 * k + 1] = vreinterpretq_s32_u32(values.val[1]);
    }
    store_totals(pairs, recombine(z), i, count);
}

void sb_limb_expand_f16_neon(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    (void)store;
    expand_pairs(pairs, x, y, n_pairs, LIMB_F16);
}

void sb_limb_expand_i32_neon(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    (void)store;
    expand_pairs(pairs, x, y, n_pairs, LIMB_I32);
}

SB_LIMB_VARIANTS(neon)
