/* Quantisation by an f32 scale and a zero point. Include <samebits.h>.
 *
 * fl() is one rounding to f32 and rne() one to an integer, both to nearest with ties to even. A scale must be
 * finite and not negative (SB_BAD_SCALE), and a zero point must fit the integer type (SB_BAD_ZERO_POINT). */
#ifndef SAMEBITS_AFFINE_H
#define SAMEBITS_AFFINE_H

#include "requant.h"

typedef struct {
    float scale;
    int32_t zero_point;
} sb_affine;

/* ONNX QuantizeLinear: saturate(rne(fl(v / scale)) + zero_point), with a true division. A NaN gives the zero
 * point. A scale of zero is refused. */
SB_API sb_status sb_quantize_linear_i8(const float *src, int8_t *dst, size_t n, sb_affine affine);
SB_API sb_status sb_quantize_linear_u8(const float *src, uint8_t *dst, size_t n, sb_affine affine);

/* ONNX DequantizeLinear: fl((q - zero_point) * scale). */
SB_API sb_status sb_dequantize_linear_i8(const int8_t *src, float *dst, size_t n, sb_affine affine);
SB_API sb_status sb_dequantize_linear_u8(const uint8_t *src, float *dst, size_t n, sb_affine affine);

/* Requantisation in the float mode of XNNPACK and ONNX Runtime: clamp(rne(fl(fl(t) * scale)) + zero_point).
 * `type` is SB_INT8, SB_UINT8 or SB_INT16. */
SB_API sb_status sb_requant_float(const int32_t *src, void *dst, size_t n, sb_affine affine, sb_int_type type,
                                  const sb_bounds *bounds);

/* The float mode on tiles. Everything works as in sb_requant_params, sb_requant_prepare and sb_requant_2d. */
typedef struct {
    sb_affine affine;
    sb_int_type type;
    const sb_bounds *bounds;

    sb_axis axis;
    size_t channels;
    const float *scales;
    const int32_t *zero_points;
} sb_requant_float_params;

typedef struct {
    sb_requant_plan checked; /* private */
} sb_requant_float_plan;

SB_API sb_status sb_requant_float_prepare(const sb_requant_float_params *params, sb_requant_float_plan *plan);
SB_API sb_status sb_requant_float_2d(const sb_tile *tile, const sb_requant_float_plan *plan);

#endif
