/* q - 8 reaches f32 as the top byte of a lane, 2^24 times too large. The scales are that much smaller, which
 * is exact: none falls below 2^-48. */
#include "kernels/isa/portable_writer.h"

struct scales32 {
    sb_pair<f32x4> of_eight[4];
};

#include "kernels/dequant/loops.h"

SB_INLINE scales32 repeat_scale(const uint8_t *scale) {
    const f32x4 four = Set(f32, sb_widen_f16(sb_read_u16(scale)) * 0x1p-24f);
    const sb_pair<f32x4> eight = {four, four};
    return {{eight, eight, eight, eight}};
}

SB_INLINE scales32 load_scales(const uint8_t *scales) {
    scales32 lowered;
    SB_UNROLL(4)
    for (size_t i = 0; i < 4; i++) {
        const sb_pair<f32x4> wide = sb_widen_f16(sb_load128(u16, scales + 16 * i));
        lowered.of_eight[i] = {wide.first * Set(f32, 0x1p-24f), wide.second * Set(f32, 0x1p-24f)};
    }
    return lowered;
}

SB_INLINE bool all_finite(const uint8_t *first, const uint8_t *second) {
    const i16x8 exponent = Set(i16, SB_F16_INFINITY);
    i16x8 greatest = Zero(i16);
    for (size_t at = 0; at < 64; at += 16)
        greatest = Max(greatest,
                       Max(sb_load128(i16, first + at) & exponent, sb_load128(i16, second + at) & exponent));
    return AllFalse(i16, greatest == exponent);
}

SB_INLINE void put_eight(sb_writer *out, u8x16 levels, size_t half, sb_pair<f32x4> scales, bool finite,
                         sb_type type) {
    sb_pair<f32x4> values = {sb_raised_bytes(levels, 2 * half) * scales.first,
                             sb_raised_bytes(levels, 2 * half + 1) * scales.second};
    if (!finite)
        values = {sb_canonical(values.first), sb_canonical(values.second)};
    if (type == SB_TYPE_F16) {
        sb_writer_put(out, sb_narrow_f16(values));
    } else {
        sb_writer_put(out, values.first);
        sb_writer_put(out, values.second);
    }
}

SB_INLINE void put_values(sb_writer *out, const uint8_t *codes, scales32 scales, bool finite, sb_type type) {
    const u8x16 bytes = sb_load128(u8, codes);
    const u8x16 low = (bytes & Set(u8, 15)) - Set(u8, 8);
    const u8x16 high = hn::ShiftRight<4>(bytes) - Set(u8, 8);
    put_eight(out, low, 0, scales.of_eight[0], finite, type);
    put_eight(out, low, 1, scales.of_eight[1], finite, type);
    put_eight(out, high, 0, scales.of_eight[2], finite, type);
    put_eight(out, high, 1, scales.of_eight[3], finite, type);
}

SB_DEQUANT_VARIANTS(portable)
