/* Integer requantisation of int32 accumulators. Include <samebits.h>.
 *
 *     y = clamp(R(t * multiplier / 2^shift) + post)
 *
 * t, multiplier and post are any int32. The product is exact, R rounds it once, the sum is exact, and the
 * clamp is to the output type and the caller's bounds. Nothing in this formula wraps. */
#ifndef SAMEBITS_REQUANT_H
#define SAMEBITS_REQUANT_H

#include "base.h"

typedef enum SB_32_BITS {
    /* To nearest; the name says where a tie goes. */
    SB_ROUND_HALF_EVEN = 0,
    SB_ROUND_HALF_ODD = 1,
    SB_ROUND_HALF_UP = 2,   /* toward plus infinity */
    SB_ROUND_HALF_DOWN = 3, /* toward minus infinity */
    SB_ROUND_HALF_AWAY = 4, /* from zero */
    SB_ROUND_HALF_TOWARD_ZERO = 5,

    SB_ROUND_FLOOR = 6,
    SB_ROUND_CEIL = 7,
    SB_ROUND_TOWARD_ZERO = 8,

    /* Twice: half up by 31 bits, then half away by the rest. Up to a shift of 31 it is half up. */
    SB_ROUND_GEMMLOWP = 9,
} sb_rounding;

typedef struct {
    int32_t multiplier, post;
    uint32_t shift; /* 0 to 63 */
    sb_rounding rounding;
} sb_rescale;

/* Zero is no type, so a field that was left out is refused. */
typedef enum SB_32_BITS { SB_INT8 = 1, SB_UINT8 = 2, SB_INT16 = 3, SB_INT32 = 4 } sb_int_type;

/* Inclusive limits on the output, as for a fused ReLU. They may reach beyond the output type. They are
 * refused if they are crossed or hold no value of the type. A null pointer to bounds means none. */
typedef struct {
    int32_t min, max;
} sb_bounds;

SB_API sb_status sb_requant_i32(const int32_t *src, int32_t *dst, size_t n, sb_rescale rescale);
SB_API sb_status sb_requant_i16(const int32_t *src, int16_t *dst, size_t n, sb_rescale rescale);
SB_API sb_status sb_requant_i8(const int32_t *src, int8_t *dst, size_t n, sb_rescale rescale);
SB_API sb_status sb_requant_u8(const int32_t *src, uint8_t *dst, size_t n, sb_rescale rescale);

/* The same with bounds. `dst` holds elements of `type`. */
SB_API sb_status sb_requant(const int32_t *src, void *dst, size_t n, sb_rescale rescale, sb_int_type type,
                            const sb_bounds *bounds);

/* TFLite's QuantizeMultiplier, with the shift as 31 minus its exponent. The multiplier is in [2^30, 2^31),
 * rounded with ties away from zero; a scale that rounds to less than 2^-32 gives 0 and a shift of 31.
 * SB_BAD_SCALE if the scale is negative or not finite, or rounds to 2^31 or more. */
SB_API sb_status sb_scale_to_multiplier(double scale, int32_t *multiplier, uint32_t *shift);

/* The epilogue of a matrix product: prepare a plan once per layer, then run it on each tile. */

typedef enum SB_32_BITS { SB_PER_TENSOR = 0, SB_PER_ROW = 1, SB_PER_COLUMN = 2 } sb_axis;

typedef struct {
    sb_rescale rescale; /* the rounding, and the value of each parameter that has no array below */
    sb_int_type type;
    const sb_bounds *bounds;

    /* Each array is null or has `channels` elements. With SB_PER_TENSOR all must be null. */
    sb_axis axis;
    size_t channels;
    const int32_t *multipliers;
    const uint32_t *shifts;
    const int32_t *posts;
} sb_requant_params;

/* Checked parameters. A plan may be copied and shared between threads. It points to the per-channel arrays,
 * which must stay unchanged for as long as it is used. Its members are private. */
typedef struct {
    const void *multipliers, *shifts, *posts;
    size_t channels;
    int32_t multiplier, shift, post;
    int32_t min, max;
    uint8_t type, axis, rounding, form;
} sb_requant_plan;

/* `rows` runs of `cols` accumulators, with strides as for the 2-D conversions. int32 output may be in place
 * if the strides are equal.
 *
 * The input of the formula is t = src[r][c] + row_bias[r] + column_bias[c]. That sum wraps modulo 2^32, like
 * the accumulator that it continues: it is right whenever the total fits int32, even if a part does not. */
typedef struct {
    const int32_t *src;
    size_t src_stride_bytes;
    void *dst;
    size_t dst_stride_bytes;
    size_t rows, cols;
    const int32_t *row_bias;    /* null, or `rows` elements */
    const int32_t *column_bias; /* null, or `cols` elements */
    size_t first_channel;       /* of the tile's first row or column; ignored with SB_PER_TENSOR */
} sb_tile;

/* Checks every channel. A refusal leaves the plan as it was. */
SB_API sb_status sb_requant_prepare(const sb_requant_params *params, sb_requant_plan *plan);

/* Checks only the tile: SB_BAD_RANGE if it reaches past the plan's channels. */
SB_API sb_status sb_requant_2d(const sb_tile *tile, const sb_requant_plan *plan);

#endif
