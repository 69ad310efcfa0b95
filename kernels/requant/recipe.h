/* What a vector step and the narrowing after it know besides their lanes. */
#ifndef SB_KERNELS_REQUANT_RECIPE_H
#define SB_KERNELS_REQUANT_RECIPE_H

#include "kernels/requant/forms.h"

/* A step gives y - offset for the y of the formula before its clamp; or, if that is beyond the output type,
 * any int32 that is at or beyond the same end. Narrowing clamps it to [min, max] and adds the offset back.
 * With an offset of 128, uint8 shares the signed saturating packs of int8, and adding it back flips the top
 * bit. */
typedef struct {
    int form;     /* a constant in each loop, as is `bytes` */
    size_t bytes; /* of an output element */
    sb_rounding_rule rule;
    int32_t offset;
    int32_t min, max; /* the plan's, less the offset */
    bool uniform;     /* every lane has the same parameters; a constant too */
} sb_recipe;

SB_INLINE sb_recipe sb_recipe_of(const sb_requant_plan *plan, int form, size_t bytes, int32_t uint8_offset) {
    const int32_t offset = bytes == 1 && plan->type == SB_UINT8 ? uint8_offset : 0;
    const sb_recipe recipe = {
        form, bytes, sb_rule_of((sb_rounding)plan->rounding), offset, plan->min - offset, plan->max - offset,
        false};
    return recipe;
}

#endif
