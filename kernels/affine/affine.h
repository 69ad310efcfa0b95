#ifndef SB_KERNELS_AFFINE_H
#define SB_KERNELS_AFFINE_H

#include "kernels/floats.h"
#include "kernels/requant/tile.h"

/* The float mode and QuantizeLinear run in the integer epilogue's loops, as two more forms. */
typedef enum { SB_FORM_MULTIPLY, SB_FORM_DIVIDE } sb_affine_form;

/* Clamping to this before the conversion keeps it defined, and changes no output of 16 bits or fewer. */
#define SB_AFFINE_LIMIT 0x1p30f

/* 1.5 * 2^23 as bits. Adding it to a magnitude below 2^22 rounds that to an integer, in the low bits. */
enum { SB_ROUNDER = 0x4B400000 };

/* 2^23 as bits. From there a float counts in ones, so an integer in the low bits is exact. */
enum { SB_TWO_TO_23 = 0x4B000000 };

/* At such a scale, QuantizeLinear's reciprocal is well within the normal range, and a subnormal input gives
 * the zero point whether or not it is flushed. */
SB_INLINE bool sb_is_moderate_scale(uint32_t bits) {
    return bits >= sb_bits_of(0x1p-100f) && bits <= sb_bits_of(0x1p100f);
}

/* The value of a byte is (byte ^ flip) - zero_point. For int8, flip is 128 and zero_point includes it. */
typedef struct {
    float scale;
    uint8_t zero_point, flip;
} sb_byte_scale;

typedef void sb_dequantize_kernel(const uint8_t *src, float *dst, size_t n, sb_byte_scale scale,
                                  sb_store store);

#endif
