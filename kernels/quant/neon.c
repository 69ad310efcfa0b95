#include "kernels/isa/neon.h"

enum { SCALE_BLOCKS = 4, ENCODE_BLOCKS = 2, ALIGN_LANES = 1 };
#include "kernels/quant/loops.h"

SB_INLINE uint32x4_t greater(uint32x4_t a, uint32x4_t b, comparison how) {
    if (how == AS_UNSIGNED)
        return vmaxq_u32(a, b);
    return vreinterpretq_u32_s32(vmaxq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b)));
}

/* The maxima of neighbouring lanes: two from a, then two from b. */
SB_INLINE uint32x4_t fold_lanes(uint32x4_t a, uint32x4_t b, comparison how) {
    if (how == AS_UNSIGNED)
        return vpmaxq_u32(a, b);
    return vreinterpretq_u32_s32(vpmaxq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b)));
}

SB_INLINE uint32x4_t fold_eight(const float *src, comparison how) {
    return greater(vreinterpretq_u32_f32(vld1q_f32(src)), vreinterpretq_u32_f32(vld1q_f32(src + 4)), how);
}

SB_INLINE uint32x4_t fold_block(const float *src, comparison how) {
    return greater(greater(fold_eight(src, how), fold_eight(src + 8, how), how),
                   greater(fold_eight(src + 16, how), fold_eight(src + 24, how), how), how);
}

/* Lane b is the maximum of block b % count. */
SB_INLINE void block_maxima(const float *src, size_t count, uint32x4_t *as_signed, uint32x4_t *as_unsigned) {
    uint32x4_t s[SCALE_BLOCKS], u[SCALE_BLOCKS];
    SB_UNROLL(4)
    for (size_t b = 0; b < SCALE_BLOCKS; b++) {
        s[b] = fold_block(src + b % count * SB_BLOCK_LENGTH, AS_SIGNED);
        u[b] = fold_block(src + b % count * SB_BLOCK_LENGTH, AS_UNSIGNED);
    }
    *as_signed = fold_lanes(fold_lanes(s[0], s[1], AS_SIGNED), fold_lanes(s[2], s[3], AS_SIGNED), AS_SIGNED);
    *as_unsigned =
        fold_lanes(fold_lanes(u[0], u[1], AS_UNSIGNED), fold_lanes(u[2], u[3], AS_UNSIGNED), AS_UNSIGNED);
}

SB_INLINE float32x4_t signed_extremes(const float *src, size_t count) {
    uint32x4_t positive, negative;
    block_maxima(src, count, &positive, &negative);
    positive = greater(positive, vdupq_n_u32(0), AS_SIGNED);
    const uint32x4_t flipped = negative ^ vdupq_n_u32(0x80000000);
    const uint32x4_t negative_wins =
        vcgtq_s32(vreinterpretq_s32_u32(flipped), vreinterpretq_s32_u32(positive));
    const float32x4_t extremes = vreinterpretq_f32_u32(vbslq_u32(negative_wins, negative, positive));
    const uint32x4_t lane_bits = {1, 2, 4, 8};
    const unsigned tied =
        vaddvq_u32(vceqq_u32(flipped, positive) & vtstq_u32(positive, positive) & lane_bits);
    if (!SB_UNLIKELY(tied))
        return extremes;
    float lanes[SCALE_BLOCKS];
    vst1q_f32(lanes, extremes);
    break_ties(src, lanes, tied & ((1u << count) - 1));
    return vld1q_f32(lanes);
}

/* FMAX passes a NaN on, and unlike the integer maxima it runs on every vector pipe. */
SB_INLINE float32x4_t eight_magnitudes(const float *src) {
    return vmaxq_f32(vabsq_f32(vld1q_f32(src)), vabsq_f32(vld1q_f32(src + 4)));
}

SB_INLINE float32x4_t greatest_magnitudes(const float *src, size_t count) {
    float32x4_t m[SCALE_BLOCKS];
    SB_UNROLL(4)
    for (size_t b = 0; b < SCALE_BLOCKS; b++) {
        const float *block = src + b % count * SB_BLOCK_LENGTH;
        m[b] = vmaxq_f32(vmaxq_f32(eight_magnitudes(block), eight_magnitudes(block + 8)),
                         vmaxq_f32(eight_magnitudes(block + 16), eight_magnitudes(block + 24)));
    }
    return vpmaxq_f32(vpmaxq_f32(m[0], m[1]), vpmaxq_f32(m[2], m[3]));
}

SB_INLINE bool find_scales(const float *src, size_t count, float *factors, uint16_t *scales, sb_type type) {
    const float32x4_t d = type == SB_TYPE_Q4_0 ? vmulq_n_f32(signed_extremes(src, count), -0.125f)
                                               : vdivq_f32(greatest_magnitudes(src, count), vdupq_n_f32(127));
    const uint32x4_t invertible = vcagtq_f32(d, vdupq_n_f32(SB_TOO_SMALL_TO_INVERT));
    vst1q_f32(factors,
              vreinterpretq_f32_u32(invertible & vreinterpretq_u32_f32(vdivq_f32(vdupq_n_f32(1), d))));
    vst1_u16(scales, vreinterpret_u16_f16(vcvt_f16_f32(d)));
    return vminvq_u32(vcaltq_f32(d, vdupq_n_f32(SB_F16_OVERFLOW))) == 0;
}

SB_INLINE float32x4_t scaled(const float *src, float factor) {
    return vmulq_n_f32(vld1q_f32(src), factor);
}

SB_INLINE int16x8_t eight_q8_0_codes(const float *src, float factor) {
    return vuzp1q_s16(vreinterpretq_s16_s32(vcvtaq_s32_f32(scaled(src, factor))),
                      vreinterpretq_s16_s32(vcvtaq_s32_f32(scaled(src + 4, factor))));
}

SB_INLINE uint8x16_t q8_0_codes(const float *src, float factor) {
    return vuzp1q_u8(vreinterpretq_u8_s16(eight_q8_0_codes(src, factor)),
                     vreinterpretq_u8_s16(eight_q8_0_codes(src + 8, factor)));
}

/* The top halves of the floats whose whole parts are q4_0 codes. Those are between 1/4 and 17. */
SB_INLINE uint16x8_t eight_q4_0_tops(const float *src, float factor) {
    const float32x4_t offset = vdupq_n_f32(8.5f);
    return vuzp2q_u16(vreinterpretq_u16_f32(vaddq_f32(scaled(src, factor), offset)),
                      vreinterpretq_u16_f32(vaddq_f32(scaled(src + 4, factor), offset)));
}

/* Below 16, a float's exponent and first three fraction bits decide its whole part, so one look-up does the
 * work of four conversions. Bits 20 to 27, plus 8, count from 0 at 1.0 to 32 at 16.0. Below 1.0 they are
 * negative, and so beyond the table, which gives 0. */
SB_INLINE uint8x16_t q4_0_codes(const float *src, float factor) {
    const uint8x16x2_t whole_parts = {{{1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3},
                                       {4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 15}}};
    const uint8x16_t bits =
        vshrn_high_n_u16(vshrn_n_u16(eight_q4_0_tops(src, factor), 4), eight_q4_0_tops(src + 8, factor), 4);
    const int8x16_t index = vminq_s8(vreinterpretq_s8_u8(vaddq_u8(bits, vdupq_n_u8(8))), vdupq_n_s8(31));
    return vqtbl2q_u8(whole_parts, vreinterpretq_u8_s8(index));
}

SB_INLINE void encode(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type) {
    SB_UNROLL(2)
    for (size_t b = 0; b < count; b++) {
        const float *low = src + b * SB_BLOCK_LENGTH, *high = low + 16;
        uint8_t *codes = dst + b * block_bytes_of(type) + SB_SCALE_BYTES;
        if (type == SB_TYPE_Q4_0)
            vst1q_u8(codes, vsliq_n_u8(q4_0_codes(low, factors[b]), q4_0_codes(high, factors[b]), 4));
        else
            sb_store256(codes, q8_0_codes(low, factors[b]), q8_0_codes(high, factors[b]), 32);
    }
}

/* Zipping with 0x4B00 makes each 128 + code the low bits of 2^23. Unlike a conversion, the zip and the
 * subtraction run on every vector pipe. */
SB_INLINE void decode_eight(uint8x16_t biased, float32x4_t d, float *dst) {
    const uint16x8x2_t wide = vzipq_u16(vreinterpretq_u16_u8(biased), vdupq_n_u16(0x4B00));
    const float32x4_t zero = vdupq_n_f32(0x1p23f + 128);
    vst1q_f32(dst, vmulq_f32(vsubq_f32(vreinterpretq_f32_u16(wide.val[0]), zero), d));
    vst1q_f32(dst + 4, vmulq_f32(vsubq_f32(vreinterpretq_f32_u16(wide.val[1]), zero), d));
}

SB_INLINE void decode(const uint8_t *block, float *dst, size_t shift, sb_store store) {
    (void)shift, (void)store;
    const float32x4_t d = vcvt_f32_f16(vreinterpret_f16_u16(vdup_n_u16(sb_read_u16(block))));
    SB_UNROLL(2)
    for (size_t half = 0; half < SB_BLOCK_LENGTH; half += 16) {
        const uint8x16_t biased = veorq_u8(vld1q_u8(block + SB_SCALE_BYTES + half), vdupq_n_u8(128));
        decode_eight(vzip1q_u8(biased, vdupq_n_u8(0)), d, dst + half);
        decode_eight(vzip2q_u8(biased, vdupq_n_u8(0)), d, dst + half + 8);
    }
}

SB_QUANT_VARIANTS(neon)
