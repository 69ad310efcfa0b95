#include "kernels/registry.h"

static int64_t fx(int32_t a, int32_t b) {
    return ((int64_t)a * b + SB_FX_HALF) >> SB_FX_SHIFT;
}

void sb_fx_scalar(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                  sb_store store) {
    (void)store;
    for (size_t i = 0; i < n; i++) {
        products[i] = (int64_t)a[i] * b[i];
        rounded[i] = fx(a[i], b[i]);
    }
}

void sb_gate_rows_scalar(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                         sb_store store) {
    (void)store;
    for (size_t i = 0; i < n; i++) {
        const int32_t a0r = amplitudes[i], a0i = amplitudes[n + i];
        const int32_t a1r = amplitudes[2 * n + i], a1i = amplitudes[3 * n + i];
        for (size_t r = 0; r < SB_GATE_ROWS; r += 2) {
            const int32_t *e = entries + 2 * r;
            rows[r * n + i] = fx(e[0], a0r) - fx(e[1], a0i) + fx(e[2], a1r) - fx(e[3], a1i);
            rows[(r + 1) * n + i] = fx(e[0], a0i) + fx(e[1], a0r) + fx(e[2], a1i) + fx(e[3], a1r);
        }
    }
}
