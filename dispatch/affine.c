#include "dispatch/epilogue.h"

SB_INLINE sb_status plan_affine(sb_requant_plan *plan, sb_affine affine, sb_int_type type,
                                const sb_bounds *bounds, bool divides) {
    if (type == SB_INT32)
        return SB_BAD_TYPE;
    SB_RETURN_IF_REFUSED(sb_plan_output(plan, type, bounds));
    plan->multiplier = (int32_t)sb_bits_of(affine.scale);
    plan->post = affine.zero_point;
    return sb_check_affine(sb_bits_of(affine.scale), affine.zero_point, type, divides);
}

SB_INLINE sb_status quantize(const float *src, void *dst, size_t n, sb_affine affine, sb_int_type type) {
    sb_requant_plan plan = {0};
    SB_RETURN_IF_REFUSED(plan_affine(&plan, affine, type, NULL, true));
    SB_RETURN_IF_REFUSED(sb_check_pair(src, dst, n, sizeof *src));
    const bool is_moderate = sb_is_moderate_scale(sb_bits_of(affine.scale));
    sb_run_epilogue(sb_quantize_linear_for, is_moderate ? SB_ANY_MODE_ON_AVX512 : 0, src, dst, n, &plan);
    return SB_OK;
}

sb_status sb_quantize_linear_i8(const float *src, int8_t *dst, size_t n, sb_affine affine) {
    return quantize(src, dst, n, affine, SB_INT8);
}

sb_status sb_quantize_linear_u8(const float *src, uint8_t *dst, size_t n, sb_affine affine) {
    return quantize(src, dst, n, affine, SB_UINT8);
}

static __attribute__((noinline)) void dequantize_guarded(const void *src, float *dst, size_t n,
                                                         sb_byte_scale scale) {
    const sb_call call = sb_call_begin(n * sizeof *dst);
    sb_dequantize_linear_for(sb_tiers())(src, dst, n, scale, call.store);
    sb_call_end(call);
}

SB_INLINE sb_status dequantize(const void *src, float *dst, size_t n, sb_affine affine, sb_int_type type) {
    SB_RETURN_IF_REFUSED(sb_check_affine(sb_bits_of(affine.scale), affine.zero_point, type, false));
    SB_RETURN_IF_REFUSED(sb_check_pair(src, dst, n, sizeof *dst));
    const uint8_t flip = type == SB_INT8 ? 128 : 0;
    const sb_byte_scale scale = {affine.scale, (uint8_t)(affine.zero_point + flip), flip};
    const bool is_normal = (sb_bits_of(affine.scale) & SB_F32_INFINITY) != 0;
    const sb_tier_set tiers = sb_tiers_or_zero();
    if (sb_can_jump(tiers, is_normal ? SB_ANY_MODE_ON_AVX512 : 0, n * sizeof *dst))
        sb_dequantize_linear_for(tiers)(src, dst, n, scale, SB_STORE_CACHED);
    else
        dequantize_guarded(src, dst, n, scale);
    return SB_OK;
}

sb_status sb_dequantize_linear_i8(const int8_t *src, float *dst, size_t n, sb_affine affine) {
    return dequantize(src, dst, n, affine, SB_INT8);
}

sb_status sb_dequantize_linear_u8(const uint8_t *src, float *dst, size_t n, sb_affine affine) {
    return dequantize(src, dst, n, affine, SB_UINT8);
}

sb_status sb_requant_float(const int32_t *src, void *dst, size_t n, sb_affine affine, sb_int_type type,
                           const sb_bounds *bounds) {
    sb_requant_plan plan = {0};
    SB_RETURN_IF_REFUSED(plan_affine(&plan, affine, type, bounds, false));
    SB_RETURN_IF_REFUSED(sb_check_pair(src, dst, n, sizeof *src));
    sb_run_epilogue(sb_requant_float_for, SB_ANY_MODE_ON_AVX512, src, dst, n, &plan);
    return SB_OK;
}

sb_status sb_requant_float_prepare(const sb_requant_float_params *params, sb_requant_float_plan *plan) {
    if (!params || !plan)
        return SB_NULL_POINTER;
    sb_requant_plan checked = {.multipliers = params->scales, .posts = params->zero_points};
    SB_RETURN_IF_REFUSED(plan_affine(&checked, params->affine, params->type, params->bounds, false));
    SB_RETURN_IF_REFUSED(sb_plan_channels(&checked, params->axis, params->channels));
    for (size_t i = 0; i < checked.channels; i++)
        SB_RETURN_IF_REFUSED(sb_check_affine((uint32_t)sb_word_or(checked.multipliers, i, checked.multiplier),
                                             sb_word_or(checked.posts, i, checked.post), params->type,
                                             false));
    plan->checked = checked;
    return SB_OK;
}

sb_status sb_requant_float_2d(const sb_tile *tile, const sb_requant_float_plan *plan) {
    if (!plan)
        return SB_NULL_POINTER;
    SB_RETURN_IF_REFUSED(sb_check_tile(tile, &plan->checked));
    if (tile->rows == 0 || tile->cols == 0)
        return SB_OK;
    if (sb_tile_is_flat(tile, &plan->checked)) {
        sb_run_epilogue(sb_requant_float_for, SB_ANY_MODE_ON_AVX512, tile->src, tile->dst,
                        tile->rows * tile->cols, &plan->checked);
        return SB_OK;
    }
    const sb_call call = sb_call_begin(0); /* tiles do not stream */
    sb_requant_float_2d_for(sb_tiers_for_shape(tile->cols == 8))(tile, &plan->checked);
    sb_call_end(call);
    return SB_OK;
}
