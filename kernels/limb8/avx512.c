#include "kernels/limb/total/avx512.h"
#include "kernels/limb8/loops.h"

SB_INLINE size_t float_lanes(void) {
    return 16;
}

/* Splitting. A limb has 8 bits, so its bf16 is the top half of its f32 and the bottom half is zero. */

SB_INLINE __m512i limb_of(__m512i values, unsigned j) {
    const __m512i shifted = _mm512_srai_epi32(values, 8 * j);
    return j == 3 ? shifted : _mm512_and_si512(shifted, _mm512_set1_epi32(0xFF));
}

SB_INLINE __m512i to_float_bits(__m512i limbs) {
    return _mm512_castps_si512(_mm512_cvtepi32_ps(limbs));
}

/* A row is four 64-bit lanes, one for each component. The product's lane holds e3 e2 e1 e0 in row 3, and
 * slides by one bf16 a row. */
SB_INLINE void weight_rows(int32_t entry, size_t component, uint16_t *weights) {
    const __m128i limbs = _mm_and_si128(_mm_srav_epi32(_mm_set1_epi32(entry), _mm_setr_epi32(24, 16, 8, 0)),
                                        _mm_setr_epi32(-1, 0xFF, 0xFF, 0xFF));
    const __m128i halves = _mm_cvtepi32_epi16(_mm_srli_epi32(_mm_castps_si128(_mm_cvtepi32_ps(limbs)), 16));
    const __m512i middle = _mm512_maskz_broadcastq_epi64((__mmask8)(0x11 << component), halves);
    _mm512_storeu_si512(weights,
                        _mm512_srlv_epi64(middle, _mm512_setr_epi64(48, 48, 48, 48, 32, 32, 32, 32)));
    _mm512_storeu_si512(weights + 32,
                        _mm512_srlv_epi64(middle, _mm512_setr_epi64(16, 16, 16, 16, 0, 0, 0, 0)));
    _mm512_storeu_si512(weights + 64,
                        _mm512_sllv_epi64(middle, _mm512_setr_epi64(16, 16, 16, 16, 32, 32, 32, 32)));
    sb_store256(weights + 96, _mm256_slli_epi64(_mm512_castsi512_si256(middle), 48), 32, SB_STORE_CACHED);
}

SB_INLINE void expand_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const expand_job *component = job;
    const __m512i first = sb_load512(component->amplitudes + i, sb_min_size(count, 16) * 4);
    const __m512i second = count > 16 ? sb_load512(component->amplitudes + i + 16, (count - 16) * 4) : first;
    const __m512i top_halves =
        _mm512_set_epi16(63, 61, 59, 57, 55, 53, 51, 49, 47, 45, 43, 41, 39, 37, 35, 33, 31, 29, 27, 25, 23,
                         21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1);
    SB_UNROLL(4)
    for (unsigned j = 0; j < SB_LIMB8_LIMBS; j++)
        if (wanted >> j & 1)
            sb_store512(component->limbs + j * component->n + i,
                        _mm512_permutex2var_epi16(to_float_bits(limb_of(first, j)), top_halves,
                                                  to_float_bits(limb_of(second, j))),
                        count * 2, store);
}

/* The matrix product */

SB_INLINE unsigned nonzero_weights(const uint16_t *weights) {
    return _mm256_test_epi16_mask(sb_load256(weights, 32), _mm256_set1_epi16(0x7FFF));
}

SB_INLINE __m512 top_halves_of(__m512i pairs) {
    return _mm512_castsi512_ps(_mm512_and_si512(pairs, _mm512_set1_epi32(-0x10000)));
}

/* Two vectors of sums take the even and the odd ones of 32 columns, which widens without a shuffle. */
SB_INLINE void multiply_vectors(const product_row *row, size_t i, size_t vectors, size_t count,
                                sb_store store) {
    __m512 sums[GROUP_VECTORS];
    SB_UNROLL(8)
    for (size_t v = 0; v < GROUP_VECTORS; v++)
        sums[v] = _mm512_setzero_ps();
    for (unsigned terms = row->terms; terms; terms &= terms - 1) {
        const size_t k = (size_t)__builtin_ctz(terms);
        const uint16_t *src = limbs_of_term(row, k, i);
        const __m512 weight = top_halves_of(_mm512_set1_epi16((int16_t)row->weights[k]));
        SB_UNROLL(4)
        for (size_t v = 0; v < vectors; v += 2) {

            const __m512i limbs = vectors > 1 ? sb_load512(src + 16 * v, 64)
                                              : _mm512_zextsi256_si512(sb_load256(src, count * 2));
            sums[v] = _mm512_fmadd_ps(weight, _mm512_castsi512_ps(_mm512_slli_epi32(limbs, 16)), sums[v]);
            sums[v + 1] = _mm512_fmadd_ps(weight, top_halves_of(limbs), sums[v + 1]);
        }
    }
    __mmask16 numbers = 0xFFFF;
    SB_UNROLL(4)
    for (size_t v = 0; v < vectors; v += 2)
        numbers = _mm512_mask_cmp_ps_mask(numbers, sums[v], sums[v + 1], _CMP_ORD_Q);
    if (SB_UNLIKELY(numbers != 0xFFFF)) {
        SB_UNROLL(8)
        for (size_t v = 0; v < GROUP_VECTORS; v++)
            sums[v] = sb_canonical_ps(sums[v]);
    }
    SB_UNROLL(8)
    for (size_t v = 0; v < vectors; v++) {
        const __m512i index =
            _mm512_add_epi32(_mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
                             _mm512_set1_epi32(v % 2 ? 8 : 0));
        const __m512 columns = _mm512_permutex2var_ps(sums[v - v % 2], index, sums[v - v % 2 + 1]);
        sb_store512(row->coefficients + i + 16 * v, _mm512_castps_si512(columns), count * 4, store);
    }
}

/* Recombination */

/* The totals of the even columns, from the low half of each 64-bit lane. */
SB_INLINE sb_totals recombine(const __m512i *coefficients) {
    __m512i halves[2] = {0};
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++)
        halves[s / 4] = _mm512_add_epi64(
            halves[s / 4], _mm512_mul_epi32(coefficients[s], _mm512_set1_epi32(1 << 8 * (s % 4))));
    return sb_join_halves(halves[0], halves[1]);
}

/* What int32 cannot hold converts to INT32_MIN, and fails the round trip as a fraction does. */
SB_INLINE void recombine_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *product = job;
    __m512i even[SB_LIMB8_SUMS], odd[SB_LIMB8_SUMS];
    __mmask16 integers = 0xFFFF;
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++) {
        const __m512 value =
            _mm512_castsi512_ps(sb_load512(product->coefficients + s * product->n + i, count * 4));
        even[s] = _mm512_cvttps_epi32(value);
        odd[s] = _mm512_srli_epi64(even[s], 32);
        integers = _mm512_mask_cmp_ps_mask(integers, value, _mm512_cvtepi32_ps(even[s]), _CMP_EQ_OQ);
    }
    const sb_totals a = recombine(even), b = recombine(odd);
    product->faults->not_integer |= integers != 0xFFFF;
    product->faults->overflow |= (a.fits & b.fits) != 0xFF;
    SB_UNROLL(2)
    for (size_t first = 0; first < count; first += 8) {
        const __m512i index = _mm512_add_epi64(_mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11),
                                               _mm512_set1_epi64((int64_t)first / 2));
        const __m512i totals =
            _mm512_mask_mov_epi64(_mm512_set1_epi64(SB_LIMB_BAD_TOTAL), (__mmask8)(integers >> first),
                                  _mm512_permutex2var_epi64(a.value, index, b.value));
        sb_store512(product->products + i + first, totals, sb_min_size(count - first, 8) * 8, store);
    }
}

SB_LIMB8_VARIANTS(avx512)
