#ifndef SB_KERNELS_GATE_H
#define SB_KERNELS_GATE_H

#include "kernels/kernel.h"

enum { SB_FX_SHIFT = 30, SB_FX_HALF = 1 << 29, SB_GATE_TERMS = 4 };

/* A term of a row is fx(entry, component), added or subtracted. */
SB_INLINE size_t sb_gate_entry(size_t row, size_t term) {
    return row / 2 * SB_GATE_TERMS + term;
}

SB_INLINE size_t sb_gate_component(size_t row, size_t term) {
    return term ^ (row % 2);
}

SB_INLINE bool sb_gate_subtracts(size_t row, size_t term) {
    return row % 2 == 0 && term % 2 == 1;
}

typedef void sb_fx_kernel(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                          sb_store store);
typedef void sb_gate_kernel(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                            sb_store store);

#endif
