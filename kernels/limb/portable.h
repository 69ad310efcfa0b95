/* What the portable variants for limbs of 4 and of 8 bits share: limbs as 16-bit floats, and totals. */
#ifndef SB_KERNELS_LIMB_PORTABLE_H
#define SB_KERNELS_LIMB_PORTABLE_H

#include "kernels/isa/portable.h"

#include "kernels/limb/element.h"

enum { F16_FRACTION_BITS = 10, BF16_FRACTION_BITS = 7 };

/* Sixteen bytes in f16 or bf16, without a floating-point instruction. A byte is signed where `sign_bits` is
 * 0x80 and unsigned where it is 0. Its leading one is moved to the implicit bit, which adds 1 to the exponent
 * field; a zero has neither. */
template <int fraction_bits> SB_INLINE sb_pair<u16x8> bytes_as_floats(u8x16 bytes, u8x16 sign_bits) {
    enum { B = (1 << (14 - fraction_bits)) - 2 }; /* the bias, less 1 */
    static const uint8_t length_of_low[16] = {0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4};
    static const uint8_t length_of_high[16] = {0, 5, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8};
    static const uint8_t factor_of_length[16] = {0, 128, 64, 32, 16, 8, 4, 2, 1};
    static const uint8_t exponent_of_length[16] = {0, B, B + 1, B + 2, B + 3, B + 4, B + 5, B + 6, B + 7};
    const u8x16 sign = bytes & sign_bits;
    const u8x16 size = IfThenElse(sign == Zero(u8), bytes, Zero(u8) - bytes);
    const u8x16 length = Max(TableLookupBytes(sb_load128(u8, length_of_low), size & Set(u8, 15)),
                             TableLookupBytes(sb_load128(u8, length_of_high), hn::ShiftRight<4>(size)));
    const sb_pair<u16x8> sizes = sb_interleave(u16, size, Zero(u8));
    const sb_pair<u16x8> factors =
        sb_interleave(u16, TableLookupBytes(sb_load128(u8, factor_of_length), length), Zero(u8));
    /* The sign is put in the bit above the exponent field, and the two are shifted into place together. */
    const sb_pair<u16x8> fields =
        sb_interleave(u16,
                      TableLookupBytes(sb_load128(u8, exponent_of_length), length) |
                          (fraction_bits == BF16_FRACTION_BITS ? Zero(u8) : hn::ShiftRight<2>(sign)),
                      hn::ShiftRight<7>(sign));
    return {hn::ShiftLeft<fraction_bits>(fields.first) +
                hn::ShiftLeft<fraction_bits - 7>(sizes.first * factors.first),
            hn::ShiftLeft<fraction_bits>(fields.second) +
                hn::ShiftLeft<fraction_bits - 7>(sizes.second * factors.second)};
}

/* low + high * 2^32 as sb_limb_total has it. Adding 2^63 makes low unsigned, and `top` too large by 2^31. */
SB_INLINE i64x2 join_halves(i64x2 low, i64x2 high, sb_limb_faults *faults) {
    const u64x2 top = BitCast(u64, high) + hn::ShiftRight<32>(BitCast(u64, low ^ SignBit(i64)));
    const auto fits = RebindMask(i64, hn::ShiftRight<32>(top) == Zero(u64));
    const i64x2 total = low + BitCast(i64, hn::ShiftLeft<32>(BitCast(u64, high)));
    faults->overflow |= !AllTrue(i64, fits);
    return IfThenElse(fits, total, Set(i64, SB_LIMB_BAD_TOTAL));
}

#endif
