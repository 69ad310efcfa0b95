#include "kernels/isa/portable.h"

#include "kernels/gate/loops.h"

/* SSE4 has no signed 64-bit shift. |product| <= 2^62, so adding 2^62 makes it unsigned, and leaves the
 * rounded value too large by BIAS. */
static constexpr uint64_t BIAS = (uint64_t)1 << (62 - SB_FX_SHIFT);

SB_INLINE u64x2 round_with_bias(i64x2 product) {
    return hn::ShiftRight<SB_FX_SHIFT>(BitCast(u64, product) + Set(u64, (BIAS << SB_FX_SHIFT) + SB_FX_HALF));
}

SB_INLINE size_t step_lanes() {
    return 4;
}

SB_INLINE sb_pair<i32x4> load_operands(const int32_t *src, size_t count) {
    return sb_spread(sb_load128(i32, src, count * 4));
}

SB_INLINE void fx_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const fx_job *fx = static_cast<const fx_job *>(job);
    const sb_pair<i32x4> a = load_operands(fx->a + i, count);
    const sb_pair<i32x4> b = load_operands(fx->b + i, count);
    const sb_pair<i64x2> products = {sb_mul_even(a.first, b.first), sb_mul_even(a.second, b.second)};
    const sb_pair<u64x2> rounded = {round_with_bias(products.first) - Set(u64, BIAS),
                                    round_with_bias(products.second) - Set(u64, BIAS)};
    if (wanted & PRODUCTS_PLANE)
        sb_store256(fx->products + i, products, count * 8, store);
    if (wanted & ROUNDED_PLANE)
        sb_store256(fx->rounded + i, rounded, count * 8, store);
}

/* In an even row the four biases cancel. */
SB_INLINE u64x2 gate_row(const int32_t *entries, const i32x4 *components, size_t row) {
    u64x2 sum = Set(u64, row % 2 ? -(SB_GATE_TERMS * BIAS) : 0);
    SB_UNROLL(4)
    for (size_t t = 0; t < SB_GATE_TERMS; t++) {
        const u64x2 term = round_with_bias(
            sb_mul_even(Set(i32, entries[sb_gate_entry(row, t)]), components[sb_gate_component(row, t)]));
        sum = sb_gate_subtracts(row, t) ? sum - term : sum + term;
    }
    return sum;
}

SB_INLINE void gate_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const gate_job *gate = static_cast<const gate_job *>(job);
    i32x4 first[SB_GATE_COMPONENTS], second[SB_GATE_COMPONENTS];
    SB_UNROLL(4)
    for (size_t c = 0; c < SB_GATE_COMPONENTS; c++) {
        const sb_pair<i32x4> component = load_operands(gate->amplitudes + c * gate->n + i, count);
        first[c] = component.first;
        second[c] = component.second;
    }
    SB_UNROLL(4)
    for (size_t row = 0; row < SB_GATE_ROWS; row++)
        if (wanted >> row & 1)
            sb_store256<u64x2>(gate->rows + row * gate->n + i,
                               {gate_row(gate->entries, first, row), gate_row(gate->entries, second, row)},
                               count * 8, store);
}

void sb_fx_portable(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                    sb_store store) {
    run_fx(a, b, products, rounded, n, store);
}

void sb_gate_rows_portable(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                           sb_store store) {
    run_gate(entries, amplitudes, rows, n, store);
}
