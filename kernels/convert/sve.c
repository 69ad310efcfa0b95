/* A 16-bit element travels in the bottom half of a 32-bit lane, where the extending loads, the conversions
 * and the truncating stores all expect it. */
#include "kernels/isa/sve.h"
#include "kernels/convert/loops.h"

/* Adding 0x7FFF and the last kept bit rounds to even. A NaN only gains its quiet bit. */
SB_INLINE svuint32_t narrow_to_bf16(svuint32_t bits) {
    const svbool_t all = svptrue_b8();
    const svfloat32_t value = svreinterpret_f32_u32(bits);
    const svuint32_t odd = svand_n_u32_x(all, svlsr_n_u32_x(all, bits, 16), 1);
    const svuint32_t rounded = svadd_u32_x(all, svadd_n_u32_x(all, bits, 0x7FFF), odd);
    const svuint32_t quiet = svorr_n_u32_x(all, bits, SB_F32_NAN);
    return svlsr_n_u32_x(all, svsel_u32(svcmpuo_f32(all, value, value), quiet, rounded), 16);
}

SB_INLINE size_t lanes_of(sb_conversion conversion) {
    return conversion == SB_F16_TO_F16 ? svcnth() : svcntw();
}

SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion) {
    const svbool_t active = conversion == SB_F16_TO_F16 ? sb_first_b16(count) : sb_first_b32(count);
    const uint16_t *halves = (const uint16_t *)src;
    const uint32_t *words = (const uint32_t *)src;
    switch (conversion) {
    case SB_F16_TO_F32: {
        const svfloat16_t narrow = svreinterpret_f16_u32(svld1uh_u32(active, halves));
        sb_store_u32(active, dst, svreinterpret_u32_f32(svcvt_f32_f16_x(active, narrow)), store);
        break;
    }
    case SB_F32_TO_F16: {
        const svfloat32_t wide = svreinterpret_f32_u32(svld1_u32(active, words));
        svst1h_u32(active, (uint16_t *)dst, svreinterpret_u32_f16(svcvt_f16_f32_x(active, wide)));
        break;
    }
    case SB_BF16_TO_F32:
        sb_store_u32(active, dst, svlsl_n_u32_x(active, svld1uh_u32(active, halves), 16), store);
        break;
    case SB_F32_TO_BF16:
        svst1h_u32(active, (uint16_t *)dst, narrow_to_bf16(svld1_u32(active, words)));
        break;
    case SB_F32_TO_F32:
        sb_store_u32(active, dst, svld1_u32(active, words), store);
        break;
    case SB_F16_TO_F16:
        sb_store_u16(active, dst, svld1_u16(active, halves), store);
        break;
    }
}

SB_CONVERT_VARIANTS(sve)
