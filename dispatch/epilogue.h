/* The argument checks and the flat call that the integer and the float epilogue share. */
#ifndef SB_DISPATCH_EPILOGUE_H
#define SB_DISPATCH_EPILOGUE_H

#include "dispatch/arguments.h"
#include "dispatch/call.h"
#include "kernels/floats.h"
#include "kernels/requant/tile.h"

SB_INLINE bool sb_is_int_type(sb_int_type type) {
    return type >= SB_INT8 && type <= SB_INT32;
}

/* Fills in the plan's type, min and max. */
SB_INLINE sb_status sb_plan_output(sb_requant_plan *plan, sb_int_type type, const sb_bounds *bounds) {
    if (!sb_is_int_type(type))
        return SB_BAD_TYPE;
    const sb_bounds range = sb_int_range(type);
    plan->type = (uint8_t)type;
    plan->min = bounds && bounds->min > range.min ? bounds->min : range.min;
    plan->max = bounds && bounds->max < range.max ? bounds->max : range.max;
    return plan->min <= plan->max ? SB_OK : SB_BAD_BOUNDS;
}

/* Fills in the plan's axis and channels, once its arrays are set. */
SB_INLINE sb_status sb_plan_channels(sb_requant_plan *plan, sb_axis axis, size_t channels) {
    const bool has_arrays = plan->multipliers || plan->shifts || plan->posts;
    if ((unsigned)axis > SB_PER_COLUMN || (axis == SB_PER_TENSOR && has_arrays))
        return SB_BAD_AXIS;
    plan->axis = (uint8_t)axis;
    plan->channels = axis == SB_PER_TENSOR ? 0 : channels;
    return sb_size_mul(plan->channels, sizeof(int32_t)) == SIZE_MAX ? SB_SIZE_OVERFLOW : SB_OK;
}

/* On the bits, so that the caller's floating-point mode has no say. -0.0 counts as zero. */
SB_INLINE sb_status sb_check_affine(uint32_t scale_bits, int32_t zero_point, sb_int_type type, bool divides) {
    const bool is_zero = (scale_bits & SB_F32_MAGNITUDE) == 0;
    if (is_zero ? divides : scale_bits >= SB_F32_INFINITY)
        return SB_BAD_SCALE;
    const sb_bounds range = sb_int_range(type);
    return zero_point >= range.min && zero_point <= range.max ? SB_OK : SB_BAD_ZERO_POINT;
}

SB_INLINE sb_status sb_check_tile(const sb_tile *tile, const sb_requant_plan *plan) {
    if (!tile || !plan)
        return SB_NULL_POINTER;
    /* This catches a zeroed plan that was never prepared. */
    if (!sb_is_int_type(plan->type))
        return SB_BAD_TYPE;
    SB_RETURN_IF_REFUSED(
        sb_check_strided(tile->src, tile->src_stride_bytes, tile->rows, tile->cols, sizeof *tile->src));
    SB_RETURN_IF_REFUSED(sb_check_strided(tile->dst, tile->dst_stride_bytes, tile->rows, tile->cols,
                                          sb_int_bytes(plan->type)));
    const size_t channels = plan->axis == SB_PER_ROW ? tile->rows : tile->cols;
    if (plan->axis != SB_PER_TENSOR && sb_size_add(tile->first_channel, channels) > plan->channels)
        return SB_BAD_RANGE;
    return SB_OK;
}

/* Whether a checked tile is one run of elements that are all treated alike. */
SB_INLINE bool sb_tile_is_flat(const sb_tile *tile, const sb_requant_plan *plan) {
    return plan->axis == SB_PER_TENSOR && !tile->row_bias && !tile->column_bias &&
           tile->src_stride_bytes == tile->cols * sizeof *tile->src &&
           tile->dst_stride_bytes == tile->cols * sb_int_bytes(plan->type);
}

typedef sb_epilogue_kernel *sb_epilogue_chooser(sb_tier_set tiers);

SB_HIDDEN void sb_run_epilogue_guarded(const void *src, void *dst, size_t n, const sb_requant_plan *plan,
                                       sb_epilogue_chooser *choose);

SB_INLINE void sb_run_epilogue(sb_epilogue_chooser *choose, sb_tier_set any_mode_tiers, const void *src,
                               void *dst, size_t n, const sb_requant_plan *plan) {
    const sb_tier_set tiers = sb_tiers_or_zero();
    /* The widest output is a bound that needs no look at the type. */
    if (sb_can_jump(tiers, any_mode_tiers, n * sizeof(int32_t)))
        choose(tiers)(src, dst, n, plan, SB_STORE_CACHED);
    else
        sb_run_epilogue_guarded(src, dst, n, plan, choose);
}

#endif
