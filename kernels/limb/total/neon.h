/* The last step of recombination: low + high * 2^32, for halves below 2^60. It fits int64 exactly when
 * high + (low >> 32) fits int32. */
#ifndef SB_KERNELS_LIMB_TOTAL_NEON_H
#define SB_KERNELS_LIMB_TOTAL_NEON_H

#include "kernels/isa/neon.h"

typedef struct {
    int64x2_t value; /* SB_LIMB_BAD_TOTAL where it does not fit */
    uint64x2_t fits;
} sb_totals;

SB_INLINE sb_totals sb_join_halves(int64x2_t low, int64x2_t high) {
    const int64x2_t top = vsraq_n_s64(high, low, 32);
    const int64x2_t wrapped = vsliq_n_s64(low, top, 32);
    const uint64x2_t fits = vceqq_s64(vshrq_n_s64(wrapped, 32), top);
    return (sb_totals){vbslq_s64(fits, wrapped, vdupq_n_s64(SB_LIMB_BAD_TOTAL)), fits};
}

#endif
