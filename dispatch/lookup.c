/* A function pointer carries no context, so there is one small function for each operation, layout and tier.
 */
#include "dispatch/arguments.h"
#include "dispatch/unchecked.h"

/* What can be looked up: X(tier, shape, kernel, from, to, layout's rows, zip, scales_last). */
#define POINTERS(X, tier)                                                                                    \
    X(tier, TO_FLOAT, f16_to_f32, F16, F32, 0, 0, 0)                                                         \
    X(tier, TO_FLOAT, bf16_to_f32, BF16, F32, 0, 0, 0)                                                       \
    X(tier, TO_FLOAT, q4_0_to_f32, Q4_0, F32, 0, 0, 0)                                                       \
    X(tier, TO_FLOAT, q8_0_to_f32, Q8_0, F32, 0, 0, 0)                                                       \
    X(tier, FROM_FLOAT, f32_to_f16, F32, F16, 0, 0, 0)                                                       \
    X(tier, FROM_FLOAT, f32_to_bf16, F32, BF16, 0, 0, 0)                                                     \
    X(tier, FROM_FLOAT, f32_to_q4_0, F32, Q4_0, 0, 0, 0)                                                     \
    X(tier, FROM_FLOAT, f32_to_q8_0, F32, Q8_0, 0, 0, 0)                                                     \
    X(tier, FLAT_EXTRACTOR, f16_to_f32, F16, F32, 32, 0, 0)                                                  \
    X(tier, FLAT_EXTRACTOR, f16_to_f32, F16, F32, 64, 0, 0)                                                  \
    TRACT_LAYOUTS(X, tier, q4_0_panel_to_f32, F32)                                                           \
    TRACT_LAYOUTS(X, tier, q4_0_panel_to_f16, F16)
#define TRACT_LAYOUTS(X, tier, kernel, to)                                                                   \
    X(tier, EXTRACTOR, kernel, Q4_0, to, 32, 16, 0)                                                          \
    X(tier, EXTRACTOR, kernel, Q4_0, to, 32, 16, 1)                                                          \
    X(tier, EXTRACTOR, kernel, Q4_0, to, 64, 16, 0)                                                          \
    X(tier, EXTRACTOR, kernel, Q4_0, to, 64, 16, 1)                                                          \
    X(tier, EXTRACTOR, kernel, Q4_0, to, 4, 0, 0)                                                            \
    X(tier, EXTRACTOR, kernel, Q4_0, to, 4, 0, 1)

#define TO_FLOAT(name, tiers, kernel, ...)                                                                   \
    static void name(const void *src, float *dst, int64_t n) {                                               \
        sb_run_##kernel(tiers, src, dst, (size_t)n);                                                         \
    }
#define FROM_FLOAT(name, tiers, kernel, ...)                                                                 \
    static void name(const float *src, void *dst, int64_t n) {                                               \
        sb_run_##kernel(tiers, src, dst, (size_t)n);                                                         \
    }
#define FLAT_EXTRACTOR(name, tiers, kernel, to, rows, ...)                                                   \
    static void name(const void *src, void *dst, size_t k) {                                                 \
        sb_run_##kernel(tiers, src, dst, (rows) * k);                                                        \
    }
#define EXTRACTOR(name, tiers, kernel, to, ...)                                                              \
    static void name(const void *src, void *dst, size_t k) {                                                 \
        sb_run_extractor(sb_##kernel##_for, (to) == SB_TYPE_F32 ? 4 : 2, tiers, src, dst, k,                 \
                         (sb_panel_layout){__VA_ARGS__});                                                    \
    }

#define NAME(tier, kernel, rows, scales_last) kernel##_##rows##_##scales_last##_##tier
#define DEFINE(tier, shape, kernel, from, to, rows, zip, scales_last)                                        \
    shape(NAME(tier, kernel, rows, scales_last), SB_TIER_BIT(SB_TIER_##tier) | SB_TIER_BIT(SB_TIER_scalar),  \
          kernel, SB_TYPE_##to, rows, zip, scales_last)
#define SB_TIER(tier, ...) SB_IF_BUILT(tier, POINTERS(DEFINE, tier))
#include "kernels/tiers.def"
#undef SB_TIER

typedef void (*any_fn)(void);

/* Within an operation the entries rise in rank. */
static const struct {
    sb_type from, to;
    sb_panel_layout layout;
    sb_tier_set tier;
    sb_tier_set (*usable)(sb_tier_set tiers);
    any_fn function;
} pointers[] = {
#define ENTRY(tier, shape, kernel, from, to, rows, zip, scales_last)                                         \
    {SB_TYPE_##from,           SB_TYPE_##to,                                                                 \
     {rows, zip, scales_last}, SB_TIER_BIT(SB_TIER_##tier),                                                  \
     sb_##kernel##_usable,     (any_fn)NAME(tier, kernel, rows, scales_last)},
#define SB_TIER(tier, ...) SB_IF_BUILT(tier, POINTERS(ENTRY, tier))
#include "kernels/tiers.def"
#undef SB_TIER
};

static sb_status find(sb_type from, sb_type to, sb_panel_layout layout, const char *tier, any_fn *found) {
    sb_tier_set tiers = 0;
    SB_RETURN_IF_REFUSED(sb_tiers_named(tier, &tiers));
    sb_status status = SB_BAD_TYPE;
    for (size_t i = 0; i < sizeof pointers / sizeof pointers[0]; i++) {
        const sb_panel_layout has = pointers[i].layout;
        if (pointers[i].from != from || pointers[i].to != to || (has.rows == 0) != (layout.rows == 0))
            continue;
        if (has.rows == layout.rows && has.zip == layout.zip && has.scales_last == layout.scales_last &&
            (pointers[i].tier & pointers[i].usable(tiers))) {
            *found = pointers[i].function;
            status = SB_OK;
        } else if (status != SB_OK) {
            status = SB_BAD_LAYOUT;
        }
    }
    return status;
}

sb_status sb_find_to_float(sb_type type, const char *tier, sb_to_float_fn *found) {
    any_fn function = NULL;
    SB_RETURN_IF_REFUSED(found ? find(type, SB_TYPE_F32, (sb_panel_layout){0}, tier, &function)
                               : SB_NULL_POINTER);
    *found = (sb_to_float_fn)function;
    return SB_OK;
}

sb_status sb_find_from_float(sb_type type, const char *tier, sb_from_float_fn *found) {
    any_fn function = NULL;
    SB_RETURN_IF_REFUSED(found ? find(SB_TYPE_F32, type, (sb_panel_layout){0}, tier, &function)
                               : SB_NULL_POINTER);
    *found = (sb_from_float_fn)function;
    return SB_OK;
}

sb_status sb_find_extractor(sb_type from, sb_type to, sb_panel_layout layout, const char *tier,
                            sb_extractor_fn *found) {
    if (layout.rows == 0)
        return SB_BAD_LAYOUT;
    if (from == SB_TYPE_F16)
        layout = (sb_panel_layout){.rows = layout.rows};
    any_fn function = NULL;
    SB_RETURN_IF_REFUSED(found ? find(from, to, layout, tier, &function) : SB_NULL_POINTER);
    *found = (sb_extractor_fn)function;
    return SB_OK;
}
