#include "dispatch/epilogue.h"

enum { MAX_SHIFT = 63 };

SB_INLINE sb_status plan_rescale(sb_requant_plan *plan, sb_rescale rescale) {
    if (rescale.shift > MAX_SHIFT)
        return SB_BAD_SHIFT;
    if ((uint32_t)rescale.rounding > SB_ROUND_GEMMLOWP)
        return SB_BAD_ROUNDING;
    plan->multiplier = rescale.multiplier;
    plan->shift = (int32_t)rescale.shift;
    plan->post = rescale.post;
    plan->rounding = (uint8_t)rescale.rounding;
    plan->form = (uint8_t)sb_form_of(rescale.rounding, rescale.shift, rescale.post);
    return SB_OK;
}

SB_INLINE sb_status requant(const int32_t *src, void *dst, size_t n, sb_rescale rescale, sb_int_type type,
                            const sb_bounds *bounds) {
    sb_requant_plan plan = {0};
    SB_RETURN_IF_REFUSED(plan_rescale(&plan, rescale));
    SB_RETURN_IF_REFUSED(sb_plan_output(&plan, type, bounds));
    SB_RETURN_IF_REFUSED(sb_check_pair(src, dst, n, sizeof *src));
    sb_run_epilogue(sb_requant_for, SB_ANY_MODE_ON_ALL, src, dst, n, &plan);
    return SB_OK;
}

sb_status sb_requant_i32(const int32_t *src, int32_t *dst, size_t n, sb_rescale rescale) {
    return requant(src, dst, n, rescale, SB_INT32, NULL);
}

sb_status sb_requant_i16(const int32_t *src, int16_t *dst, size_t n, sb_rescale rescale) {
    return requant(src, dst, n, rescale, SB_INT16, NULL);
}

sb_status sb_requant_i8(const int32_t *src, int8_t *dst, size_t n, sb_rescale rescale) {
    return requant(src, dst, n, rescale, SB_INT8, NULL);
}

sb_status sb_requant_u8(const int32_t *src, uint8_t *dst, size_t n, sb_rescale rescale) {
    return requant(src, dst, n, rescale, SB_UINT8, NULL);
}

sb_status sb_requant(const int32_t *src, void *dst, size_t n, sb_rescale rescale, sb_int_type type,
                     const sb_bounds *bounds) {
    return requant(src, dst, n, rescale, type, bounds);
}

sb_status sb_requant_prepare(const sb_requant_params *params, sb_requant_plan *plan) {
    if (!params || !plan)
        return SB_NULL_POINTER;
    sb_requant_plan checked = {
        .multipliers = params->multipliers, .shifts = params->shifts, .posts = params->posts};
    SB_RETURN_IF_REFUSED(plan_rescale(&checked, params->rescale));
    SB_RETURN_IF_REFUSED(sb_plan_output(&checked, params->type, params->bounds));
    SB_RETURN_IF_REFUSED(sb_plan_channels(&checked, params->axis, params->channels));
    for (size_t i = 0; i < checked.channels; i++) {
        const uint32_t shift = (uint32_t)sb_word_or(checked.shifts, i, checked.shift);
        if (shift > MAX_SHIFT)
            return SB_BAD_SHIFT;
        const sb_requant_form form =
            sb_form_of(checked.rounding, shift, sb_word_or(checked.posts, i, checked.post));
        checked.form = (uint8_t)(i == 0 ? form : sb_common_form(checked.form, form));
    }
    *plan = checked;
    return SB_OK;
}

sb_status sb_requant_2d(const sb_tile *tile, const sb_requant_plan *plan) {
    SB_RETURN_IF_REFUSED(sb_check_tile(tile, plan));
    if (tile->rows == 0 || tile->cols == 0)
        return SB_OK;
    if (sb_tile_is_flat(tile, plan))
        sb_run_epilogue(sb_requant_for, SB_ANY_MODE_ON_ALL, tile->src, tile->dst, tile->rows * tile->cols,
                        plan);
    else
        sb_requant_2d_for(sb_tiers_for_shape(tile->cols == 8))(tile, plan);
    return SB_OK;
}

/* On the bits, so that the caller's floating-point mode has no say. */
sb_status sb_scale_to_multiplier(double scale, int32_t *multiplier, uint32_t *shift) {
    if (!multiplier || !shift)
        return SB_NULL_POINTER;
    uint64_t bits;
    memcpy(&bits, &scale, sizeof bits);
    const uint64_t sign = (uint64_t)1 << 63, implicit_one = (uint64_t)1 << 52;
    if (bits > sign)
        return SB_BAD_SCALE;

    /* Rounding to 31 significant bits carries into the exponent if the multiplier would reach 2^31. Then the
     * scale is f * 2^exponent with f in [0.5, 1). Infinities and NaNs have the largest exponent of all. */
    const uint64_t rounded = (bits & ~sign) + (1 << 21);
    const int exponent = (int)(rounded >> 52) - 1022;
    if (exponent > 31)
        return SB_BAD_SCALE;
    const bool vanishes = exponent < -31;
    *multiplier = vanishes ? 0 : (int32_t)((implicit_one | (rounded & (implicit_one - 1))) >> 22);
    *shift = vanishes ? 31 : (uint32_t)(31 - exponent);
    return SB_OK;
}
