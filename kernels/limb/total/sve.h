/* The last step of recombination: low + high * 2^32, for halves below 2^60. It fits int64 exactly when
 * high + (low >> 32) fits int32. */
#ifndef SB_KERNELS_LIMB_TOTAL_SVE_H
#define SB_KERNELS_LIMB_TOTAL_SVE_H

#include "kernels/isa/sve.h"

SB_INLINE svint64_t sb_wrapped_total(svint64_t low, svint64_t high) {
    return svadd_s64_x(svptrue_b8(), low, svlsl_n_s64_x(svptrue_b8(), high, 32));
}

SB_INLINE svbool_t sb_total_overflows(svint64_t low, svint64_t high) {
    const svbool_t all = svptrue_b8();
    return svcmpne_s64(all, svasr_n_s64_x(all, sb_wrapped_total(low, high), 32),
                       svadd_s64_x(all, high, svasr_n_s64_x(all, low, 32)));
}

SB_INLINE svint64_t sb_join_halves(svint64_t low, svint64_t high) {
    return svsel_s64(sb_total_overflows(low, high), svdup_n_s64(SB_LIMB_BAD_TOTAL),
                     sb_wrapped_total(low, high));
}

#endif
