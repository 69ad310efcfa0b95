/* Activation functions on 8-bit tensors, as tables of 256 bytes. Include <samebits.h>. */
#ifndef SAMEBITS_ACTIVATION_H
#define SAMEBITS_ACTIVATION_H

#include "affine.h"

enum { SB_TABLE_BYTES = 256 };

typedef enum SB_32_BITS {
    SB_ACTIVATION_SIGMOID = 0,
    SB_ACTIVATION_TANH = 1,
    SB_ACTIVATION_GELU = 2,      /* x times the normal distribution function */
    SB_ACTIVATION_GELU_TANH = 3, /* its approximation by tanh, with the constant 0.044715 */
    SB_ACTIVATION_SILU = 4,
    SB_ACTIVATION_EXP = 5,
} sb_activation;

/* Fills `table` for SB_INT8 or SB_UINT8. The entry at the byte that holds q is
 *
 *     saturate(rne(f((q - input.zero_point) * input.scale) / output.scale) + output.zero_point)
 *
 * computed in f64 with SLEEF's deterministic functions, so every CPU builds the same table. output.scale must
 * not be zero. SB_UNSUPPORTED in a build without SLEEF. */
SB_API sb_status sb_activation_table(sb_activation activation, sb_int_type type, sb_affine input,
                                     sb_affine output, uint8_t table[SB_TABLE_BYTES]);

/* dst[i] = table[src[i]] for n bytes and any table. An int8 element indexes by its bits: -1 reads entry 255.
 */
SB_API void sb_apply_table(const void *src, void *dst, size_t n, const uint8_t table[SB_TABLE_BYTES]);

#endif
