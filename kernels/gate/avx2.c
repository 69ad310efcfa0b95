#include "kernels/isa/avx2.h"
#include "kernels/gate/loops.h"

/* AVX2 has no signed 64-bit shift. |product| <= 2^62, so adding 2^62 makes it unsigned, and leaves the
 * rounded value too large by BIAS. */
#define BIAS ((int64_t)1 << (62 - SB_FX_SHIFT))

SB_INLINE __m256i round_with_bias(__m256i product) {
    return _mm256_srli_epi64(
        _mm256_add_epi64(product, _mm256_set1_epi64x((BIAS << SB_FX_SHIFT) + SB_FX_HALF)), SB_FX_SHIFT);
}

SB_INLINE __m256i round_product(__m256i product) {
    return _mm256_sub_epi64(round_with_bias(product), _mm256_set1_epi64x(BIAS));
}

/* An operand is the low half of a 64-bit lane. In an even row the four biases cancel. */
SB_INLINE __m256i gate_row(const __m256i *entries, const __m256i *components, size_t row) {
    __m256i sum = _mm256_set1_epi64x(row % 2 ? -SB_GATE_TERMS * BIAS : 0);
    SB_UNROLL(4)
    for (size_t t = 0; t < SB_GATE_TERMS; t++) {
        const __m256i term = round_with_bias(
            _mm256_mul_epi32(entries[sb_gate_entry(row, t)], components[sb_gate_component(row, t)]));
        sum = sb_gate_subtracts(row, t) ? _mm256_sub_epi64(sum, term) : _mm256_add_epi64(sum, term);
    }
    return sum;
}

SB_INLINE size_t step_lanes(void) {
    return 4;
}

SB_INLINE __m256i load_operands(const int32_t *src, size_t count) {
    return _mm256_cvtepi32_epi64(sb_load128(src, count * 4));
}

SB_INLINE void fx_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const fx_job *fx = job;
    const __m256i product =
        _mm256_mul_epi32(load_operands(fx->a + i, count), load_operands(fx->b + i, count));
    if (wanted & PRODUCTS_PLANE)
        sb_store256(fx->products + i, product, count * 8, store);
    if (wanted & ROUNDED_PLANE)
        sb_store256(fx->rounded + i, round_product(product), count * 8, store);
}

SB_INLINE void gate_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const gate_job *gate = job;
    __m256i entries[SB_GATE_ENTRIES], components[SB_GATE_COMPONENTS];
    SB_UNROLL(8)
    for (size_t e = 0; e < SB_GATE_ENTRIES; e++)
        entries[e] = _mm256_set1_epi32(gate->entries[e]);
    SB_UNROLL(4)
    for (size_t c = 0; c < SB_GATE_COMPONENTS; c++)
        components[c] = load_operands(gate->amplitudes + c * gate->n + i, count);
    SB_UNROLL(4)
    for (size_t row = 0; row < SB_GATE_ROWS; row++)
        if (wanted >> row & 1)
            sb_store256(gate->rows + row * gate->n + i, gate_row(entries, components, row), count * 8, store);
}

void sb_fx_avx2(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                sb_store store) {
    run_fx(a, b, products, rounded, n, store);
}

void sb_gate_rows_avx2(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n,
                       sb_store store) {
    run_gate(entries, amplitudes, rows, n, store);
}
