#include "kernels/limb/portable.h"

#include "kernels/limb/loops.h"

/* Expansion */

/* The limbs of a, then those of b, as signed bytes. */
SB_INLINE u8x16 split(int32_t a, int32_t b) {
    const u8x16 bytes = BitCast(u8, InterleaveLower(Set(i32, a), Set(i32, b)));
    const u8x16 top_sign = BitCast(u8, Set(u64, (uint64_t)8 << 56));
    return (InterleaveLower(bytes & Set(u8, 15), hn::ShiftRight<4>(bytes)) ^ top_sign) - top_sign;
}

/* Row s of y is looked up by eight lanes that slide along b's limbs, last first, between runs of zeros. */
enum : uint32_t { ZERO16 = 0x8080, ZERO32 = 0x80808080 };

SB_INLINE void expand_f16(u8x16 limbs, uint8_t *x, uint8_t *y) {
    static const uint16_t window[] = {ZERO16, ZERO16, ZERO16, ZERO16, ZERO16, ZERO16, ZERO16, 0x0F0E,
                                      0x0D0C, 0x0B0A, 0x0908, 0x0706, 0x0504, 0x0302, 0x0100, ZERO16,
                                      ZERO16, ZERO16, ZERO16, ZERO16, ZERO16, ZERO16};
    const sb_pair<u16x8> halves = bytes_as_floats<F16_FRACTION_BITS>(limbs, Set(u8, 0x80));
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s++)
        sb_store128(x + 16 * s, halves.first);
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s++)
        sb_store128(y + 16 * s,
                    TableLookupBytesOr0(BitCast(u8, halves.second), sb_load128(u8, window + 14 - s)));
}

/* A limb is looked up into the top byte of its lane, and shifted down with its sign. */
SB_INLINE i32x4 four_limbs(u8x16 limbs, const uint32_t *to_top) {
    return hn::ShiftRight<24>(BitCast(i32, TableLookupBytesOr0(limbs, sb_load128(u8, to_top))));
}

SB_INLINE void expand_i32(u8x16 limbs, uint8_t *x, uint8_t *y) {
    static const uint32_t of_a[] = {0x00808080, 0x01808080, 0x02808080, 0x03808080,
                                    0x04808080, 0x05808080, 0x06808080, 0x07808080};
    static const uint32_t window[] = {ZERO32,     ZERO32,     ZERO32,     ZERO32,     ZERO32,     ZERO32,
                                      ZERO32,     0x0F808080, 0x0E808080, 0x0D808080, 0x0C808080, 0x0B808080,
                                      0x0A808080, 0x09808080, 0x08808080, ZERO32,     ZERO32,     ZERO32,
                                      ZERO32,     ZERO32,     ZERO32,     ZERO32};
    const sb_pair<i32x4> row = {four_limbs(limbs, of_a), four_limbs(limbs, of_a + 4)};
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s++)
        sb_store256(x + 32 * s, row);
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s++)
        sb_store256<i32x4>(y + 32 * s,
                           {four_limbs(limbs, window + 14 - s), four_limbs(limbs, window + 18 - s)});
}

SB_INLINE void expand_pair(int32_t a, int32_t b, uint8_t *x, uint8_t *y, limb_type type) {
    if (type == LIMB_F16)
        expand_f16(split(a, b), x, y);
    else
        expand_i32(split(a, b), x, y);
}

/* The multiply-sum */

template <class V> SB_INLINE V add_neighbours(V a, V b) {
    const hn::DFromV<V> lanes;
    return ConcatEven(lanes, b, a) + ConcatOdd(lanes, b, a);
}

/* Lane k is the sum of parts[k], as (0 + 1) + (2 + 3). */
template <class V> SB_INLINE V add_parts(const V *parts) {
    return add_neighbours(add_neighbours(parts[0], parts[1]), add_neighbours(parts[2], parts[3]));
}

SB_INLINE size_t sums_per_step() {
    return 8;
}

SB_INLINE void mulsum_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = static_cast<const mulsum_job *>(job);
    f32x4 parts[8];
    SB_UNROLL(1)
    for (size_t k = 0; k < 8; k++) {
        const sb_pair<f32x4> x = sb_widen_f16(sb_load128(u16, sums->x + item_offset(i, k, count, 16)));
        const sb_pair<f32x4> y = sb_widen_f16(sb_load128(u16, sums->y + item_offset(i, k, count, 16)));
        parts[k] = add_neighbours(x.first * y.first, x.second * y.second);
    }
    const sb_pair<f32x4> z = {sb_canonical(add_parts(parts)), sb_canonical(add_parts(parts + 4))};
    sb_store128(sums->z + i * 2, sb_narrow_f16(z), count * 2, store);
}

SB_INLINE void mulsum_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = static_cast<const mulsum_job *>(job);
    u32x4 parts[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++) {
        const sb_pair<u32x4> x = sb_load256(u32, sums->x + item_offset(i, k, count, 32));
        const sb_pair<u32x4> y = sb_load256(u32, sums->y + item_offset(i, k, count, 32));
        parts[k] = x.first * y.first + x.second * y.second;
    }
    sb_store256<u32x4>(sums->z + i * 4, {add_parts(parts), add_parts(parts + 4)}, count * 4, store);
}

/* Recombination. A pair is read as coefficients 0 to 7 and 7 to 14; the second 7 has weight 0. */

/* Two lanes that add up to the sum of z[s] * weights[s]. */
SB_INLINE i64x2 weigh(sb_pair<i32x4> z, const int32_t *weights) {
    const sb_pair<i32x4> w = sb_load256(i32, weights);
    return sb_mul_even(z.first, w.first) + sb_mul_even(Shuffle2301(z.first), Shuffle2301(w.first)) +
           sb_mul_even(z.second, w.second) + sb_mul_even(Shuffle2301(z.second), Shuffle2301(w.second));
}

/* The low and the high half of a pair's total. */
SB_INLINE i64x2 weigh_pair(sb_pair<i32x4> first, sb_pair<i32x4> second) {
    static const int32_t weights[] = {0, 1, 1 << 4, 1 << 8, 1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28};
    const sb_pair<i64x2> lanes = sb_interleave(i64, weigh(first, weights + 1), weigh(second, weights));
    return lanes.first + lanes.second;
}

SB_INLINE size_t pairs_per_step() {
    return 2;
}

SB_INLINE void store_totals(const recombine_job *pairs, const i64x2 *weighed, size_t i, size_t count,
                            sb_store store) {
    const sb_pair<i64x2> halves = sb_interleave(i64, weighed[0], weighed[1]);
    sb_store128(pairs->products + i, join_halves(halves.first, halves.second, pairs->faults), count * 8,
                store);
}

/* An infinity or a NaN rounds to some integer, and so fails the round trip as a fraction does. */
SB_INLINE sb_pair<i32x4> load_integers(const uint8_t *halves, hn::Mask128<float> *exact) {
    const sb_pair<f32x4> z = sb_widen_f16(sb_load128(u16, halves));
    const sb_pair<i32x4> whole = {sb_nearest_int(z.first), sb_nearest_int(z.second)};
    *exact = And(ConvertTo(f32, whole.first) == z.first, ConvertTo(f32, whole.second) == z.second);
    return whole;
}

SB_INLINE void recombine_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = static_cast<const recombine_job *>(job);
    i64x2 weighed[2];
    SB_UNROLL(1)
    for (size_t p = 0; p < 2; p++) {
        const uint8_t *z = pairs->z + item_offset(i, p, count, 30);
        hn::Mask128<float> exact[2];
        weighed[p] = weigh_pair(load_integers(z, &exact[0]), load_integers(z + 14, &exact[1]));
        if (SB_UNLIKELY(!AllTrue(f32, And(exact[0], exact[1])))) {
            pairs->faults->not_integer = true;
            weighed[p] = InterleaveLower(Zero(i64), Set(i64, SB_LIMB_BAD_TOTAL >> 32));
        }
    }
    store_totals(pairs, weighed, i, count, store);
}

SB_INLINE void recombine_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = static_cast<const recombine_job *>(job);
    i64x2 weighed[2];
    SB_UNROLL(2)
    for (size_t p = 0; p < 2; p++) {
        const uint8_t *z = pairs->z + item_offset(i, p, count, 60);
        weighed[p] = weigh_pair(sb_load256(i32, z), sb_load256(i32, z + 28));
    }
    store_totals(pairs, weighed, i, count, store);
}

void sb_limb_expand_f16_portable(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store) {
    expand_pairs(pairs, static_cast<uint8_t *>(x), static_cast<uint8_t *>(y), n_pairs, LIMB_F16);
}

void sb_limb_expand_i32_portable(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store) {
    expand_pairs(pairs, static_cast<uint8_t *>(x), static_cast<uint8_t *>(y), n_pairs, LIMB_I32);
}

SB_LIMB_VARIANTS(portable)
