/* The scalar specification of f16, bf16 and NaN, for every family's reference. The conversions use integer
 * steps only, so they owe nothing to the instructions that they are compared with. */
#ifndef SB_KERNELS_FLOATS_H
#define SB_KERNELS_FLOATS_H

#include "kernels/kernel.h"

#include <string.h>

#define SB_F32_NAN 0x7FC00000u
#define SB_F32_INFINITY 0x7F800000u
#define SB_F32_MAGNITUDE 0x7FFFFFFFu
#define SB_F16_NAN 0x7E00u
#define SB_F16_INFINITY 0x7C00u

static inline uint32_t sb_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float sb_float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A block's scale may sit at any address. */
static inline uint16_t sb_read_u16(const void *src) {
    uint16_t value;
    memcpy(&value, src, sizeof value);
    return value;
}

static inline bool sb_is_nan(uint32_t bits) {
    return (bits & SB_F32_MAGNITUDE) > SB_F32_INFINITY;
}

/* x86 and Arm disagree on the sign and payload of a NaN that arithmetic produces. */
static inline float sb_canonical(float value) {
    return sb_is_nan(sb_bits_of(value)) ? sb_float_of(SB_F32_NAN) : value;
}

/* value / 2^shift, to nearest with ties to even. shift is 1 to 31, and value + 2^(shift-1) must fit. */
static inline uint32_t sb_shift_half_even(uint32_t value, unsigned shift) {
    return (value + (1u << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

static inline float sb_widen_f16(uint16_t half) {
    const uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    const uint32_t magnitude = half & 0x7FFF;
    if (magnitude >= SB_F16_INFINITY)
        return sb_float_of(sign | magnitude << 13 |
                           (magnitude > SB_F16_INFINITY ? SB_F32_NAN : SB_F32_INFINITY));
    if (magnitude == 0)
        return sb_float_of(sign);
    /* A subnormal is shifted until its leading one is the implicit bit, and its exponent pays for that. */
    const uint32_t shift = magnitude < 0x400 ? (uint32_t)__builtin_clz(magnitude) - 21 : 0;
    return sb_float_of(sign | ((magnitude << (13 + shift)) + ((127 - 15 - shift) << 23)));
}

static inline uint16_t sb_narrow_f16(float value) {
    const uint32_t bits = sb_bits_of(value);
    const uint32_t magnitude = bits & SB_F32_MAGNITUDE;
    const int exponent = (int)(magnitude >> 23) - 127;
    uint32_t half = 0;
    if (sb_is_nan(bits))
        half = SB_F16_NAN | (magnitude >> 13 & 0x3FF);
    else if (exponent > 15)
        half = SB_F16_INFINITY;
    else if (exponent >= -14) /* a carry out of the fraction raises the exponent, up to infinity */
        half = sb_shift_half_even(magnitude - ((127u - 15) << 23), 13);
    else if (exponent >= -25) /* subnormal: a count of 2^-24 */
        half = sb_shift_half_even(0x800000 | (magnitude & 0x7FFFFF), (unsigned)(-1 - exponent));
    return (uint16_t)((bits >> 16 & 0x8000) | half);
}

static inline float sb_widen_bf16(uint16_t half) {
    return sb_float_of((uint32_t)half << 16);
}

static inline uint16_t sb_narrow_bf16(float value) {
    const uint32_t bits = sb_bits_of(value);
    return (uint16_t)(sb_is_nan(bits) ? (bits | SB_F32_NAN) >> 16 : sb_shift_half_even(bits, 16));
}

#endif
