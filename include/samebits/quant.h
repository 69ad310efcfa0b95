/* Quantisation to GGUF's q4_0 and q8_0 blocks, and q8_0 back to f32. Include <samebits.h>.
 *
 * A block holds 32 values, and n must be a multiple of 32. Below, fl() rounds once to f32. */
#ifndef SAMEBITS_QUANT_H
#define SAMEBITS_QUANT_H

#include "base.h"

/* The bytes that n values take as q8_0. */
SB_API size_t sb_q8_0_size(size_t n);

/* The bytes of ggml's quantize_row_q4_0_ref and quantize_row_q8_0_ref, compiled without fused multiply-adds.
 * Each block stores its scale d rounded to f16, and takes its codes from id = fl(1 / d):
 *
 *   q4_0   d = fl(v / -8), where v is the first value of greatest magnitude, or +0 in a block of zeros;
 *          code = min(15, trunc(fl(fl(x * id) + 8.5)))
 *   q8_0   d = fl(max |x| / 127); code = fl(x * id) rounded to nearest, ties away from zero
 *
 * Where ggml is undefined: id is 0 if 1 / d is not finite, and a block that holds a NaN or an infinity gets
 * the scale 0x7E00, a NaN, and the codes of zero.
 *
 * Bad data still has every block written. The status is SB_NOT_FINITE if any value is a NaN or an infinity,
 * and otherwise SB_SCALE_OVERFLOW if any scale rounded to an f16 infinity. */
SB_API sb_status sb_f32_to_q4_0(const float *src, void *dst, size_t n);
SB_API sb_status sb_f32_to_q8_0(const float *src, void *dst, size_t n);

/* code * d, which is exact. The code -128 is allowed. */
SB_API sb_status sb_q8_0_to_f32(const void *src, float *dst, size_t n);

#endif
