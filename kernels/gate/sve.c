#include "kernels/isa/sve.h"
#include "kernels/gate/loops.h"

/* Operands are sign-extended to 64-bit lanes. |product| <= 2^62, so adding the half cannot wrap. */
SB_INLINE svint64_t round_product(svint64_t product) {
    return svasr_n_s64_x(svptrue_b8(), svadd_n_s64_x(svptrue_b8(), product, SB_FX_HALF), SB_FX_SHIFT);
}

SB_INLINE svint64_t gate_term(const int32_t *entries, size_t row, size_t t, svint64_t component) {
    return round_product(svmul_n_s64_x(svptrue_b8(), component, entries[sb_gate_entry(row, t)]));
}

SB_INLINE svint64_t gate_row(const int32_t *entries, svint64_t a0r, svint64_t a0i, svint64_t a1r,
                             svint64_t a1i, size_t row) {
    const svbool_t all = svptrue_b8();
    const bool real = row % 2 == 0;
    const svint64_t even = svadd_s64_x(all, gate_term(entries, row, 0, real ? a0r : a0i),
                                       gate_term(entries, row, 2, real ? a1r : a1i));
    const svint64_t odd = svadd_s64_x(all, gate_term(entries, row, 1, real ? a0i : a0r),
                                      gate_term(entries, row, 3, real ? a1i : a1r));
    return real ? svsub_s64_x(all, even, odd) : svadd_s64_x(all, even, odd);
}

SB_INLINE size_t step_lanes(void) {
    return svcntd();
}

SB_INLINE void fx_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const fx_job *fx = job;
    const svbool_t active = sb_first_b64(count);
    const svint64_t product =
        svmul_s64_x(svptrue_b8(), svld1sw_s64(active, fx->a + i), svld1sw_s64(active, fx->b + i));
    if (wanted & PRODUCTS_PLANE)
        sb_store_s64(active, fx->products + i, product, store);
    if (wanted & ROUNDED_PLANE)
        sb_store_s64(active, fx->rounded + i, round_product(product), store);
}

SB_INLINE void gate_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const gate_job *gate = job;
    const svbool_t active = sb_first_b64(count);
    const svint64_t a0r = svld1sw_s64(active, gate->amplitudes + i);
    const svint64_t a0i = svld1sw_s64(active, gate->amplitudes + gate->n + i);
    const svint64_t a1r = svld1sw_s64(active, gate->amplitudes + 2 * gate->n + i);
    const svint64_t a1i = svld1sw_s64(active, gate->amplitudes + 3 * gate->n + i);
    SB_UNROLL(4)
    for (size_t row = 0; row < SB_GATE_ROWS; row++)
        if (wanted >> row & 1)
            sb_store_s64(active, gate->rows + row * gate->n + i,
                         gate_row(gate->entries, a0r, a0i, a1r, a1i, row), store);
}

void sb_fx_sve(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
               sb_store store) {
    run_fx(a, b, products, rounded, n, store);
}

void sb_gate_rows_sve(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                      sb_store store) {
    run_gate(entries, amplitudes, rows, n, store);
}
