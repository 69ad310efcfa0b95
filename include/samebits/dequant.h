/* q4_0 blocks, as in GGUF files. Include <samebits.h>.
 *
 * A block is 18 bytes for 32 values: an f16 scale d, then 16 bytes. Byte j holds the code q of value j in its
 * low nibble and of value j + 16 in its high one. n is a multiple of 32. */
#ifndef SAMEBITS_DEQUANT_H
#define SAMEBITS_DEQUANT_H

#include "base.h"

/* The bytes that n values take. */
SB_API size_t sb_q4_0_size(size_t n);

/* (q - 8) * d, which is exact. q = 8 gives -0.0 with a negative d, and NaN with an infinite one. */
SB_API sb_status sb_q4_0_to_f32(const void *src, float *dst, size_t n);

/* The same value, rounded once to f16. */
SB_API sb_status sb_q4_0_to_f16(const void *src, uint16_t *dst, size_t n);

#endif
