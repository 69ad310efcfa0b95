/* The scalar specification of one block. Both formats are an f16 scale followed by the codes:
 *
 *   q4_0   16 bytes; byte j holds value j in its low nibble and value j + 16 in its high one, each plus 8
 *   q8_0   32 signed bytes */
#ifndef SB_KERNELS_QUANT_BLOCK_H
#define SB_KERNELS_QUANT_BLOCK_H

#include "kernels/floats.h"

enum { SB_SCALE_BYTES = 2 };

/* 1 / d overflows f32 exactly when |d| is at most this. */
#define SB_TOO_SMALL_TO_INVERT 0x1p-128f

static inline uint32_t sb_magnitude_bits(float value) {
    return sb_bits_of(value) & SB_F32_MAGNITUDE;
}

/* The first value of greatest magnitude, or +0 among zeros. Magnitudes are ordered as their bits are, and a
 * NaN's is the greatest of all. */
static inline float sb_block_extreme(const float *values) {
    float extreme = 0;
    for (size_t i = 0; i < SB_BLOCK_LENGTH; i++)
        if (sb_magnitude_bits(values[i]) > sb_magnitude_bits(extreme))
            extreme = values[i];
    return extreme;
}

/* Stores the scale `d`, and gives the factor that takes values to codes. It is 0 if all get the code of zero.
 */
static inline float sb_put_scale(float d, uint8_t *block) {
    const bool finite = sb_magnitude_bits(d) < SB_F32_INFINITY;
    const uint16_t half = finite ? sb_narrow_f16(d) : SB_F16_NAN;
    memcpy(block, &half, sizeof half);
    return finite && sb_magnitude_bits(d) > sb_bits_of(SB_TOO_SMALL_TO_INVERT) ? 1 / d : 0;
}

static inline uint8_t sb_q4_0_code(float value, float id) {
    const float scaled = id == 0 ? 0 : value * id;
    const int code = (int)(scaled + 8.5f);
    return (uint8_t)(code < 15 ? code : 15);
}

static inline int8_t sb_q8_0_code(float value, float id) {
    const float scaled = id == 0 ? 0 : value * id;
    const int whole = (int)scaled;
    const float fraction = scaled - (float)whole; /* exact */
    return (int8_t)(whole + (fraction >= 0.5f) - (fraction <= -0.5f));
}

static inline void sb_quantise_q4_0_block(const float *values, uint8_t *block) {
    const float id = sb_put_scale(sb_block_extreme(values) / -8, block);
    for (size_t j = 0; j < SB_BLOCK_LENGTH / 2; j++)
        block[SB_SCALE_BYTES + j] =
            (uint8_t)(sb_q4_0_code(values[j], id) | sb_q4_0_code(values[j + SB_BLOCK_LENGTH / 2], id) << 4);
}

static inline void sb_quantise_q8_0_block(const float *values, uint8_t *block) {
    const float id = sb_put_scale(sb_float_of(sb_magnitude_bits(sb_block_extreme(values))) / 127, block);
    for (size_t j = 0; j < SB_BLOCK_LENGTH; j++)
        block[SB_SCALE_BYTES + j] = (uint8_t)sb_q8_0_code(values[j], id);
}

static inline void sb_dequantise_q8_0_block(const uint8_t *block, float *values) {
    const float d = sb_widen_f16(sb_read_u16(block));
    for (size_t j = 0; j < SB_BLOCK_LENGTH; j++)
        values[j] = sb_canonical((float)(int8_t)block[SB_SCALE_BYTES + j] * d);
}

static inline uint16_t sb_scale_magnitude(const uint8_t *block) {
    return sb_read_u16(block) & 0x7FFF;
}

/* A call's status, from the greatest magnitude, as bits, of the f16 scales that it stored. */
static inline sb_status sb_status_of_scale(uint16_t greatest) {
    return greatest < SB_F16_INFINITY    ? SB_OK
           : greatest == SB_F16_INFINITY ? SB_SCALE_OVERFLOW
                                         : SB_NOT_FINITE;
}

#endif
