#include "kernels/isa/neon.h"
#include "kernels/gate/loops.h"

/* The rounding shifts add 2^29 first, as fx does. Each step makes elements 0 and 1, then 2 and 3. */
SB_INLINE int64x2x2_t multiply(int32x4_t a, int32x4_t b) {
    return (int64x2x2_t){{vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)}};
}

/* By element: gcc would keep a second copy of each repeated entry for its low half, and spill. */
SB_INLINE int64x2x2_t multiply_by(int32_t a, int32x4_t b) {
    return (int64x2x2_t){{vmull_n_s32(vget_low_s32(b), a), vmull_high_n_s32(b, a)}};
}

SB_INLINE int64x2x2_t round_product(int64x2x2_t product) {
    return (int64x2x2_t){
        {vrshrq_n_s64(product.val[0], SB_FX_SHIFT), vrshrq_n_s64(product.val[1], SB_FX_SHIFT)}};
}

/* fx(entry, component) summed over terms t and t + 2 of a row, which have the same sign. */
SB_INLINE int64x2x2_t two_terms(const int32_t *entries, const int32x4_t *components, size_t row, size_t t) {
    const int64x2x2_t first =
        round_product(multiply_by(entries[sb_gate_entry(row, t)], components[sb_gate_component(row, t)]));
    const int64x2x2_t second =
        multiply_by(entries[sb_gate_entry(row, t + 2)], components[sb_gate_component(row, t + 2)]);
    return (int64x2x2_t){{vrsraq_n_s64(first.val[0], second.val[0], SB_FX_SHIFT),
                          vrsraq_n_s64(first.val[1], second.val[1], SB_FX_SHIFT)}};
}

SB_INLINE int64x2x2_t gate_row(const int32_t *entries, const int32x4_t *components, size_t row) {
    const int64x2x2_t even = two_terms(entries, components, row, 0);
    const int64x2x2_t odd = two_terms(entries, components, row, 1);
    if (sb_gate_subtracts(row, 1))
        return (int64x2x2_t){{vsubq_s64(even.val[0], odd.val[0]), vsubq_s64(even.val[1], odd.val[1])}};
    return (int64x2x2_t){{vaddq_s64(even.val[0], odd.val[0]), vaddq_s64(even.val[1], odd.val[1])}};
}

SB_INLINE size_t step_lanes(void) {
    return 4;
}

SB_INLINE int32x4_t load_operands(const int32_t *src, size_t count) {
    return vreinterpretq_s32_u8(sb_load128(src, count * 4));
}

SB_INLINE void store_results(int64_t *dst, int64x2x2_t results, size_t count) {
    sb_store256(dst, vreinterpretq_u8_s64(results.val[0]), vreinterpretq_u8_s64(results.val[1]), count * 8);
}

SB_INLINE void fx_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    (void)store;
    const fx_job *fx = job;
    const int64x2x2_t product = multiply(load_operands(fx->a + i, count), load_operands(fx->b + i, count));
    if (wanted & PRODUCTS_PLANE)
        store_results(fx->products + i, product, count);
    if (wanted & ROUNDED_PLANE)
        store_results(fx->rounded + i, round_product(product), count);
}

SB_INLINE void gate_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    (void)store;
    const gate_job *gate = job;
    int32x4_t components[SB_GATE_COMPONENTS];
    SB_UNROLL(4)
    for (size_t c = 0; c < SB_GATE_COMPONENTS; c++)
        components[c] = load_operands(gate->amplitudes + c * gate->n + i, count);
    SB_UNROLL(4)
    for (size_t row = 0; row < SB_GATE_ROWS; row++)
        if (wanted >> row & 1)
            store_results(gate->rows + row * gate->n + i, gate_row(gate->entries, components, row), count);
}

void sb_fx_neon(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                sb_store store) {
    (void)store;
    run_fx(a, b, products, rounded, n, SB_STORE_CACHED);
}

void sb_gate_rows_neon(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                       sb_store store) {
    (void)store;
    run_gate(entries, amplitudes, rows, n, SB_STORE_CACHED);
}
