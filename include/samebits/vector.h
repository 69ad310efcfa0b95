/* Elementwise f32 operations. Include <samebits.h>. */
#ifndef SAMEBITS_VECTOR_H
#define SAMEBITS_VECTOR_H

#include "base.h"

/* Writes the bits of `value` n times. This is not arithmetic: a NaN keeps its sign and payload. */
SB_API void sb_f32_fill(float value, float *dst, size_t n);

/* dst[i] = a[i] + b[i], rounded to nearest even, with subnormals. Any NaN result is 0x7FC00000. dst may be a
 * or b. */
SB_API void sb_f32_add(const float *a, const float *b, float *dst, size_t n);

#endif
