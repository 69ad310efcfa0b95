/* What the SVE variants share. None assumes a vector length, or that it is a power of two. */
#ifndef SB_KERNELS_ISA_SVE_H
#define SB_KERNELS_ISA_SVE_H

#include "kernels/floats.h"

#include <arm_sve.h>

/* The first `count` lanes. The test folds away in a whole-vector step and saves a WHILELO there. */
SB_INLINE svbool_t sb_first_b32(size_t count) {
    return count == svcntw() ? svptrue_b8() : svwhilelt_b32_u64(0, count);
}

SB_INLINE svbool_t sb_first_b16(size_t count) {
    return count == svcnth() ? svptrue_b8() : svwhilelt_b16_u64(0, count);
}

SB_INLINE svbool_t sb_first_b64(size_t count) {
    return count == svcntd() ? svptrue_b8() : svwhilelt_b64_u64(0, count);
}

SB_INLINE void sb_store_s64(svbool_t active, int64_t *dst, svint64_t value, sb_store store) {
    if (store == SB_STORE_STREAMING)
        svstnt1_s64(active, dst, value);
    else
        svst1_s64(active, dst, value);
}

SB_INLINE void sb_store_u32(svbool_t active, void *dst, svuint32_t value, sb_store store) {
    if (store == SB_STORE_STREAMING)
        svstnt1_u32(active, dst, value);
    else
        svst1_u32(active, dst, value);
}

SB_INLINE void sb_store_u16(svbool_t active, void *dst, svuint16_t value, sb_store store) {
    if (store == SB_STORE_STREAMING)
        svstnt1_u16(active, dst, value);
    else
        svst1_u16(active, dst, value);
}

SB_INLINE svfloat32_t sb_canonical_f32(svfloat32_t value) {
    return svsel_f32(svcmpuo_f32(svptrue_b8(), value, value), svreinterpret_f32_u32(svdup_n_u32(SB_F32_NAN)),
                     value);
}

#endif
