/* Where one instruction converts it, a 16-bit element travels in the bottom half of a 32-bit lane, where the
 * extending loads, the conversions and the truncating stores all expect it. */
#include "kernels/isa/sve.h"
#include "kernels/convert/loops.h"

/* Two vectors of floats to one of bf16, worked on as their top and bottom halves. With the top's last bit
 * ORed into the bottom, a tie exceeds 0x8000 just when it rounds up. A NaN only gains its quiet bit. */
SB_INLINE svuint16_t narrow_to_bf16(svfloat32_t first, svfloat32_t second) {
    const svbool_t all = svptrue_b8();
    const svuint16_t top = svuzp2_u16(svreinterpret_u16_f32(first), svreinterpret_u16_f32(second));
    const svuint16_t bottom = svuzp1_u16(svreinterpret_u16_f32(first), svreinterpret_u16_f32(second));
    const svbool_t nan = svuzp1_b16(svcmpuo_f32(all, first, first), svcmpuo_f32(all, second, second));
    const svuint16_t odd = svand_u16_x(all, top, svreinterpret_u16_u32(sb_in_register(0x00010001)));
    const svbool_t up = svcmpgt_n_u16(svnot_b_z(all, nan), svorr_u16_x(all, bottom, odd), 0x8000);
    return svadd_n_u16_m(up, svorr_n_u16_m(nan, top, 0x0040), 1);
}

SB_INLINE bool has_16_bit_lanes(sb_conversion conversion) {
    return conversion == SB_F16_TO_F16 || conversion == SB_F32_TO_BF16;
}

SB_INLINE size_t lanes_of(sb_conversion conversion) {
    return has_16_bit_lanes(conversion) ? svcnth() : svcntw();
}

SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion) {
    const svbool_t active = has_16_bit_lanes(conversion) ? sb_first_b16(count) : sb_first_b32(count);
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
    case SB_F32_TO_BF16: {
        const bool whole = count == svcnth();
        const svfloat32_t first = svld1_f32(whole ? active : svunpklo_b(active), (const float *)src);
        const svfloat32_t second = svld1_vnum_f32(whole ? active : svunpkhi_b(active), (const float *)src, 1);
        sb_store_u16(active, dst, narrow_to_bf16(first, second), store);
        break;
    }
    case SB_F32_TO_F32:
        sb_store_u32(active, dst, svld1_u32(active, words), store);
        break;
    case SB_F16_TO_F16:
        sb_store_u16(active, dst, svld1_u16(active, halves), store);
        break;
    }
}

SB_CONVERT_VARIANTS(sve)
