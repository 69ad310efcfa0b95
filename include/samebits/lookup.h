/* Function pointers for hot loops. Include <samebits.h>.
 *
 * A pointer is bound to one variant, checks no argument, and keeps the rest of the contract. `tier` is a
 * tier's name, or null for the variant that the checked call takes. A kernel that has no variant in the named
 * tier gives its best one below it. */
#ifndef SAMEBITS_LOOKUP_H
#define SAMEBITS_LOOKUP_H

#include "panel.h"

/* The shapes of ggml's `to_float` and `from_float`. n is not negative, and for blocks a multiple of 32. */
typedef void (*sb_to_float_fn)(const void *src, float *dst, int64_t n);
typedef void (*sb_from_float_fn)(const float *src, void *dst, int64_t n);

/* `type` is any type but SB_TYPE_F32. A quantiser writes what the checked call writes and drops the status.
 */
SB_API sb_status sb_find_to_float(sb_type type, const char *tier, sb_to_float_fn *found);
SB_API sb_status sb_find_from_float(sb_type type, const char *tier, sb_from_float_fn *found);

/* The shape of tract's panel extractors: k columns of one panel become a k-major panel of f32 or f16. */
typedef void (*sb_extractor_fn)(const void *input, void *output, size_t k);

/* From SB_TYPE_Q4_0, to SB_TYPE_F32 or SB_TYPE_F16, in any of tract's six layouts: rows and zip are 32 and
 * 16, 64 and 16, or 4 and 0. k is then a multiple of 32. From SB_TYPE_F16 to SB_TYPE_F32, for 32 or 64 rows;
 * the layout's other members are ignored. */
SB_API sb_status sb_find_extractor(sb_type from, sb_type to, sb_panel_layout layout, const char *tier,
                                   sb_extractor_fn *found);

#endif
