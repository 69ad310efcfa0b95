/* Each sb_conversion of eight elements in registers, for rows and for transposed tiles. */
#ifndef SB_KERNELS_CONVERT_PORTABLE_H
#define SB_KERNELS_CONVERT_PORTABLE_H

#include "kernels/isa/portable.h"

#include "kernels/convert/convert.h"

/* Eight floats to bf16, worked on as their top and bottom halves. */
SB_INLINE u16x8 narrow_to_bf16(sb_pair<u16x8> floats) {
    const u16x8 top = ConcatOdd(u16, floats.second, floats.first);
    const u16x8 bottom = ConcatEven(u16, floats.second, floats.first);
    const u16x8 one = Set(u16, 1);
    /* Round up if bottom + (top & 1) > 0x8000, which is the top bit of this 17-bit average. */
    const u16x8 carry = hn::ShiftRight<15>(AverageRound(bottom, (top & one) | Set(u16, 0x7FFE)));
    /* A NaN stays above infinity when its bottom half is folded into one sticky bit. */
    const i16x8 folded = BitCast(i16, (top & Set(u16, 0x7FFF)) | Min(bottom, one));
    const u16x8 nan = BitCast(u16, VecFromMask(i16, folded > Set(i16, 0x7F80)));
    return (top + AndNot(nan, carry)) | (nan & Set(u16, 0x0040));
}

/* Converts the first `count` elements of `in`. A copy may have as many as fill it, any other eight. */
SB_INLINE void store_converted(sb_pair<u16x8> in, uint8_t *dst, size_t count, sb_store store,
                               sb_conversion conversion) {
    const size_t bytes = count * sb_dst_bytes(conversion);
    switch (conversion) {
    case SB_F16_TO_F32:
        sb_store256(dst, sb_widen_f16(in.first), bytes, store);
        break;
    case SB_F32_TO_F16:
        sb_store128(dst, sb_narrow_f16({BitCast(f32, in.first), BitCast(f32, in.second)}), bytes, store);
        break;
    case SB_BF16_TO_F32:
        sb_store256(dst, sb_interleave(u16, Zero(u16), in.first), bytes, store);
        break;
    case SB_F32_TO_BF16:
        sb_store128(dst, narrow_to_bf16(in), bytes, store);
        break;
    case SB_F32_TO_F32:
    case SB_F16_TO_F16:
        sb_store256(dst, in, bytes, store);
        break;
    }
}

#endif
