#ifndef SB_KERNELS_AFFINE_H
#define SB_KERNELS_AFFINE_H

#include "kernels/floats.h"
#include "kernels/requant/tile.h"

/* The float mode and QuantizeLinear run in the integer epilogue's loops, as two more forms. */
typedef enum { SB_FORM_MULTIPLY, SB_FORM_DIVIDE } sb_affine_form;

/* Clamping to this before the conversion keeps it defined, and changes no output of 16 bits or fewer. */
#define SB_AFFINE_LIMIT 0x1p30f

/* QuantizeLinear without dividing. Take r = fl(1 / scale), and the floats 4 units in the last place either
 * side of it. That is more than r and fl(v / scale) can be off together, so fl(v / scale) lies between v
 * times the one and v times the other. A fused multiply-add of 1.5 * 2^23 rounds each exact product to an
 * integer, and if the two agree, that is the answer. They disagree near a tie, for a NaN and for a finite
 * magnitude beyond 2^22, and then the vector is divided. Two equal infinities give bits that saturate the
 * right way. */
enum { SB_BRACKET_ULPS = 4, SB_ROUNDER = 0x4B400000 };

/* The bits of r; or of a NaN, so that every vector is divided, if r could leave the normal range. */
SB_INLINE int32_t sb_reciprocal_bits(int32_t scale_bits) {
    const float scale = sb_float_of((uint32_t)scale_bits);
    return (int32_t)(scale > 0x1p-120f && scale < 0x1p120f ? sb_bits_of(1 / scale) : SB_F32_NAN);
}

/* 2^23 as bits. From there a float counts in ones, so an integer in the low bits is exact. */
enum { SB_TWO_TO_23 = 0x4B000000 };

/* The value of a byte is (byte ^ flip) - zero_point. For int8, flip is 128 and zero_point includes it. */
typedef struct {
    float scale;
    int32_t zero_point;
    uint8_t flip;
} sb_byte_scale;

typedef void sb_dequantize_kernel(const uint8_t *src, float *dst, size_t n, sb_byte_scale scale,
                                  sb_store store);

#endif
