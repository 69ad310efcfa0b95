/* An extending load gives each byte of codes a lane of the output's width. f16 results come from an f16
 * multiplication, which rounds the exact product once, as the reference does. */
#include "kernels/isa/sve.h"

#include "kernels/dequant/common.h"

SB_INLINE size_t lanes_of(sb_type type) {
    return type == SB_TYPE_F32 ? svcntw() : svcnth();
}

SB_INLINE svbool_t first_lanes(size_t lanes, sb_type type) {
    return type == SB_TYPE_F32 ? sb_fixed_b32(lanes) : sb_fixed_b16(lanes);
}

/* Scales in lanes of the output's type, held as bytes so that both types share the loops. */
SB_INLINE svuint8_t as_output_type(svuint16_t halves, sb_type type) {
    if (type == SB_TYPE_F16)
        return svreinterpret_u8_u16(halves);
    return svreinterpret_u8_f32(svcvt_f32_f16_x(svptrue_b8(), svreinterpret_f16_u16(halves)));
}

SB_INLINE svuint8_t load_scales(const uint8_t *scales, size_t count, sb_type type) {
    const svuint16_t halves = svreinterpret_u16_u8(svld1_u8(svwhilelt_b8_u64(0, 2 * count), scales));
    return as_output_type(type == SB_TYPE_F32 ? svzip1_u16(halves, halves) : halves, type);
}

SB_INLINE bool all_finite(const uint8_t *scales, size_t count) {
    const svbool_t all = svptrue_b8();
    svuint16_t greatest = svdup_n_u16(0);
    for (size_t at = 0; at < 2 * count; at += svcntb()) {
        const svuint16_t halves =
            svreinterpret_u16_u8(svld1_u8(svwhilelt_b8_u64(at, 2 * count), scales + at));
        greatest = svmax_u16_x(all, greatest, svand_n_u16_x(all, halves, SB_F16_INFINITY));
    }
    return svmaxv_u16(all, greatest) != SB_F16_INFINITY;
}

SB_INLINE void put_f32(svbool_t active, uint8_t *dst, svfloat32_t levels, svuint8_t scales, bool finite,
                       sb_store store) {
    const svfloat32_t values = svmul_f32_x(svptrue_b8(), levels, svreinterpret_f32_u8(scales));
    sb_store_u32(active, dst, svreinterpret_u32_f32(finite ? values : sb_canonical_f32(values)), store);
}

SB_INLINE void put_f16(svbool_t active, uint8_t *dst, svfloat16_t levels, svuint8_t scales, bool finite,
                       sb_store store) {
    const svfloat16_t values = svmul_f16_x(svptrue_b8(), levels, svreinterpret_f16_u8(scales));
    const svuint16_t bits = svreinterpret_u16_f16(values);
    sb_store_u16(
        active, dst,
        finite ? bits : svsel_u16(svcmpuo_f16(active, values, values), svdup_n_u16(SB_F16_NAN), bits), store);
}

/* Writes the values of the low nibbles at dst, and those of the high ones 16 elements on.
 *
 * A byte becomes the low bits of a float whose last place is worth 1: 2^23, or 1024 in f16. With one nibble
 * masked off, a single exact step leaves q - 8, with neither a shift nor a conversion. */
SB_INLINE void put_values(svbool_t active, const uint8_t *codes, uint8_t *dst, svuint8_t low, svuint8_t high,
                          bool finite, sb_store store, sb_type type) {
    const svbool_t all = svptrue_b8();
    const bool wide = type == SB_TYPE_F32;
    const svuint32_t bytes =
        wide ? svld1ub_u32(active, codes) : svreinterpret_u32_u16(svld1ub_u16(active, codes));
    const svuint32_t both = svorr_n_u32_x(all, bytes, wide ? 0x4B000000 : 0x64006400);
    const svuint32_t ones = svbic_u32_x(all, both, sb_in_register(wide ? 0xF0 : 0x00F000F0));
    const svuint32_t sixteens = svbic_u32_x(all, both, sb_in_register(wide ? 0x0F : 0x000F000F));
    uint8_t *const high_dst = dst + 16 * value_bytes(type);
    if (wide) {
        put_f32(active, dst, svsub_n_f32_x(all, svreinterpret_f32_u32(ones), 0x1p23f + 8), low, finite,
                store);
        put_f32(active, high_dst,
                svmad_n_f32_x(all, svreinterpret_f32_u32(sixteens), svdup_n_f32(0x1p-4f), -(0x1p19f + 8)),
                high, finite, store);
    } else {
        put_f16(active, dst, svsub_n_f16_x(all, svreinterpret_f16_u32(ones), 1024 + 8), low, finite, store);
        put_f16(active, high_dst,
                svmad_n_f16_x(all, svreinterpret_f16_u32(sixteens), svdup_n_f16(0x1p-4f), -(64 + 8)), high,
                finite, store);
    }
}

SB_INLINE void put_block(const uint8_t *block, uint8_t *dst, bool finite, sb_store store, sb_type type,
                         size_t lanes) {
    const svuint8_t scale = as_output_type(svdup_n_u16(sb_read_u16(block)), type);
    SB_UNROLL(4)
    for (size_t j = 0; j < 16; j += lanes)
        put_values(first_lanes(lanes, type), block + 2 + j, dst + j * value_bytes(type), scale, scale, finite,
                   store, type);
}

SB_INLINE void walk_blocks(const uint8_t *block, uint8_t *dst, size_t n, sb_store store, sb_type type,
                           size_t lanes) {
    for (; n > 0;
         n -= SB_BLOCK_LENGTH, block += SB_Q4_0_BLOCK_BYTES, dst += SB_BLOCK_LENGTH * value_bytes(type)) {
        if (SB_UNLIKELY(!scale_is_finite(sb_read_u16(block))))
            put_block(block, dst, false, SB_STORE_CACHED, type, lanes);
        else if (store == SB_STORE_STREAMING)
            put_block(block, dst, true, SB_STORE_STREAMING, type, lanes);
        else
            put_block(block, dst, true, SB_STORE_CACHED, type, lanes);
    }
}

SB_INLINE void from_blocks(const uint8_t *block, uint8_t *dst, size_t n, sb_store store, sb_type type) {
    SB_WITH_LANES(lanes_of(type), walk_blocks, block, dst, n, store, type);
}

/* One vector of rows at a time, through all 32 records, so that its scales stay in two registers. */
SB_INLINE void put_group(const uint8_t *group, uint8_t *dst, sb_panel_layout layout, bool finite,
                         sb_type type) {
    for (size_t run = 0; run < layout.rows; run += 32) {
        for (size_t j = 0; j < 16; j += lanes_of(type)) {
            const svbool_t active = type == SB_TYPE_F32 ? svwhilelt_b32_u64(j, 16) : svwhilelt_b16_u64(j, 16);
            const uint8_t *scales = group + sb_scales_offset(layout) + 2 * (run + j);
            const svuint8_t low = load_scales(scales, 16 - j, type);
            const svuint8_t high = load_scales(scales + 32, 16 - j, type);
            SB_UNROLL(4)
            for (size_t col = 0; col < SB_BLOCK_LENGTH; col++)
                put_values(active, group + sb_record_offset(layout, col) + run / 2 + j,
                           dst + (col * layout.rows + run + j) * value_bytes(type), low, high, finite,
                           SB_STORE_CACHED, type);
        }
    }
}

/* A group's lines are filled over several passes, so its stores never stream. Four rows would leave most
 * lanes idle, and every SVE core has NEON. */
SB_INLINE void from_panel(const uint8_t *group, uint8_t *dst, size_t k, sb_panel_layout layout,
                          sb_store store, sb_type type) {
    if (SB_UNLIKELY(layout.rows == 4)) {
        (type == SB_TYPE_F32 ? sb_q4_0_panel_to_f32_neon : sb_q4_0_panel_to_f16_neon)(group, dst, k, layout,
                                                                                      store);
        return;
    }
    for (size_t first = 0; first < k; first += SB_BLOCK_LENGTH, group += sb_group_bytes(layout)) {
        uint8_t *values = dst + first * layout.rows * value_bytes(type);
        if (SB_UNLIKELY(!all_finite(group + sb_scales_offset(layout), layout.rows)))
            put_group(group, values, layout, false, type);
        else
            put_group(group, values, layout, true, type);
    }
}

SB_DEQUANT_VARIANTS(sve)
