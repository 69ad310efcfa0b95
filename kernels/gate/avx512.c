#include "kernels/isa/avx512.h"
#include "kernels/gate/loops.h"

/* An operand is the low half of a 64-bit lane. |product| <= 2^62, so adding the half cannot wrap. */
SB_INLINE __m512i round_product(__m512i product) {
    return _mm512_srai_epi64(_mm512_add_epi64(product, _mm512_set1_epi64(SB_FX_HALF)), SB_FX_SHIFT);
}

/* fx(first) + fx(second) - 1, in one shift. The first product is rounded where it lies: one logical operation
 * replaces its fraction by the half that rounds the second. Without the - 1, two products of 2^62 would wrap.
 */
SB_INLINE __m512i round_two(__m512i first, __m512i second) {
    enum { A_AND_B_OR_C = 0xEA };
    const __m512i half = _mm512_set1_epi64(SB_FX_HALF),
                  whole = _mm512_set1_epi64(-((int64_t)1 << SB_FX_SHIFT));
    const __m512i rounded =
        _mm512_ternarylogic_epi64(_mm512_sub_epi64(first, half), whole, half, A_AND_B_OR_C);
    return _mm512_srai_epi64(_mm512_add_epi64(rounded, second), SB_FX_SHIFT);
}

/* Terms 0 and 2 have one sign, and so have 1 and 3. */
SB_INLINE __m512i gate_row(const __m512i *entries, const __m512i *components, size_t row) {
    __m512i products[SB_GATE_TERMS];
    SB_UNROLL(4)
    for (size_t t = 0; t < SB_GATE_TERMS; t++)
        products[t] = _mm512_mul_epi32(entries[sb_gate_entry(row, t)], components[sb_gate_component(row, t)]);
    const __m512i even = round_two(products[0], products[2]), odd = round_two(products[1], products[3]);
    return sb_gate_subtracts(row, 1) ? _mm512_sub_epi64(even, odd)
                                     : _mm512_add_epi64(_mm512_add_epi64(even, odd), _mm512_set1_epi64(2));
}

SB_INLINE size_t step_lanes(void) {
    return 8;
}

SB_INLINE __m512i load_operands(const int32_t *src, size_t count) {
    return _mm512_cvtepi32_epi64(sb_load256(src, count * 4));
}

SB_INLINE void fx_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const fx_job *fx = job;
    const __m512i product =
        _mm512_mul_epi32(load_operands(fx->a + i, count), load_operands(fx->b + i, count));
    if (wanted & PRODUCTS_PLANE)
        sb_store512(fx->products + i, product, count * 8, store);
    if (wanted & ROUNDED_PLANE)
        sb_store512(fx->rounded + i, round_product(product), count * 8, store);
}

SB_INLINE void gate_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const gate_job *gate = job;
    __m512i entries[SB_GATE_ENTRIES], components[SB_GATE_COMPONENTS];
    SB_UNROLL(8)
    for (size_t e = 0; e < SB_GATE_ENTRIES; e++)
        entries[e] = _mm512_set1_epi32(gate->entries[e]);
    SB_UNROLL(4)
    for (size_t c = 0; c < SB_GATE_COMPONENTS; c++)
        components[c] = load_operands(gate->amplitudes + c * gate->n + i, count);
    SB_UNROLL(4)
    for (size_t row = 0; row < SB_GATE_ROWS; row++)
        if (wanted >> row & 1)
            sb_store512(gate->rows + row * gate->n + i, gate_row(entries, components, row), count * 8, store);
}

void sb_fx_avx512(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                  sb_store store) {
    run_fx(a, b, products, rounded, n, store);
}

void sb_gate_rows_avx512(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                         sb_store store) {
    run_gate(entries, amplitudes, rows, n, store);
}
