#include "kernels/requant/ref.h"
#include "kernels/registry.h"

#include <math.h>

static float scale_of(const sb_requant_plan *plan, size_t channel) {
    return sb_float_of((uint32_t)sb_word_or(plan->multipliers, channel, plan->multiplier));
}

static int64_t round_and_offset(float value, const sb_requant_plan *plan, size_t channel) {
    const float limited = isnan(value) ? 0 : fminf(fmaxf(value, -SB_AFFINE_LIMIT), SB_AFFINE_LIMIT);
    return (int64_t)rintf(limited) + sb_word_or(plan->posts, channel, plan->post);
}

static int64_t multiply(int32_t t, const sb_requant_plan *plan, size_t channel) {
    return round_and_offset((float)t * scale_of(plan, channel), plan, channel);
}

static int64_t divide(int32_t bits, const sb_requant_plan *plan, size_t channel) {
    return round_and_offset(sb_float_of((uint32_t)bits) / scale_of(plan, channel), plan, channel);
}

void sb_requant_float_scalar(const void *src, void *dst, size_t n, const sb_requant_plan *plan,
                             sb_store store) {
    (void)store;
    sb_reference_flat(multiply, src, dst, n, plan);
}

void sb_requant_float_2d_scalar(const sb_tile *tile, const sb_requant_plan *plan) {
    sb_reference_tile(multiply, tile, plan);
}

void sb_quantize_linear_scalar(const void *src, void *dst, size_t n, const sb_requant_plan *plan,
                               sb_store store) {
    (void)store;
    sb_reference_flat(divide, src, dst, n, plan);
}

void sb_dequantize_linear_scalar(const uint8_t *src, float *dst, size_t n, sb_byte_scale scale,
                                 sb_store store) {
    (void)store;
    for (size_t i = 0; i < n; i++)
        dst[i] = (float)((src[i] ^ scale.flip) - scale.zero_point) * scale.scale;
}
