#include "kernels/limb/total/avx2.h"
#include "kernels/limb/staging.h"

/* Expansion */

SB_INLINE __m256i split(int32_t value) {
    return _mm256_and_si256(
        _mm256_srav_epi32(_mm256_set1_epi32(value), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28)),
        _mm256_setr_epi32(15, 15, 15, 15, 15, 15, 15, -1));
}

/* The limbs in f16, twice over. */
SB_INLINE __m256i split_f16(int32_t value) {
    return _mm256_broadcastsi128_si256(_mm256_cvtps_ph(_mm256_cvtepi32_ps(split(value)), 0));
}

/* Row s of y. The permute takes s - i modulo 8, so rows s and s + 8 are the two parts of one rotation. */
SB_INLINE __m256i y_row_i32(__m256i limbs, int s) {
    const __m256i index =
        _mm256_sub_epi32(_mm256_set1_epi32(s % 8), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    const __m256i rotated = _mm256_permutevar8x32_epi32(limbs, index);
    const __m256i wrapped = _mm256_srai_epi32(index, 31);
    return s < 8 ? _mm256_andnot_si256(wrapped, rotated) : _mm256_and_si256(wrapped, rotated);
}

/* The bytes of f16 limb j for a shuffle, which writes zero where the index is negative. */
SB_INLINE int16_t limb_bytes(int j) {
    return (int16_t)(j >= 0 && j < 8 ? 0x0100 + 0x0202 * j : -1);
}

SB_INLINE __m128i row_bytes_f16(int s) {
    return _mm_setr_epi16(limb_bytes(s), limb_bytes(s - 1), limb_bytes(s - 2), limb_bytes(s - 3),
                          limb_bytes(s - 4), limb_bytes(s - 5), limb_bytes(s - 6), limb_bytes(s - 7));
}

/* Rows s and s + 1 of y. */
SB_INLINE __m256i y_rows_f16(__m256i limbs, int s) {
    return _mm256_shuffle_epi8(limbs, _mm256_setr_m128i(row_bytes_f16(s), row_bytes_f16(s + 1)));
}

SB_INLINE void expand_pair(int32_t a, int32_t b, uint8_t *x, uint8_t *y, limb_type type) {
    const size_t row_bytes = (size_t)SB_LIMB_TERMS * type;
    const size_t rows = 32 / row_bytes;
    const __m256i x_rows = type == LIMB_F16 ? split_f16(a) : split(a);
    const __m256i limbs = type == LIMB_F16 ? split_f16(b) : split(b);
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s += rows)
        sb_store256(x + s * row_bytes, x_rows, sb_min_size(rows, SB_LIMB_SUMS - s) * row_bytes,
                    SB_STORE_CACHED);
    SB_UNROLL(15)
    for (size_t s = 0; s < SB_LIMB_SUMS; s += rows)
        sb_store256(y + s * row_bytes,
                    type == LIMB_F16 ? y_rows_f16(limbs, (int)s) : y_row_i32(limbs, (int)s),
                    sb_min_size(rows, SB_LIMB_SUMS - s) * row_bytes, SB_STORE_CACHED);
}

/* The multiply-sum */

SB_INLINE __m256 add_as(__m256 a, __m256 b, limb_type type) {
    return type == LIMB_F16
               ? _mm256_add_ps(a, b)
               : _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
}

SB_INLINE __m256 add_neighbours(__m256 a, __m256 b, limb_type type) {
    return add_as(_mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xDD), type);
}

/* p[k] holds the products of sum k. After two rounds, lane k % 4 of each half is the sum of that half of
 * p[k]. */
SB_INLINE __m256 add_terms(const __m256 *p, limb_type type) {
    const __m256 first =
        add_neighbours(add_neighbours(p[0], p[1], type), add_neighbours(p[2], p[3], type), type);
    const __m256 second =
        add_neighbours(add_neighbours(p[4], p[5], type), add_neighbours(p[6], p[7], type), type);
    return add_as(_mm256_blend_ps(first, second, 0xF0), _mm256_permute2f128_ps(first, second, 0x21), type);
}

SB_INLINE __m256i mulsum_i32(const __m256i *x, const __m256i *y) {
    __m256 products[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++)
        products[k] = _mm256_castsi256_ps(_mm256_mullo_epi32(x[k], y[k]));
    return _mm256_castps_si256(add_terms(products, LIMB_I32));
}

SB_INLINE size_t sums_per_step(void) {
    return 8;
}

SB_INLINE __m256 load_f16(const uint8_t *src) {
    return _mm256_cvtph_ps(sb_load128(src, 16));
}

SB_INLINE void mulsum_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = job;
    prefetch_step(sums->x + i * 16, count * 16);
    prefetch_step(sums->y + i * 16, count * 16);
    __m256 products[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++) {
        const size_t at = item_offset(i, k, count, 16);
        products[k] = _mm256_mul_ps(load_f16(sums->x + at), load_f16(sums->y + at));
    }
    sb_store128(sums->z + i * 2, _mm256_cvtps_ph(sb_canonical_ps(add_terms(products, LIMB_F16)), 0),
                count * 2, store);
}

SB_INLINE void mulsum_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = job;
    __m256i x[8], y[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++) {
        x[k] = sb_load256(sums->x + item_offset(i, k, count, 32), 32);
        y[k] = sb_load256(sums->y + item_offset(i, k, count, 32), 32);
    }
    sb_store256(sums->z + i * 4, mulsum_i32(x, y), count * 4, store);
}

/* Recombination. A pair is read as coefficients 0 to 7 and 7 to 14; the second 7 has weight 0. */

SB_INLINE __m256i weigh(__m256i z, __m256i even, __m256i odd) {
    return _mm256_add_epi64(_mm256_mul_epi32(z, even), _mm256_mul_epi32(_mm256_srli_epi64(z, 32), odd));
}

/* Lanes 0 and 2 add up to the low half of the pair's total, and lanes 1 and 3 to the high half. */
SB_INLINE __m256i weigh_pair(__m256i first, __m256i second) {
    const __m256i bytes = _mm256_setr_epi64x(1, 1 << 8, 1 << 16, 1 << 24);
    const __m256i low = weigh(first, bytes, _mm256_slli_epi64(bytes, 4));
    const __m256i high = weigh(second, _mm256_srli_epi64(bytes, 4), bytes);
    return _mm256_add_epi64(_mm256_unpacklo_epi64(low, high), _mm256_unpackhi_epi64(low, high));
}

SB_INLINE __m256i add_across(__m256i a, __m256i b) {
    return _mm256_add_epi64(_mm256_blend_epi32(a, b, 0xF0), _mm256_permute2x128_si256(a, b, 0x21));
}

/* Four results of weigh_pair. */
SB_INLINE sb_totals recombine(const __m256i *weighed) {
    const __m256i even = add_across(weighed[0], weighed[2]), odd = add_across(weighed[1], weighed[3]);
    return sb_join_halves(_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd));
}

SB_INLINE size_t pairs_per_step(void) {
    return 4;
}

SB_INLINE void store_totals(const recombine_job *pairs, sb_totals totals, size_t i, size_t count,
                            sb_store store) {
    pairs->faults->overflow |= _mm256_movemask_pd(_mm256_castsi256_pd(totals.fits)) != 15;
    sb_store256(pairs->products + i, totals.value, count * 8, store);
}

/* An infinity or a NaN converts to INT32_MIN, which is no f16, so it fails the round trip as a fraction does.
 */
SB_INLINE __m256 is_not_integer(__m256 value) {
    return _mm256_cmp_ps(value, _mm256_cvtepi32_ps(_mm256_cvttps_epi32(value)), _CMP_NEQ_UQ);
}

SB_INLINE void recombine_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = job;
    prefetch_step(pairs->z + i * 30, count * 30);
    __m256i weighed[4];
    SB_UNROLL(4)
    for (size_t p = 0; p < 4; p++) {
        const uint8_t *z = pairs->z + item_offset(i, p, count, 30);
        const __m256 first = load_f16(z), second = load_f16(z + 14);
        weighed[p] = weigh_pair(_mm256_cvttps_epi32(first), _mm256_cvttps_epi32(second));
        if (SB_UNLIKELY(_mm256_movemask_ps(_mm256_or_ps(is_not_integer(first), is_not_integer(second))))) {
            pairs->faults->not_integer = true;
            weighed[p] = _mm256_setr_epi64x(0, SB_LIMB_BAD_TOTAL >> 32, 0, 0);
        }
    }
    store_totals(pairs, recombine(weighed), i, count, store);
}

SB_INLINE void recombine_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = job;
    prefetch_step(pairs->z + i * 60, count * 60);
    __m256i weighed[4];
    SB_UNROLL(4)
    for (size_t p = 0; p < 4; p++) {
        const uint8_t *z = pairs->z + item_offset(i, p, count, 60);
        weighed[p] = weigh_pair(sb_load256(z, 32), sb_load256(z + 28, 32));
    }
    store_totals(pairs, recombine(weighed), i, count, store);
}

void sb_limb_expand_f16_avx2(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    expand_or_stream(pairs, x, y, n_pairs, store, LIMB_F16);
}

void sb_limb_expand_i32_avx2(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    expand_or_stream(pairs, x, y, n_pairs, store, LIMB_I32);
}

SB_LIMB_VARIANTS(avx2)
