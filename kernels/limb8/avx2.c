#include "kernels/limb/total/avx2.h"
#include "kernels/limb8/loops.h"

SB_INLINE size_t float_lanes(void) {
    return 8;
}

/* Splitting. A limb has 8 bits, so its bf16 is the top half of its f32 and the bottom half is zero. */

SB_INLINE __m256i limb_of(__m256i values, int j) {
    const __m256i shifted = _mm256_srai_epi32(values, 8 * j);
    return j == 3 ? shifted : _mm256_and_si256(shifted, _mm256_set1_epi32(0xFF));
}

SB_INLINE __m256i to_float_bits(__m256i limbs) {
    return _mm256_castps_si256(_mm256_cvtepi32_ps(limbs));
}

/* A row is four 64-bit lanes, one for each component. The product's lane holds e3 e2 e1 e0 in row 3, and
 * slides by one bf16 a row. */
SB_INLINE void weight_rows(int32_t entry, size_t component, uint16_t *weights) {
    const __m256i limbs = _mm256_and_si256(
        _mm256_srav_epi32(_mm256_set1_epi32(entry), _mm256_setr_epi32(24, 16, 8, 0, 24, 16, 8, 0)),
        _mm256_setr_epi32(-1, 0xFF, 0xFF, 0xFF, -1, 0xFF, 0xFF, 0xFF));
    const __m256i halves = _mm256_srli_epi32(to_float_bits(limbs), 16);
    const __m256i lane =
        _mm256_cmpeq_epi64(_mm256_setr_epi64x(0, 1, 2, 3), _mm256_set1_epi64x((int64_t)component));
    const __m256i middle = _mm256_and_si256(_mm256_packus_epi32(halves, halves), lane);
    SB_UNROLL(7)
    for (int s = 0; s < SB_LIMB8_SUMS; s++, weights += SB_LIMB8_DEPTH)
        sb_store256(weights,
                    s < 3 ? _mm256_srli_epi64(middle, 16 * (3 - s)) : _mm256_slli_epi64(middle, 16 * (s - 3)),
                    32, SB_STORE_CACHED);
}

/* The even and the odd columns are converted apart, and then need no shuffle to go back together. */
SB_INLINE void expand_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const expand_job *component = job;
    const __m256 first =
        _mm256_castsi256_ps(sb_load256(component->amplitudes + i, sb_min_size(count, 8) * 4));
    const __m256 second =
        count > 8 ? _mm256_castsi256_ps(sb_load256(component->amplitudes + i + 8, (count - 8) * 4)) : first;
    const __m256i even =
        _mm256_permute4x64_epi64(_mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88)), 0xD8);
    const __m256i odd =
        _mm256_permute4x64_epi64(_mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xDD)), 0xD8);
    SB_UNROLL(4)
    for (int j = 0; j < SB_LIMB8_LIMBS; j++)
        if (wanted >> j & 1)
            sb_store256(component->limbs + (size_t)j * component->n + i,
                        _mm256_or_si256(_mm256_srli_epi32(to_float_bits(limb_of(even, j)), 16),
                                        to_float_bits(limb_of(odd, j))),
                        count * 2, store);
}

/* The matrix product */

SB_INLINE unsigned nonzero_weights(const uint16_t *weights) {
    const __m128i magnitude = _mm_set1_epi16(0x7FFF);
    const __m128i bytes = _mm_packs_epi16(_mm_and_si128(sb_load128(weights, 16), magnitude),
                                          _mm_and_si128(sb_load128(weights + 8, 16), magnitude));
    return (unsigned)_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_setzero_si128()));
}

/* The load fills both halves, so one shuffle puts each bf16 in the top half of a lane. */
SB_INLINE __m256 load_bf16(const uint16_t *src, size_t count) {
    const __m256i index = _mm256_setr_epi16(-1, 0x0100, -1, 0x0302, -1, 0x0504, -1, 0x0706, -1, 0x0908, -1,
                                            0x0B0A, -1, 0x0D0C, -1, 0x0F0E);
    return _mm256_castsi256_ps(
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(sb_load128(src, count * 2)), index));
}

SB_INLINE void multiply_vectors(const product_row *row, size_t i, size_t vectors, size_t count,
                                sb_store store) {
    __m256 sums[GROUP_VECTORS];
    SB_UNROLL(8)
    for (size_t v = 0; v < GROUP_VECTORS; v++)
        sums[v] = _mm256_setzero_ps();
    for (unsigned terms = row->terms; terms; terms &= terms - 1) {
        const size_t k = (size_t)__builtin_ctz(terms);
        const uint16_t *src = limbs_of_term(row, k, i);
        const __m256 weight =
            _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_set1_epi16((int16_t)row->weights[k]), 16));
        SB_UNROLL(8)
        for (size_t v = 0; v < vectors; v++)
            sums[v] = _mm256_fmadd_ps(weight, load_bf16(src + 8 * v, count), sums[v]);
    }
    /* One comparison looks for a NaN in two vectors, which costs far less than blending each. */
    __m256 nans = _mm256_setzero_ps();
    SB_UNROLL(4)
    for (size_t v = 0; v < vectors; v += 2)
        nans = _mm256_or_ps(nans, _mm256_cmp_ps(sums[v], sums[v + 1], _CMP_UNORD_Q));
    if (SB_UNLIKELY(_mm256_movemask_ps(nans))) {
        SB_UNROLL(8)
        for (size_t v = 0; v < vectors; v++)
            sums[v] = sb_canonical_ps(sums[v]);
    }
    SB_UNROLL(8)
    for (size_t v = 0; v < vectors; v++)
        sb_store256(row->coefficients + i + 8 * v, _mm256_castps_si256(sums[v]), count * 4, store);
}

/* Recombination */

/* The totals of the even columns, from the low half of each 64-bit lane. */
SB_INLINE sb_totals recombine(const __m256i *coefficients) {
    __m256i halves[2] = {0};
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++)
        halves[s / 4] = _mm256_add_epi64(
            halves[s / 4], _mm256_mul_epi32(coefficients[s], _mm256_set1_epi32(1 << 8 * (s % 4))));
    return sb_join_halves(halves[0], halves[1]);
}

/* What int32 cannot hold converts to INT32_MIN, and fails the round trip as a fraction does. */
SB_INLINE void recombine_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *product = job;
    __m256i even[SB_LIMB8_SUMS], odd[SB_LIMB8_SUMS];
    __m256 spoiled = _mm256_setzero_ps();
    SB_UNROLL(7)
    for (size_t s = 0; s < SB_LIMB8_SUMS; s++) {
        const __m256 value =
            _mm256_castsi256_ps(sb_load256(product->coefficients + s * product->n + i, count * 4));
        even[s] = _mm256_cvttps_epi32(value);
        odd[s] = _mm256_srli_epi64(even[s], 32);
        spoiled = _mm256_or_ps(spoiled, _mm256_cmp_ps(value, _mm256_cvtepi32_ps(even[s]), _CMP_NEQ_UQ));
    }
    sb_totals a = recombine(even), b = recombine(odd);
    if (SB_UNLIKELY(_mm256_movemask_ps(spoiled))) {
        product->faults->not_integer = true;
        const __m256i bad = _mm256_set1_epi64x(SB_LIMB_BAD_TOTAL);
        a.value = _mm256_blendv_epi8(a.value, bad, _mm256_castps_si256(_mm256_moveldup_ps(spoiled)));
        b.value = _mm256_blendv_epi8(b.value, bad, _mm256_castps_si256(_mm256_movehdup_ps(spoiled)));
    }
    product->faults->overflow |= _mm256_movemask_epi8(_mm256_and_si256(a.fits, b.fits)) != -1;
    /* Columns 0 1 4 5, and 2 3 6 7. */
    const __m256i lower = _mm256_unpacklo_epi64(a.value, b.value),
                  upper = _mm256_unpackhi_epi64(a.value, b.value);
    sb_store256(product->products + i, _mm256_permute2x128_si256(lower, upper, 0x20),
                sb_min_size(count, 4) * 8, store);
    if (count > 4)
        sb_store256(product->products + i + 4, _mm256_permute2x128_si256(lower, upper, 0x31), (count - 4) * 8,
                    store);
}

SB_LIMB8_VARIANTS(avx2)
