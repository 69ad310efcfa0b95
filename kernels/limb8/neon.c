#include "kernels/limb/total/neon.h"
#include "kernels/limb8/loops.h"

SB_INLINE size_t float_lanes(void) {
    return 4;
}

/* Splitting. A limb has 8 bits, so its bf16 is the top half of its f32. */

SB_INLINE int32x4_t limb_of(int32x4_t values, int j) {
    const uint8x16_t byte_j =
        vreinterpretq_u8_u32(vaddq_u32((uint32x4_t){0, 4, 8, 12}, vdupq_n_u32(0xFFFFFF00 + (uint32_t)j)));
    return j == 3 ? vshrq_n_s32(values, 24)
                  : vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(values), byte_j));
}

SB_INLINE uint16x8_t to_bf16(int32x4_t first, int32x4_t second) {
    return vuzp2q_u16(vreinterpretq_u16_f32(vcvtq_f32_s32(first)),
                      vreinterpretq_u16_f32(vcvtq_f32_s32(second)));
}

/* A row is four 64-bit lanes, one for each component. The product's lane holds e3 e2 e1 e0 in row 3, and
 * slides by one bf16 a row. */
SB_INLINE void weight_rows(int32_t entry, size_t component, uint16_t *weights) {
    const int32x4_t limbs = vandq_s32(vshlq_s32(vdupq_n_s32(entry), (int32x4_t){-24, -16, -8, 0}),
                                      (int32x4_t){-1, 0xFF, 0xFF, 0xFF});
    const int32x4_t zeros = vdupq_n_s32(0);
    const uint64x2_t middle =
        vreinterpretq_u64_u16(component % 2 ? to_bf16(zeros, limbs) : to_bf16(limbs, zeros));
    SB_UNROLL(7)
    for (int64_t s = 0; s < SB_LIMB8_SUMS; s++, weights += SB_LIMB8_DEPTH) {
        const uint8x16_t slid = vreinterpretq_u8_u64(vshlq_u64(middle, vdupq_n_s64(16 * (s - 3))));
        sb_store256(weights, component < 2 ? slid : vdupq_n_u8(0), component < 2 ? vdupq_n_u8(0) : slid, 32);
    }
}

SB_INLINE void expand_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    (void)store;
    const expand_job *component = job;
    const uint8x16x2_t values = sb_load256(component->amplitudes + i, count * 4);
    const int32x4_t first = vreinterpretq_s32_u8(values.val[0]), second = vreinterpretq_s32_u8(values.val[1]);
    SB_UNROLL(4)
    for (int j = 0; j < SB_LIMB8_LIMBS; j++)
        if (wanted >> j & 1)
            sb_store128(component->limbs + (size_t)j * component->n + i,
                        vreinterpretq_u8_u16(to_bf16(limb_of(first, j), limb_of(second, j))), count * 2);
}

/* The matrix product */

SB_INLINE unsigned nonzero_weights(const uint16_t *weights) {
    const uint16x8_t magnitude = vdupq_n_u16(0x7FFF), bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(
        vorrq_u16(vandq_u16(vtstq_u16(vld1q_u16(weights), magnitude), bits),
                  vandq_u16(vtstq_u16(vld1q_u16(weights + 8), magnitude), vshlq_n_u16(bits, 8))));
}

/* Widening is a zip with zeros, which runs on twice as many pipes as a shift. */
SB_INLINE void multiply_vectors(const product_row *row, size_t i, size_t vectors, size_t count,
                                sb_store store) {
    (void)store;
    const uint16x8_t zeros = vdupq_n_u16(0);
    float32x4_t sums[GROUP_VECTORS] = {0};
    for (unsigned terms = row->terms; terms; terms &= terms - 1) {
        const size_t k = (size_t)__builtin_ctz(terms);
        const uint16_t *src = limbs_of_term(row, k, i);
        const float32x4_t weight =
            vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_u16(vld1q_dup_u16(row->weights + k)), 16));
        SB_UNROLL(4)
        for (size_t v = 0; v < vectors; v += 2) {
            const uint16x8_t limbs =
                vreinterpretq_u16_u8(sb_load128(src + 4 * v, vectors > 1 ? 16 : count * 2));
            sums[v] = vfmaq_f32(sums[v], weight, vreinterpretq_f32_u16(vzip1q_u16(zeros, limbs)));
            sums[v + 1] = vfmaq_f32(sums[v + 1], weight, vreinterpretq_f32_u16(vzip2q_u16(zeros, limbs)));
        }
    }
    /* A maximum keeps any NaN, and costs half as much as replacing them in each vector. */
    float32x4_t largest = sums[0];
    SB_UNROLL(8)
    for (size_t v = 1; v < vectors; v++)
        largest = vmaxq_f32(largest, sums[v]);
    if (SB_UNLIKELY(__builtin_isnan(vmaxvq_f32(largest)))) {
        SB_UNROLL(8)
        for (size_t v = 0; v < vectors; v++)
            sums[v] = sb_canonical_f32(sums[v]);
    }
    SB_UNROLL(8)
    for (size_t v = 0; v < vectors; v++)
        sb_store128(row->coefficients + i + 4 * v, vreinterpretq_u8_f32(sums[v]), count * 4);
}

/* Recombination */

/* The totals of columns 0 and 1, or of 2 and 3. */
SB_INLINE sb_totals recombine(const int32x4_t *coefficients, bool upper) {
    int64x2_t halves[2];
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++) {
        const int32x4_t c = coefficients[s];
        const int32_t weight = 1 << 8 * (s % 4);
        if (weight == 1)
            halves[s / 4] = upper ? vmovl_high_s32(c) : vmovl_s32(vget_low_s32(c));
        else
            halves[s / 4] = upper ? vmlal_high_n_s32(halves[s / 4], c, weight)
                                  : vmlal_n_s32(halves[s / 4], vget_low_s32(c), weight);
    }
    return sb_join_halves(halves[0], halves[1]);
}

/* The conversion saturates, so 2^31 survives the round trip and needs a test of its own. */
SB_INLINE void recombine_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const recombine_job *product = job;
    int32x4_t coefficients[SB_LIMB8_SUMS], largest = vdupq_n_s32(INT32_MIN);
    uint32x4_t integers = vdupq_n_u32(UINT32_MAX);
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++) {
        const float32x4_t value =
            vreinterpretq_f32_u8(sb_load128(product->coefficients + s * product->n + i, count * 4));
        coefficients[s] = vcvtq_s32_f32(value);
        largest = s == 0 ? coefficients[s] : vmaxq_s32(largest, coefficients[s]);
        integers = vandq_u32(integers, vceqq_f32(value, vcvtq_f32_s32(coefficients[s])));
    }
    integers = vandq_u32(integers, vcltq_s32(largest, vdupq_n_s32(INT32_MAX)));
    sb_totals lower = recombine(coefficients, false), upper = recombine(coefficients, true);
    const uint32x4_t fits = vuzp1q_u32(vreinterpretq_u32_u64(lower.fits), vreinterpretq_u32_u64(upper.fits));
    if (SB_UNLIKELY(vminvq_u32(vandq_u32(integers, fits)) == 0)) {
        product->faults->not_integer |= vminvq_u32(integers) == 0;
        product->faults->overflow |= vminvq_u32(fits) == 0;
        const int64x2_t bad = vdupq_n_s64(SB_LIMB_BAD_TOTAL);
        lower.value = vbslq_s64(vreinterpretq_u64_u32(vzip1q_u32(integers, integers)), lower.value, bad);
        upper.value = vbslq_s64(vreinterpretq_u64_u32(vzip2q_u32(integers, integers)), upper.value, bad);
    }
    sb_store256(product->products + i, vreinterpretq_u8_s64(lower.value), vreinterpretq_u8_s64(upper.value),
                count * 8);
}

SB_LIMB8_VARIANTS(neon)
