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

/* For work that comes in runs of 16: calls function(..., lanes) with the constant 16, 8 or 4, the most that
 * fit in `available` lanes. Its loops then unroll, and need no WHILELO. */
#define SB_WITH_LANES(available, function, ...)                                                              \
    ((available) >= 16  ? function(__VA_ARGS__, 16)                                                          \
     : (available) >= 8 ? function(__VA_ARGS__, 8)                                                           \
                        : function(__VA_ARGS__, 4))

SB_INLINE svbool_t sb_fixed_b32(size_t lanes) {
    return lanes == 16  ? svptrue_pat_b32(SV_VL16)
           : lanes == 8 ? svptrue_pat_b32(SV_VL8)
                        : svptrue_pat_b32(SV_VL4);
}

SB_INLINE svbool_t sb_fixed_b16(size_t lanes) {
    return lanes == 16  ? svptrue_pat_b16(SV_VL16)
           : lanes == 8 ? svptrue_pat_b16(SV_VL8)
                        : svptrue_pat_b16(SV_VL4);
}

/* Hides a constant's value. An instruction with an immediate overwrites its operand, which costs a copy if
 * that is still needed; with a register it does not. */
SB_INLINE svuint32_t sb_in_register(uint32_t constant) {
    svuint32_t value = svdup_n_u32(constant);
    __asm__("" : "+w"(value));
    return value;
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
