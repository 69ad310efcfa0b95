#include "kernels/isa/neon.h"
#include "kernels/convert/loops.h"

/* Eight floats to bf16, worked on as their top and bottom halves. */
SB_INLINE uint16x8_t narrow_to_bf16(uint16x8_t first, uint16x8_t second) {
    const uint16x8_t top = vuzp2q_u16(first, second);
    const uint16x8_t bottom = vuzp1q_u16(first, second);
    /* With the top's last bit ORed into the bottom, a tie exceeds 0x8000 just when it rounds up. */
    const uint16x8_t up = vcgtq_u16(vorrq_u16(bottom, vandq_u16(top, vdupq_n_u16(1))), vdupq_n_u16(0x8000));
    const float32x4_t a = vreinterpretq_f32_u16(first);
    const float32x4_t b = vreinterpretq_f32_u16(second);
    const uint16x8_t number =
        vuzp1q_u16(vreinterpretq_u16_u32(vceqq_f32(a, a)), vreinterpretq_u16_u32(vceqq_f32(b, b)));
    return vorrq_u16(vsubq_u16(top, vandq_u16(up, number)), vbicq_u16(vdupq_n_u16(0x0040), number));
}

SB_INLINE size_t lanes_of(sb_conversion conversion) {
    return conversion == SB_F16_TO_F16 ? 16 : 8;
}

SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion) {
    (void)store;
    const size_t in = count * sb_src_bytes(conversion);
    const size_t out = count * sb_dst_bytes(conversion);
    const uint8x16x2_t loaded = sb_load256(src, in);
    const uint8x16_t first = loaded.val[0];
    const uint8x16_t second = loaded.val[1];
    switch (conversion) {
    case SB_F16_TO_F32: {
        const float16x8_t halves = vreinterpretq_f16_u8(first);
        sb_store256(dst, vreinterpretq_u8_f32(vcvt_f32_f16(vget_low_f16(halves))),
                    vreinterpretq_u8_f32(vcvt_high_f32_f16(halves)), out);
        break;
    }
    case SB_F32_TO_F16: {
        const float16x4_t low = vcvt_f16_f32(vreinterpretq_f32_u8(first));
        sb_store128(dst, vreinterpretq_u8_f16(vcvt_high_f16_f32(low, vreinterpretq_f32_u8(second))), out);
        break;
    }
    case SB_BF16_TO_F32: {
        /* Interleaving with zeros runs on every vector pipe; a widening shift on half of them. */
        const uint16x8x2_t wide = vzipq_u16(vdupq_n_u16(0), vreinterpretq_u16_u8(first));
        sb_store256(dst, vreinterpretq_u8_u16(wide.val[0]), vreinterpretq_u8_u16(wide.val[1]), out);
        break;
    }
    case SB_F32_TO_BF16:
        sb_store128(
            dst,
            vreinterpretq_u8_u16(narrow_to_bf16(vreinterpretq_u16_u8(first), vreinterpretq_u16_u8(second))),
            out);
        break;
    case SB_F32_TO_F32:
    case SB_F16_TO_F16:
        sb_store256(dst, first, second, out);
        break;
    }
}

SB_CONVERT_VARIANTS(neon)
