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

/* Four codes in 32-bit lanes; a q4_0 code may still be 16. */
SB_INLINE int16x8_t codes_of(const float *src, float factor, sb_type type) {
    const float32x4_t scaled = vmulq_n_f32(vld1q_f32(src), factor);
    return vreinterpretq_s16_s32(type == SB_TYPE_Q4_0 ? vcvtq_s32_f32(vaddq_f32(scaled, vdupq_n_f32(8.5f)))
                                                      : vcvtaq_s32_f32(scaled));
}

SB_INLINE uint8x16_t half_block(const float *src, float factor, sb_type type) {
    const int16x8_t first = vuzp1q_s16(codes_of(src, factor, type), codes_of(src + 4, factor, type));
    const int16x8_t second = vuzp1q_s16(codes_of(src + 8, factor, type), codes_of(src + 12, factor, type));
    return vuzp1q_u8(vreinterpretq_u8_s16(first), vreinterpretq_u8_s16(second));
}

SB_INLINE void encode(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type) {
    SB_UNROLL(2)
    for (size_t b = 0; b < count; b++) {
        const uint8x16_t low = half_block(src + b * SB_BLOCK_LENGTH, factors[b], type);
        const uint8x16_t high = half_block(src + b * SB_BLOCK_LENGTH + 16, factors[b], type);
        uint8_t *codes = dst + b * block_bytes_of(type) + SB_SCALE_BYTES;
        if (type == SB_TYPE_Q4_0)
            vst1q_u8(codes, vsliq_n_u8(vminq_u8(low, vdupq_n_u8(15)), vminq_u8(high, vdupq_n_u8(15)), 4));
        else
            sb_store256(codes, low, high, 32);
    }
}

/* One table lookup moves four codes to the top bytes of their lanes, and the conversion scales them back. */
SB_INLINE void decode(const uint8_t *block, float *dst, size_t shift, sb_store store) {
    (void)shift, (void)store;
    const float32x4_t d = vcvt_f32_f16(vreinterpret_f16_u16(vdup_n_u16(sb_read_u16(block))));
    SB_UNROLL(2)
    for (size_t half = 0; half < SB_BLOCK_LENGTH; half += 16) {
        const int8x16_t codes = vld1q_s8((const int8_t *)block + SB_SCALE_BYTES + half);
        SB_UNROLL(4)
        for (uint32_t j = 0; j < 16; j += 4) {
            const uint32x4_t to_top = ((uint32x4_t){0, 1, 2, 3} + j) << 24 | 0xFFFFFF;
            const int32x4_t wide = vreinterpretq_s32_s8(vqtbl1q_s8(codes, vreinterpretq_u8_u32(to_top)));
            vst1q_f32(dst + half + j, vmulq_f32(vcvtq_n_f32_s32(wide, 24), d));
        }
    }
}

SB_QUANT_VARIANTS(neon)
