/* The integer epilogue's two variants, with one set of loops for each form and output width. A tier says
 * whether it has a step of its own for SB_FORM_GEMMLOWP; otherwise SB_FORM_HIGH serves. */
#ifndef SB_KERNELS_REQUANT_VARIANTS_H
#define SB_KERNELS_REQUANT_VARIANTS_H

#include "kernels/requant/loops.h"

#define SB_RUN_AT_WIDTH(form, run, ...)                                                                      \
    (plan->type == SB_INT32   ? run(__VA_ARGS__, sb_recipe_of(plan, form, 4, UINT8_OFFSET))                  \
     : plan->type == SB_INT16 ? run(__VA_ARGS__, sb_recipe_of(plan, form, 2, UINT8_OFFSET))                  \
                              : run(__VA_ARGS__, sb_recipe_of(plan, form, 1, UINT8_OFFSET)))

#define SB_RUN_IN_FORM(has_gemmlowp_form, ...)                                                               \
    do {                                                                                                     \
        if (plan->form == SB_FORM_HALF_UP)                                                                   \
            SB_RUN_AT_WIDTH(SB_FORM_HALF_UP, __VA_ARGS__);                                                   \
        else if (plan->form == SB_FORM_WIDE)                                                                 \
            SB_RUN_AT_WIDTH(SB_FORM_WIDE, __VA_ARGS__);                                                      \
        else if (plan->form == SB_FORM_GEMMLOWP && (has_gemmlowp_form))                                      \
            SB_RUN_AT_WIDTH(SB_FORM_GEMMLOWP, __VA_ARGS__);                                                  \
        else                                                                                                 \
            SB_RUN_AT_WIDTH(SB_FORM_HIGH, __VA_ARGS__);                                                      \
    } while (0)

#define SB_REQUANT_VARIANTS(tier, has_gemmlowp_form)                                                         \
    void sb_requant_##tier(const void *src, void *dst, size_t n, const sb_requant_plan *plan,                \
                           sb_store store) {                                                                 \
        SB_RUN_IN_FORM(has_gemmlowp_form, run_flat, src, dst, n, plan, store);                               \
    }                                                                                                        \
    void sb_requant_2d_##tier(const sb_tile *tile, const sb_requant_plan *plan) {                            \
        SB_RUN_IN_FORM(has_gemmlowp_form, run_tile, tile, plan);                                             \
    }

#endif
