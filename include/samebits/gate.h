/* Q30 fixed point: fx(a, b) = (a * b + 2^29) >> 30, exact for all int32. Include <samebits.h>. */
#ifndef SAMEBITS_GATE_H
#define SAMEBITS_GATE_H

#include "base.h"

enum { SB_GATE_ENTRIES = 8, SB_GATE_COMPONENTS = 4, SB_GATE_ROWS = 4 };

/* products[i] = a[i] * b[i] and rounded[i] = fx(a[i], b[i]). */
SB_API void sb_fx(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n);

/* Applies one complex 2x2 matrix to n pairs of amplitudes. `entries` is e0 to e7, row-major with the real
 * part first. `amplitudes` is [4][n], the components a0r, a0i, a1r and a1i. `rows` is [4][n]:
 *
 *     r0 = fx(e0, a0r) - fx(e1, a0i) + fx(e2, a1r) - fx(e3, a1i)
 *     r1 = fx(e0, a0i) + fx(e1, a0r) + fx(e2, a1i) + fx(e3, a1r)
 *
 * and r2 and r3 likewise from e4 to e7. Nothing overflows. */
SB_API void sb_gate_rows(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n);

#endif
