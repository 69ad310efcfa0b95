/* What the portable variants share: names for Highway's 128-bit types, loads and stores of part of a vector,
 * and exact forms of the steps that Highway gets wrong on some target. Never use these of its operations:
 *
 *   PromoteTo, DemoteTo with f16 or bf16   they truncate, and make infinities and NaNs finite
 *   DemoteTo from f64                      on EMU128, what should be infinite is the greatest float
 *   MulAdd                                 fused on NEON alone
 *   MulEven of signed lanes                unsigned on WebAssembly
 *   Min, Max of floats that may be NaN     each target has its own rule */
#ifndef SB_KERNELS_ISA_PORTABLE_H
#define SB_KERNELS_ISA_PORTABLE_H

#include "kernels/isa/highway.h"

#include "kernels/floats.h"
#include "kernels/isa/pieces.h"

/* A tag such as u8 tells an operation which lanes to make; u8x16 is a vector of them. */
#define SB_LANE_TYPE(tag, vector, lane)                                                                      \
    static constexpr hn::Full128<lane> tag;                                                                  \
    using vector = hn::Vec<hn::Full128<lane>>
SB_LANE_TYPE(u8, u8x16, uint8_t);
SB_LANE_TYPE(i8, i8x16, int8_t);
SB_LANE_TYPE(u16, u16x8, uint16_t);
SB_LANE_TYPE(i16, i16x8, int16_t);
SB_LANE_TYPE(u32, u32x4, uint32_t);
SB_LANE_TYPE(i32, i32x4, int32_t);
SB_LANE_TYPE(u64, u64x2, uint64_t);
SB_LANE_TYPE(i64, i64x2, int64_t);
SB_LANE_TYPE(f32, f32x4, float);
SB_LANE_TYPE(f64, f64x2, double);
#undef SB_LANE_TYPE

/* Thirty-two consecutive bytes. */
template <class V> struct sb_pair {
    V first, second;
};

/* The first `bytes` bytes of a vector, at any address; a load pads with zeros. With a constant size of 8 or
 * 16 each is one instruction. */
template <class D> SB_INLINE hn::Vec<D> sb_load128(D lanes, const void *src, size_t bytes = 16) {
    const uint8_t *from = static_cast<const uint8_t *>(src);
    if (bytes == 16)
        return BitCast(lanes, LoadU(u8, from));
    const u64x2 piece = InterleaveLower(Set(u64, sb_load_piece(from + (bytes & 8), bytes & 7)), Zero(u64));
    if (!(bytes & 8))
        return BitCast(lanes, piece);
    const u8x16 half = ZeroExtendVector(u8, LoadU(hn::Full64<uint8_t>(), from));
    return BitCast(lanes, bytes == 8 ? BitCast(u64, half) : InterleaveLower(BitCast(u64, half), piece));
}

template <class D> SB_INLINE sb_pair<hn::Vec<D>> sb_load256(D lanes, const void *src, size_t bytes = 32) {
    if (bytes <= 16)
        return {sb_load128(lanes, src, bytes), Zero(lanes)};
    return {sb_load128(lanes, src), sb_load128(lanes, static_cast<const uint8_t *>(src) + 16, bytes - 16)};
}

template <class V>
SB_INLINE void sb_store128(void *dst, V value, size_t bytes = 16, sb_store store = SB_STORE_CACHED) {
    uint8_t *to = static_cast<uint8_t *>(dst);
    if (HWY_ARCH_X86 && store == SB_STORE_STREAMING) { /* no other target has such a store */
        Stream(BitCast(u8, value), u8, to);
    } else if (bytes == 16) {
        StoreU(BitCast(u8, value), u8, to);
    } else {
        u64x2 rest = BitCast(u64, value);
        if (bytes & 8) {
            StoreU(LowerHalf(BitCast(u8, value)), hn::Full64<uint8_t>(), to);
            rest = InterleaveUpper(u64, rest, rest);
        }
        sb_store_piece(to + (bytes & 8), GetLane(rest), bytes & 7);
    }
}

template <class V>
SB_INLINE void sb_store256(void *dst, sb_pair<V> values, size_t bytes = 32,
                           sb_store store = SB_STORE_CACHED) {
    sb_store128(dst, values.first, sb_min_size(bytes, 16), store);
    if (bytes > 16)
        sb_store128(static_cast<uint8_t *>(dst) + 16, values.second, bytes - 16, store);
}

/* a0 b0 a1 b1 ..., as lanes of another type. */
template <class D, class V> SB_INLINE sb_pair<hn::Vec<D>> sb_interleave(D lanes, V a, V b) {
    return {BitCast(lanes, InterleaveLower(a, b)), BitCast(lanes, InterleaveUpper(hn::DFromV<V>(), a, b))};
}

/* One perfect shuffle of `count` vectors. log2(count) of them transpose a square. */
template <size_t count, class V> SB_INLINE void sb_shuffle(V (&v)[count]) {
    sb_pair<V> mixed[count / 2];
    SB_UNROLL(8)
    for (size_t i = 0; i < count / 2; i++)
        mixed[i] = sb_interleave(hn::DFromV<V>(), v[i], v[i + count / 2]);
    SB_UNROLL(8)
    for (size_t i = 0; i < count / 2; i++) {
        v[2 * i] = mixed[i].first;
        v[2 * i + 1] = mixed[i].second;
    }
}

/* Both saturate. Despite its name, ReorderDemote2To keeps the order of integers in 128-bit vectors. */
SB_INLINE i16x8 sb_narrow(i32x4 first, i32x4 second) {
    return ReorderDemote2To(i16, first, second);
}

template <class D> SB_INLINE hn::Vec<D> sb_narrow(D bytes, i16x8 first, i16x8 second) {
    return Combine(bytes, DemoteTo(hn::Half<D>(), second), DemoteTo(hn::Half<D>(), first));
}

/* The products of lanes 0 and of lanes 2. */
SB_INLINE i64x2 sb_mul_even(i32x4 a, i32x4 b) {
#if HWY_TARGET == HWY_WASM
    return {wasm_i64x2_extmul_low_i32x4(ConcatEven(i32, a, a).raw, ConcatEven(i32, b, b).raw)};
#else
    return MulEven(a, b);
#endif
}

/* Each lane twice, so that two calls of sb_mul_even give four products in order. */
SB_INLINE sb_pair<i32x4> sb_spread(i32x4 words) {
    return sb_interleave(i32, words, words);
}

/* Signed bytes 4 * quarter to 4 * quarter + 3, each times 2^24. */
SB_INLINE f32x4 sb_raised_bytes(u8x16 bytes, size_t quarter) {
    const u32x4 to_top = hn::ShiftLeft<24>(Iota(u32, 4 * quarter)) | Set(u32, 0x808080);
    return ConvertTo(f32, BitCast(i32, TableLookupBytesOr0(bytes, BitCast(u8, to_top))));
}

/* To nearest even, for magnitudes up to 2^22: floats around 1.5 * 2^23 are one apart. */
SB_INLINE i32x4 sb_nearest_int(f32x4 value) {
    const f32x4 offset = Set(f32, 0x1.8p23f);
    return BitCast(i32, value + offset) - BitCast(i32, offset);
}

template <class V> SB_INLINE sb_pair<f64x2> sb_to_doubles(V four) {
    return {PromoteTo(f64, LowerHalf(four)), PromoteTo(f64, UpperHalf(hn::Half<hn::DFromV<V>>(), four))};
}

SB_INLINE f32x4 sb_to_floats(sb_pair<f64x2> doubles) {
#if HWY_TARGET == HWY_EMU128
    const float four[] = {(float)GetLane(doubles.first), (float)ExtractLane(doubles.first, 1),
                          (float)GetLane(doubles.second), (float)ExtractLane(doubles.second, 1)};
    return LoadU(f32, four);
#else
    const hn::Full64<float> two;
    return Combine(f32, DemoteTo(two, doubles.second), DemoteTo(two, doubles.first));
#endif
}

SB_INLINE f32x4 sb_canonical(f32x4 value) {
    return IfThenElse(IsNaN(value), BitCast(f32, Set(u32, SB_F32_NAN)), value);
}

/* `normal` is a magnitude with its fields moved and its exponent rebiased, which is right from 2^-14 on. A
 * subnormal has gained 2^-15 and lost half its value; 2 * normal - 2^-14 undoes that exactly, and is the less
 * of the two for subnormals alone. No operand is an f32 subnormal, which old cores handle in microcode. */
SB_INLINE f32x4 sb_mend_subnormals(f32x4 normal) {
    return Min(normal, normal + normal - Set(f32, 0x1p-14f));
}

SB_INLINE sb_pair<f32x4> sb_widen_f16(u16x8 halves) {
    const i16x8 bits = BitCast(i16, halves);
    const i16x8 magnitude = bits & Set(i16, 0x7FFF);
    const i16x8 top = hn::ShiftRight<3>(magnitude) + Set(i16, (127 - 15) << 7);
    const sb_pair<f32x4> normal = sb_interleave(f32, hn::ShiftLeft<13>(bits), top);
    /* The sign, an exponent of all ones and the quiet bit go in last, so no NaN meets any arithmetic. */
    const i16x8 marks = (bits ^ magnitude) |
                        IfThenElseZero(magnitude > Set(i16, SB_F16_INFINITY - 1), Set(i16, 0x7F80)) |
                        IfThenElseZero(magnitude > Set(i16, SB_F16_INFINITY), Set(i16, 0x0040));
    const sb_pair<f32x4> wide_marks = sb_interleave(f32, Zero(i16), marks);
    return {sb_mend_subnormals(normal.first) | wide_marks.first,
            sb_mend_subnormals(normal.second) | wide_marks.second};
}

/* The f16 bits of magnitudes; a NaN comes out as infinity. `power` is the power of two at the start of the
 * binade, or 2^-14 below that. Floats 2^13 times as large are one f16 step apart, so adding such a float
 * rounds as f16 does and leaves the count of steps, up to 2048, in the low bits. */
SB_INLINE i32x4 sb_round_to_f16(i32x4 magnitude) {
    const i32x4 least_normal = BitCast(i32, Set(f32, 0x1p-14f));
    const i32x4 clamped = Min(magnitude, BitCast(i32, Set(f32, 0x1p16f)));
    const i32x4 power = Max(clamped & Set(i32, SB_F32_INFINITY), least_normal);
    const i32x4 offset = power + Set(i32, 13 << 23);
    const i32x4 steps = BitCast(i32, BitCast(f32, clamped) + BitCast(f32, offset)) - offset;
    return steps + hn::ShiftRight<13>(power - least_normal);
}

SB_INLINE i32x4 sb_f16_payload(i32x4 magnitude) {
    return IfThenElseZero(magnitude > Set(i32, SB_F32_INFINITY),
                          (hn::ShiftRight<13>(magnitude) & Set(i32, 0x3FF)) | Set(i32, 0x200));
}

SB_INLINE u16x8 sb_narrow_f16(sb_pair<f32x4> values) {
    const i32x4 first = BitCast(i32, values.first) & Set(i32, SB_F32_MAGNITUDE);
    const i32x4 second = BitCast(i32, values.second) & Set(i32, SB_F32_MAGNITUDE);
    /* Saturation keeps the sign. */
    const i16x8 signs = sb_narrow(BitCast(i32, values.first), BitCast(i32, values.second)) & SignBit(i16);
    i16x8 halves = signs | sb_narrow(sb_round_to_f16(first), sb_round_to_f16(second));
    if (SB_UNLIKELY(!AllFalse(i32, Max(first, second) > Set(i32, SB_F32_INFINITY))))
        halves |= sb_narrow(sb_f16_payload(first), sb_f16_payload(second));
    return BitCast(u16, halves);
}

#endif
