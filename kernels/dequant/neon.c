/* q - 8 is exact in bf16, so two byte tables and interleaving build its f32. That runs on every vector pipe,
 * where an integer conversion runs on half of them at half the rate. */
#include "kernels/isa/neon_writer.h"

typedef struct {
    float32x4_t of_four[8];
    bool all_alike;
} scales32;

#include "kernels/dequant/loops.h"

SB_INLINE scales32 repeat_scale(const uint8_t *scale) {
    const float32x4_t wide = vcvt_f32_f16(vreinterpret_f16_u16(vdup_n_u16(sb_read_u16(scale))));
    return (scales32){{wide, wide, wide, wide, wide, wide, wide, wide}, true};
}

SB_INLINE scales32 load_scales(const uint8_t *scales) {
    scales32 wide = {.all_alike = false};
    SB_UNROLL(8)
    for (size_t i = 0; i < 8; i++)
        wide.of_four[i] = vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(scales + 8 * i)));
    return wide;
}

SB_INLINE bool all_finite(const uint8_t *first, const uint8_t *second) {
    const uint16x8_t exponent = vdupq_n_u16(SB_F16_INFINITY);
    uint16x8_t greatest = vdupq_n_u16(0);
    for (size_t at = 0; at < 64; at += 16) {
        greatest = vmaxq_u16(greatest, vandq_u16(vreinterpretq_u16_u8(vld1q_u8(first + at)), exponent));
        greatest = vmaxq_u16(greatest, vandq_u16(vreinterpretq_u16_u8(vld1q_u8(second + at)), exponent));
    }
    return vmaxvq_u16(greatest) != SB_F16_INFINITY;
}

SB_INLINE float32x4_t scaled(uint16x8_t levels, float32x4_t scales, bool finite) {
    const float32x4_t values = vmulq_f32(vreinterpretq_f32_u16(levels), scales);
    return finite ? values : sb_canonical_f32(values);
}

SB_INLINE void put_eight(sb_writer *out, uint8x16_t bf16, const float32x4_t scales[2], bool finite,
                         sb_type type) {
    const uint16x8x2_t levels = vzipq_u16(vdupq_n_u16(0), vreinterpretq_u16_u8(bf16));
    const float32x4_t first = scaled(levels.val[0], scales[0], finite);
    const float32x4_t second = scaled(levels.val[1], scales[1], finite);
    if (type == SB_TYPE_F16) {
        sb_writer_put(out, vreinterpretq_u8_f16(vcvt_high_f16_f32(vcvt_f16_f32(first), second)));
    } else {
        sb_writer_put(out, vreinterpretq_u8_f32(first));
        sb_writer_put(out, vreinterpretq_u8_f32(second));
    }
}

SB_INLINE void put_sixteen(sb_writer *out, uint8x16_t codes, const float32x4_t scales[4], bool finite,
                           sb_type type) {
    /* -8 to 7 in bf16. */
    const uint8x16_t top = {0xC1, 0xC0, 0xC0, 0xC0, 0xC0, 0xC0, 0xC0, 0xBF,
                            0x00, 0x3F, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40};
    const uint8x16_t bottom = {0x00, 0xE0, 0xC0, 0xA0, 0x80, 0x40, 0x00, 0x80,
                               0x00, 0x80, 0x00, 0x40, 0x80, 0xA0, 0xC0, 0xE0};
    const uint8x16x2_t bf16 = vzipq_u8(vqtbl1q_u8(bottom, codes), vqtbl1q_u8(top, codes));
    put_eight(out, bf16.val[0], scales, finite, type);
    put_eight(out, bf16.val[1], scales + 2, finite, type);
}

/* With one finite scale, the codes look up finished f16 values. Only those of -8 to -1 are converted:
 * rounding is symmetric, so the rest are their negations, and of code 8 only the sign is kept. */
SB_INLINE void put_looked_up(sb_writer *out, uint8x16_t low, uint8x16_t high, float32x4_t scale) {
    const float16x4_t first = vcvt_f16_f32(vmulq_f32((float32x4_t){-8, -7, -6, -5}, scale));
    const uint8x16_t values =
        vreinterpretq_u8_f16(vcvt_high_f16_f32(first, vmulq_f32((float32x4_t){-4, -3, -2, -1}, scale)));
    const uint8x16_t bottom =
        vqtbl1q_u8(values, (uint8x16_t){0, 2, 4, 6, 8, 10, 12, 14, 255, 14, 12, 10, 8, 6, 4, 2});
    const uint8x16_t mirrored =
        vqtbl1q_u8(values, (uint8x16_t){1, 3, 5, 7, 9, 11, 13, 15, 15, 15, 13, 11, 9, 7, 5, 3});
    const uint8x16_t kept = vsetq_lane_u8(0x80, vdupq_n_u8(0xFF), 8);
    const uint8x16_t top = veorq_u8(vandq_u8(mirrored, kept), vcombine_u8(vdup_n_u8(0), vdup_n_u8(0x80)));
    SB_UNROLL(2)
    for (size_t half = 0; half < 2; half++) {
        const uint8x16_t codes = half ? high : low;
        const uint8x16x2_t halves = vzipq_u8(vqtbl1q_u8(bottom, codes), vqtbl1q_u8(top, codes));
        sb_writer_put(out, halves.val[0]);
        sb_writer_put(out, halves.val[1]);
    }
}

SB_INLINE void put_values(sb_writer *out, const uint8_t *codes, scales32 scales, bool finite, sb_type type) {
    const uint8x16_t bytes = vld1q_u8(codes);
    const uint8x16_t low = vandq_u8(bytes, vdupq_n_u8(15)), high = vshrq_n_u8(bytes, 4);
    if (type == SB_TYPE_F16 && scales.all_alike && finite) {
        put_looked_up(out, low, high, scales.of_four[0]);
        return;
    }
    put_sixteen(out, low, scales.of_four, finite, type);
    put_sixteen(out, high, scales.of_four + 4, finite, type);
}

SB_DEQUANT_VARIANTS(neon)
