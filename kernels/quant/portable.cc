#include "kernels/isa/portable.h"

enum { SCALE_BLOCKS = 4, ENCODE_BLOCKS = 1, ALIGN_LANES = 1 };
#include "kernels/quant/loops.h"

SB_INLINE i32x4 greater(i32x4 a, i32x4 b, comparison how) {
    return how == AS_UNSIGNED ? BitCast(i32, Max(BitCast(u32, a), BitCast(u32, b))) : Max(a, b);
}

/* The maxima of neighbouring lanes: two from a, then two from b. */
SB_INLINE i32x4 fold_lanes(i32x4 a, i32x4 b, comparison how) {
    return greater(ConcatEven(i32, b, a), ConcatOdd(i32, b, a), how);
}

SB_INLINE i32x4 fold_eight(const float *src, comparison how) {
    const i32x4 mask = Set(i32, how == AS_MAGNITUDE ? (int32_t)SB_F32_MAGNITUDE : -1);
    return greater(sb_load128(i32, src) & mask, sb_load128(i32, src + 4) & mask, how);
}

SB_INLINE i32x4 fold_block(const float *src, comparison how) {
    return greater(greater(fold_eight(src, how), fold_eight(src + 8, how), how),
                   greater(fold_eight(src + 16, how), fold_eight(src + 24, how), how), how);
}

/* Lane b is the maximum of block b % count. */
SB_INLINE i32x4 block_maxima(const float *src, size_t count, comparison how) {
    const i32x4 first = fold_block(src, how);
    const i32x4 low = fold_lanes(first, count > 1 ? fold_block(src + 32, how) : first, how);
    return fold_lanes(
        low, count > 2 ? fold_lanes(fold_block(src + 64, how), fold_block(src + 96, how), how) : low, how);
}

SB_INLINE f32x4 signed_extremes(const float *src, size_t count) {
    const i32x4 positive = Max(block_maxima(src, count, AS_SIGNED), Zero(i32));
    const i32x4 negative = block_maxima(src, count, AS_UNSIGNED);
    const i32x4 flipped = negative ^ SignBit(i32);
    const f32x4 extremes = BitCast(f32, IfThenElse(flipped > positive, negative, positive));
    const auto tied = And(flipped == positive, positive > Zero(i32));
    if (!SB_UNLIKELY(!AllFalse(i32, tied)))
        return extremes;
    uint8_t tied_bits[8];
    float lanes[SCALE_BLOCKS];
    StoreMaskBits(i32, tied, tied_bits);
    sb_store128(lanes, extremes);
    break_ties(src, lanes, tied_bits[0] & ((1u << count) - 1));
    return sb_load128(f32, lanes);
}

SB_INLINE bool find_scales(const float *src, size_t count, float *factors, uint16_t *scales, sb_type type) {
    const f32x4 d = type == SB_TYPE_Q4_0
                        ? signed_extremes(src, count) * Set(f32, -0.125f)
                        : BitCast(f32, block_maxima(src, count, AS_MAGNITUDE)) / Set(f32, 127);
    sb_store128(factors, IfThenElseZero(Abs(d) > Set(f32, SB_TOO_SMALL_TO_INVERT), Set(f32, 1) / d));
    sb_store128(scales, sb_narrow_f16({d, d}), SCALE_BLOCKS * sizeof *scales);
    return !AllTrue(f32, Abs(d) < Set(f32, SB_F16_OVERFLOW));
}

/* Four codes; a q4_0 code may still be 16. Its sum with 8.5 is above 1/4, and setting the lowest bit moves it
 * off any integer but past none. So taking 1/2 away and rounding to nearest, in one addition, truncates it.
 */
SB_INLINE i32x4 codes_of(const float *src, f32x4 factor, sb_type type) {
    const f32x4 scaled = sb_load128(f32, src) * factor;
    const f32x4 lowest_bit = BitCast(f32, Set(i32, SB_TIE_BREAKER));
    if (type == SB_TYPE_Q8_0)
        return sb_nearest_int(scaled | lowest_bit);
    const f32x4 whole = ((scaled + Set(f32, 8.5f)) | lowest_bit) + Set(f32, 0x1p23f - 0.5f);
    return BitCast(i32, whole) - BitCast(i32, Set(f32, 0x1p23f));
}

SB_INLINE u8x16 half_block(const float *src, f32x4 factor, sb_type type) {
    const i16x8 first = sb_narrow(codes_of(src, factor, type), codes_of(src + 4, factor, type));
    const i16x8 second = sb_narrow(codes_of(src + 8, factor, type), codes_of(src + 12, factor, type));
    return BitCast(u8, sb_narrow(i8, first, second));
}

SB_INLINE void encode(const float *src, uint8_t *dst, size_t, const float *factors, sb_type type) {
    const u8x16 low = half_block(src, Set(f32, *factors), type);
    const u8x16 high = half_block(src + 16, Set(f32, *factors), type);
    if (type == SB_TYPE_Q4_0)
        sb_store128(dst + SB_SCALE_BYTES, BitCast(u16, Min(low, Set(u8, 15))) |
                                              hn::ShiftLeft<4>(BitCast(u16, Min(high, Set(u8, 15)))));
    else
        sb_store256<u8x16>(dst + SB_SCALE_BYTES, {low, high});
}

/* The scale makes up for the raised codes exactly: it stays above 2^-48. */
SB_INLINE void decode(const uint8_t *block, float *dst, size_t, sb_store store) {
    const f32x4 d = Set(f32, sb_widen_f16(sb_read_u16(block)) * 0x1p-24f);
    if ((uintptr_t)dst % 16 != 0)
        store = SB_STORE_CACHED;
    const sb_pair<u8x16> codes = sb_load256(u8, block + SB_SCALE_BYTES);
    SB_UNROLL(8)
    for (size_t j = 0; j < 8; j++)
        sb_store128(dst + 4 * j, sb_raised_bytes(j < 4 ? codes.first : codes.second, j % 4) * d, 16, store);
}

SB_QUANT_VARIANTS(portable)
