/* Slices of 4 rows, without a byte multiply or a fused multiply-add.
 *
 * Scales and totals are floats held in doubles. A block's term has at most 16 + 11 + 11 significant bits, so
 * it is exact there. Terms and totals are multiples of 2^-48, far from f32's subnormals and its overflow. */
#include "kernels/isa/portable.h"

#include "kernels/matmul/matmul.h"

using quad_bytes = u16x8;
using partial_sums = sb_pair<i32x4>; /* as ReorderWidenMulAccumulate keeps them */
using block_sums = i32x4;
using floats = sb_pair<f64x2>;

enum { MOST_SLICE_ROWS = 4, TILE_VECTORS = 4, TRANSPOSE_ROWS = 4 };

SB_INLINE size_t slice_rows() {
    return MOST_SLICE_ROWS;
}

SB_INLINE size_t tile_slices(size_t vectors) {
    return vectors == 1 ? 4 : 2;
}

SB_INLINE quad_bytes load_quad(const uint8_t *src) {
    return sb_load128(u16, src);
}

SB_INLINE partial_sums start_sum(const sb_activations *) {
    return {Zero(i32), Zero(i32)};
}

/* A row's two 16-bit lanes hold bytes 0 and 2 of its quad at the bottom, and bytes 1 and 3 at the top. This
 * is the pair of codes that meets the one or the other, from 16 codes, repeated for each row. */
SB_INLINE i16x8 code_pair(const int8_t *codes, size_t quad, bool top) {
    const i16x8 bytes = sb_load128(i16, codes);
    const i32x4 pairs = BitCast(i32, hn::ShiftRight<8>(top ? bytes : hn::ShiftLeft<8>(bytes)));
    return BitCast(i16, quad == 0   ? hn::Broadcast<0>(pairs)
                        : quad == 1 ? hn::Broadcast<1>(pairs)
                        : quad == 2 ? hn::Broadcast<2>(pairs)
                                    : hn::Broadcast<3>(pairs));
}

SB_INLINE void add_products(partial_sums *sum, u16x8 nibbles, i16x8 codes) {
    sum->first = ReorderWidenMulAccumulate(i32, BitCast(i16, nibbles), codes, sum->first, sum->second);
}

SB_INLINE partial_sums add_quad(partial_sums sum, quad_bytes w, const sb_activations *x, size_t quad) {
    const u16x8 nibble = Set(u16, 15);
    add_products(&sum, w & nibble, code_pair(x->codes, quad, false));
    add_products(&sum, hn::ShiftRight<4>(w) & nibble, code_pair(x->codes + 16, quad, false));
    add_products(&sum, hn::ShiftRight<8>(w) & nibble, code_pair(x->codes, quad, true));
    add_products(&sum, hn::ShiftRight<12>(w), code_pair(x->codes + 16, quad, true));
    return sum;
}

SB_INLINE block_sums finish_sum(partial_sums sum, const sb_activations *x) {
    return RearrangeToOddPlusEven(sum.first, sum.second) + Set(i32, x->bias);
}

SB_INLINE floats load_scales(const uint8_t *src) {
    return sb_to_doubles(sb_widen_f16(sb_load128(u16, src, 8)).first);
}

SB_INLINE floats zero_floats() {
    return {Zero(f64), Zero(f64)};
}

SB_INLINE floats load_floats(const float *src) {
    return sb_to_doubles(sb_load128(f32, src));
}

SB_INLINE void store_floats(float *dst, floats totals) {
    sb_store128(dst, sb_canonical(sb_to_floats(totals)));
}

/* a + b rounded to odd: an inexact sum becomes the neighbour whose last bit is set. Rounding that to f32 is
 * the same as rounding the exact sum. The error is Knuth's two-sum; it is NaN if the sum is not finite. */
SB_INLINE f64x2 sum_to_odd(f64x2 a, f64x2 b) {
    const f64x2 sum = a + b;
    const f64x2 from_b = sum - a;
    const f64x2 error = (a - (sum - from_b)) + (b - from_b);
    const u64x2 bits = BitCast(u64, sum);
    const u64x2 truncated = bits - hn::ShiftRight<63>(bits ^ BitCast(u64, error));
    const i64x2 size = AndNot(SignBit(i64), BitCast(i64, error));
    const auto inexact = And(size > Zero(i64), size < BitCast(i64, Set(f64, HUGE_VAL)));
    return BitCast(f64, IfThenElse(RebindMask(u64, inexact), truncated | Set(u64, 1), bits));
}

/* A sum rounded to f64 is on the same side of each f32 tie as the exact one, unless it has landed on a tie.
 * So all others can be rounded again, by adding half of an f32's last place and clearing the 29 bits below
 * it; a tie is a sum that has nothing to clear. An infinity or a NaN has zeros there and stays as it is. */
SB_INLINE floats add_block(floats total, block_sums sum, floats w_scale, float x_scale) {
    const floats dot = sb_to_doubles(sum);
    const f64x2 scale = Set(f64, x_scale);
    const floats term = {dot.first * (w_scale.first * scale), dot.second * (w_scale.second * scale)};
    const u64x2 half = Set(u64, 1 << 28);
    const u64x2 kept = Set(u64, UINT64_MAX << 29);
    const u64x2 first = BitCast(u64, total.first + term.first) + half;
    const u64x2 second = BitCast(u64, total.second + term.second) + half;
    const u32x4 low_words = ConcatEven(u32, BitCast(u32, second), BitCast(u32, first));
    if (SB_UNLIKELY(!AllFalse(u32, hn::ShiftLeft<32 - 29>(low_words) == Zero(u32))))
        return sb_to_doubles(
            sb_to_floats({sum_to_odd(total.first, term.first), sum_to_odd(total.second, term.second)}));
    return {BitCast(f64, first & kept), BitCast(f64, second & kept)};
}

SB_INLINE void transpose_codes(const uint8_t *codes, size_t row_stride, uint8_t *quads, size_t quad_stride) {
    u32x4 v[4];
    SB_UNROLL(4)
    for (size_t row = 0; row < 4; row++)
        v[row] = sb_load128(u32, codes + row * row_stride);
    sb_shuffle(v);
    sb_shuffle(v);
    SB_UNROLL(4)
    for (size_t quad = 0; quad < SB_QUADS; quad++)
        sb_store128(quads + quad * quad_stride, v[quad]);
}

/* SumsOf8 adds unsigned bytes, so each code is first raised by 128. */
SB_INLINE int32_t sum_codes(const uint8_t *codes) {
    const sb_pair<u8x16> bytes = sb_load256(u8, codes);
    const u64x2 sums = SumsOf8(bytes.first ^ Set(u8, 128)) + SumsOf8(bytes.second ^ Set(u8, 128));
    return (int32_t)GetLane(SumOfLanes(u64, sums)) - 128 * SB_BLOCK_LENGTH;
}

SB_INLINE float widen_scale(uint16_t half) {
    return sb_widen_f16(half);
}

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(portable)
SB_LAYOUT_VARIANTS(portable)
