#include "kernels/limb/portable.h"

#include "kernels/limb8/loops.h"

SB_INLINE size_t float_lanes() {
    return 4;
}

/* Splitting */

/* A row is four 64-bit lanes, one for each component. The product's lane holds e3 e2 e1 e0 in row 3, and
 * slides by one bf16 a row. */
SB_INLINE void weight_rows(int32_t entry, size_t component, uint16_t *weights) {
    const u8x16 reversed = BitCast(u8, Set(u32, __builtin_bswap32((uint32_t)entry)));
    const u16x8 limbs = bytes_as_floats<BF16_FRACTION_BITS>(reversed, BitCast(u8, Set(u32, 0x80))).first;
    const u64x2 middle = IfThenElseZero(Iota(u64, 0) == Set(u64, component % 2), BitCast(u64, limbs));
    SB_UNROLL(7)
    for (int s = 0; s < SB_LIMB8_SUMS; s++, weights += SB_LIMB8_DEPTH) {
        const u64x2 slid = s < 3 ? ShiftRightSame(middle, 16 * (3 - s)) : ShiftLeftSame(middle, 16 * (s - 3));
        sb_store256<u64x2>(weights, {component < 2 ? slid : Zero(u64), component < 2 ? Zero(u64) : slid});
    }
}

/* Three perfect shuffles turn 8 columns of 4 bytes into 4 limbs of 8 bytes. */
SB_INLINE void expand_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const expand_job *component = static_cast<const expand_job *>(job);
    const sb_pair<u8x16> loaded = sb_load256(u8, component->amplitudes + i, count * 4);
    u8x16 bytes[] = {loaded.first, loaded.second};
    sb_shuffle(bytes);
    sb_shuffle(bytes);
    sb_shuffle(bytes);
    const u8x16 top_limb = BitCast(u8, InterleaveLower(Zero(u64), BitCast(u64, Set(u8, 0x80))));
    const sb_pair<u16x8> low = bytes_as_floats<BF16_FRACTION_BITS>(bytes[0], Zero(u8));
    const sb_pair<u16x8> high = bytes_as_floats<BF16_FRACTION_BITS>(bytes[1], top_limb);
    const u16x8 limbs[] = {low.first, low.second, high.first, high.second};
    SB_UNROLL(4)
    for (size_t j = 0; j < SB_LIMB8_LIMBS; j++)
        if (wanted >> j & 1)
            sb_store128(component->limbs + j * component->n + i, limbs[j], count * 2, store);
}

/* The matrix product */

SB_INLINE unsigned nonzero_weights(const uint16_t *weights) {
    const sb_pair<i16x8> w = sb_load256(i16, weights);
    const i8x16 sizes = sb_narrow(i8, w.first & Set(i16, 0x7FFF), w.second & Set(i16, 0x7FFF));
    uint8_t bits[8];
    StoreMaskBits(i8, sizes > Zero(i8), bits);
    return sb_read_u16(bits);
}

SB_INLINE sb_pair<f32x4> load_bf16(const uint16_t *src, size_t count) {
    return sb_interleave(f32, Zero(u16), sb_load128(u16, src, count * 2));
}

/* For any operands: the product is exact in f64, and ref.c says why the sum may be rounded twice. */
static __attribute__((noinline)) void multiply_in_doubles(product_row row, size_t i, size_t end) {
    for (; i < end; i += float_lanes()) {
        const size_t count = sb_min_size(end - i, float_lanes());
        f32x4 sum = Zero(f32);
        for (unsigned terms = row.terms; terms; terms &= terms - 1) {
            const size_t k = (size_t)__builtin_ctz(terms);
            const f64x2 weight = Set(f64, sb_widen_bf16(row.weights[k]));
            const sb_pair<f64x2> limbs = sb_to_doubles(load_bf16(limbs_of_term(&row, k, i), count).first);
            const sb_pair<f64x2> sums = sb_to_doubles(sum);
            sum = sb_to_floats({weight * limbs.first + sums.first, weight * limbs.second + sums.second});
        }
        sb_store128(row.coefficients + i, sb_canonical(sum), count * 4);
    }
}

/* An exact product needs no fusing. Every bf16 is a multiple of 2^-133, and one of at least 2^-9 is a
 * multiple of 2^-16, so with such a weight a product is exact in f32 unless it overflows. That leaves a sum
 * that is not finite, and then the sum of the sums is not finite either. */
enum { LEAST_EXACT_WEIGHT = (127 - 9) << 7 };

SB_INLINE void multiply_vectors(const product_row *row, size_t i, size_t vectors, size_t count,
                                sb_store store) {
    f32x4 sums[GROUP_VECTORS];
    SB_UNROLL(8)
    for (size_t v = 0; v < GROUP_VECTORS; v++)
        sums[v] = Zero(f32);
    bool tiny_weight = false;
    for (unsigned terms = row->terms; terms; terms &= terms - 1) {
        const size_t k = (size_t)__builtin_ctz(terms);
        const uint16_t *src = limbs_of_term(row, k, i);
        const f32x4 weight = Set(f32, sb_widen_bf16(row->weights[k]));
        tiny_weight |= (row->weights[k] & 0x7FFF) < LEAST_EXACT_WEIGHT;
        SB_UNROLL(4)
        for (size_t v = 0; v < vectors; v += 2) {
            const sb_pair<f32x4> limbs = load_bf16(src + 4 * v, vectors == 1 ? count : 8);
            sums[v] += weight * limbs.first;
            sums[v + 1] += weight * limbs.second;
        }
    }
    f32x4 all = sums[0];
    SB_UNROLL(8)
    for (size_t v = 1; v < vectors; v++)
        all += sums[v];
    if (SB_UNLIKELY(tiny_weight || !AllTrue(f32, IsFinite(all)))) {
        multiply_in_doubles(*row, i, i + vectors * count);
        return;
    }
    SB_UNROLL(8)
    for (size_t v = 0; v < vectors; v++)
        sb_store128(row->coefficients + i + 4 * v, sums[v], count * 4, store);
}

/* Recombination */

/* The totals of columns 0 and 2. */
SB_INLINE i64x2 recombine(const i32x4 *coefficients, sb_limb_faults *faults) {
    i64x2 halves[] = {Zero(i64), Zero(i64)};
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++)
        halves[s / 4] += sb_mul_even(coefficients[s], Set(i32, 1 << 8 * (s % 4)));
    return join_halves(halves[0], halves[1], faults);
}

/* The conversion saturates. So what int32 cannot hold fails the round trip as a fraction does, but for 2^31,
 * which becomes INT32_MAX as no integer float does. */
SB_INLINE void recombine_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *product = static_cast<const recombine_job *>(job);
    i32x4 even[SB_LIMB8_SUMS], odd[SB_LIMB8_SUMS];
    i32x4 greatest = Zero(i32), exact = Set(i32, -1);
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++) {
        const f32x4 value = sb_load128(f32, product->coefficients + s * product->n + i, count * 4);
        even[s] = ConvertTo(i32, value);
        odd[s] = Shuffle2301(even[s]);
        greatest = Max(greatest, even[s]);
        exact &= BitCast(i32, VecFromMask(f32, ConvertTo(f32, even[s]) == value));
    }
    exact = IfThenZeroElse(greatest == Set(i32, INT32_MAX), exact);
    sb_pair<i64x2> totals =
        sb_interleave(i64, recombine(even, product->faults), recombine(odd, product->faults));
    if (SB_UNLIKELY(!AllTrue(i32, MaskFromVec(exact)))) {
        product->faults->not_integer = true;
        const sb_pair<i64x2> keep = sb_interleave(i64, exact, exact);
        const i64x2 bad = Set(i64, SB_LIMB_BAD_TOTAL);
        totals = {IfVecThenElse(keep.first, totals.first, bad),
                  IfVecThenElse(keep.second, totals.second, bad)};
    }
    sb_store256(product->products + i, totals, count * 8, store);
}

SB_LIMB8_VARIANTS(portable)
