/* Function pointers for hot loops. Include <samebits.h>.
 *
 * A pointer is bound to one variant, checks no argument, and keeps the rest of the contract. `tier` is a
 * tier's name, or null for the best. A kernel that has no variant in the named tier gives its best one below
 * it. */
#ifndef SAMEBITS_LOOKUP_H
#define SAMEBITS_LOOKUP_H

#include "base.h"

/* The shapes of ggml's `to_float` and `from_float`. n is not negative, and for blocks a multiple of 32. */
typedef void (*sb_to_float_fn)(const void *src, float *dst, int64_t n);
typedef void (*sb_from_float_fn)(const float *src, void *dst, int64_t n);

/* `type` is any type but SB_TYPE_F32. A quantiser writes what the checked call writes and drops the status.
 */
SB_API sb_status sb_find_to_float(sb_type type, const char *tier, sb_to_float_fn *found);
SB_API sb_status sb_find_from_float(sb_type type, const char *tier, sb_from_float_fn *found);

#endif
