#include "kernels/limb/total/avx512.h"
#include "kernels/limb/staging.h"

/* Expansion */

/* Limbs 0 to 7, twice over. */
SB_INLINE __m512i split(int32_t value) {
    const __m512i shifts = _mm512_broadcast_i32x8(_mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    const __m512i masks = _mm512_broadcast_i32x8(_mm256_setr_epi32(15, 15, 15, 15, 15, 15, 15, -1));
    return _mm512_and_si512(_mm512_srav_epi32(_mm512_set1_epi32(value), shifts), masks);
}

/* The same in f16. */
SB_INLINE __m512i split_f16(int32_t value) {
    return _mm512_castsi256_si512(_mm512_cvtps_ph(_mm512_cvtepi32_ps(split(value)), 0));
}

/* Bit 8r + i is set if b has a limb s + r - i, for the four rows from s on. Row 7 has all eight, and each
 * row further from it has one fewer. */
SB_INLINE uint32_t limbs_present(int s) {
    uint32_t present = 0;
    SB_UNROLL(4)
    for (int r = 0; r < 4; r++)
        present |= (uint32_t)((UINT64_C(0xFF) << (s + r) >> 7) & 0xFF) << 8 * r;
    return present;
}

/* Rows s and s + 1 of y. A permute takes its index modulo 16, where the limbs repeat. */
SB_INLINE __m512i y_rows_i32(__m512i limbs, int s) {
    const __m512i r_minus_i = _mm512_setr_epi32(0, -1, -2, -3, -4, -5, -6, -7, 1, 0, -1, -2, -3, -4, -5, -6);
    return _mm512_maskz_permutexvar_epi32((__mmask16)limbs_present(s),
                                          _mm512_add_epi32(r_minus_i, _mm512_set1_epi32(s)), limbs);
}

/* Rows s to s + 3 of y. */
SB_INLINE __m512i y_rows_f16(__m512i limbs, int s) {
    const __m512i r_minus_i = _mm512_set_epi16(-4, -3, -2, -1, 0, 1, 2, 3, -5, -4, -3, -2, -1, 0, 1, 2, -6,
                                               -5, -4, -3, -2, -1, 0, 1, -7, -6, -5, -4, -3, -2, -1, 0);
    return _mm512_maskz_permutexvar_epi16(limbs_present(s),
                                          _mm512_add_epi16(r_minus_i, _mm512_set1_epi16((int16_t)s)), limbs);
}

/* Stores the first 16, 32, 48 or 64 bytes. Plain stores are quicker here than one masked store. */
SB_INLINE void store_first(uint8_t *dst, __m512i value, size_t bytes) {
    if (bytes == 64)
        _mm512_storeu_si512(dst, value);
    else if (bytes >= 32)
        sb_store256(dst, _mm512_castsi512_si256(value), 32, SB_STORE_CACHED);
    if (bytes == 16)
        sb_store128(dst, _mm512_castsi512_si128(value), 16, SB_STORE_CACHED);
    else if (bytes == 48)
        sb_store128(dst + 32, _mm512_extracti32x4_epi32(value, 2), 16, SB_STORE_CACHED);
}

/* A pair's rows of x or of y, when the first is `phase` rows into a cache line: one line at a time. */
SB_INLINE void store_lines(uint8_t *dst, __m512i limbs, bool is_y, int phase, limb_type type) {
    const size_t row_bytes = (size_t)SB_LIMB_TERMS * type;
    const int rows = (int)(64 / row_bytes);
    SB_UNROLL(8)
    for (int line = -phase; line < SB_LIMB_SUMS; line += rows) {
        const int s = line < 0 ? 0 : line, end = line + rows < SB_LIMB_SUMS ? line + rows : SB_LIMB_SUMS;
        const __m512i value = !is_y ? limbs : type == LIMB_F16 ? y_rows_f16(limbs, s) : y_rows_i32(limbs, s);
        store_first(dst + (size_t)s * row_bytes, value, (size_t)(end - s) * row_bytes);
    }
}

SB_INLINE void store_rows(uint8_t *dst, __m512i limbs, bool is_y, limb_type type) {
    const size_t phase = (uintptr_t)dst % SB_CACHE_LINE / ((size_t)SB_LIMB_TERMS * type);
    if (phase == 0)
        store_lines(dst, limbs, is_y, 0, type);
    else if (phase == 1)
        store_lines(dst, limbs, is_y, 1, type);
    else if (phase == 2)
        store_lines(dst, limbs, is_y, 2, type);
    else
        store_lines(dst, limbs, is_y, 3, type);
}

SB_INLINE void expand_pair(int32_t a, int32_t b, uint8_t *x, uint8_t *y, limb_type type) {
    store_rows(x, type == LIMB_F16 ? _mm512_shuffle_i32x4(split_f16(a), split_f16(a), 0) : split(a), false,
               type);
    store_rows(y, type == LIMB_F16 ? split_f16(b) : split(b), true, type);
}

/* The multiply-sum */

SB_INLINE __m512 add_as(__m512 a, __m512 b, limb_type type) {
    return type == LIMB_F16
               ? _mm512_add_ps(a, b)
               : _mm512_castsi512_ps(_mm512_add_epi32(_mm512_castps_si512(a), _mm512_castps_si512(b)));
}

SB_INLINE __m512 add_neighbours(__m512 a, __m512 b, limb_type type) {
    return add_as(_mm512_shuffle_ps(a, b, 0x88), _mm512_shuffle_ps(a, b, 0xDD), type);
}

/* p[k] holds the products of sums 2k and 2k + 1. After two rounds, lane k % 4 of quarter q is the sum of
 * quarter q of p[k], so sum j is in lanes 8 * (j % 2) + j / 2 % 4 and 4 further on. */
SB_INLINE __m512 add_terms(const __m512 *p, limb_type type) {
    const __m512 first =
        add_neighbours(add_neighbours(p[0], p[1], type), add_neighbours(p[2], p[3], type), type);
    const __m512 second =
        add_neighbours(add_neighbours(p[4], p[5], type), add_neighbours(p[6], p[7], type), type);
    const __m512i left = _mm512_setr_epi32(0, 8, 1, 9, 2, 10, 3, 11, 16, 24, 17, 25, 18, 26, 19, 27);
    const __m512i right = _mm512_add_epi32(left, _mm512_set1_epi32(4));
    return add_as(_mm512_permutex2var_ps(first, left, second), _mm512_permutex2var_ps(first, right, second),
                  type);
}

SB_INLINE __m512i mulsum_i32(const __m512i *x, const __m512i *y) {
    __m512 products[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++)
        products[k] = _mm512_castsi512_ps(_mm512_mullo_epi32(x[k], y[k]));
    return _mm512_castps_si512(add_terms(products, LIMB_I32));
}

SB_INLINE size_t sums_per_step(void) {
    return 16;
}

/* How many of sums 2k and 2k + 1 a step has. */
SB_INLINE size_t sums_in_vector(size_t k, size_t count) {
    return sb_min_size(count - sb_min_size(2 * k, count), 2);
}

SB_INLINE void mulsum_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = job;
    prefetch_step(sums->x + i * 16, count * 16);
    prefetch_step(sums->y + i * 16, count * 16);
    __m512 products[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++) {
        const size_t at = item_offset(i, 2 * k, count, 16), bytes = sums_in_vector(k, count) * 16;
        products[k] = _mm512_mul_ps(_mm512_cvtph_ps(sb_load256(sums->x + at, bytes)),
                                    _mm512_cvtph_ps(sb_load256(sums->y + at, bytes)));
    }
    sb_store256(sums->z + i * 2, _mm512_cvtps_ph(sb_canonical_ps(add_terms(products, LIMB_F16)), 0),
                count * 2, store);
}

SB_INLINE void mulsum_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = job;

    prefetch_step(sums->x + i * 32, count * 32);
    prefetch_step(sums->y + i * 32, count * 32);
    __m512i x[8], y[8];
    SB_UNROLL(8)
    for (size_t k = 0; k < 8; k++) {
        const size_t at = item_offset(i, 2 * k, count, 32), bytes = sums_in_vector(k, count) * 32;
        x[k] = sb_load512(sums->x + at, bytes);
        y[k] = sb_load512(sums->y + at, bytes);
    }
    sb_store512(sums->z + i * 4, mulsum_i32(x, y), count * 4, store);
}

/* Recombination */

/* One pair's 15 coefficients, and a lane of weight 0. Lanes 0 to 3 of the result add up to the low half of
 * its total, and lanes 4 to 7 to the high half. */
SB_INLINE __m512i weigh(__m512i z) {
    const __m512i even = _mm512_setr_epi64(1, 1 << 8, 1 << 16, 1 << 24, 1, 1 << 8, 1 << 16, 1 << 24);
    const __m512i odd = _mm512_setr_epi64(1 << 4, 1 << 12, 1 << 20, 1 << 28, 1 << 4, 1 << 12, 1 << 20, 0);
    return _mm512_add_epi64(_mm512_mul_epi32(z, even), _mm512_mul_epi32(_mm512_srli_epi64(z, 32), odd));
}

SB_INLINE __m512i weigh_two(__m512i first, __m512i second) {
    const __m512i a = weigh(first), b = weigh(second);
    return _mm512_add_epi64(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
}

/* By quarters: the low halves of pairs 0 and 1, their high halves, and the same for pairs 2 and 3. */
SB_INLINE __m512i weigh_four(const __m512i *z) {
    const __m512i a = weigh_two(z[0], z[1]), b = weigh_two(z[2], z[3]);
    return _mm512_add_epi64(_mm512_shuffle_i64x2(a, b, 0x88), _mm512_shuffle_i64x2(a, b, 0xDD));
}

SB_INLINE sb_totals recombine(const __m512i *z) {
    const __m512i a = weigh_four(z), b = weigh_four(z + 4);
    return sb_join_halves(_mm512_shuffle_i64x2(a, b, 0x88), _mm512_shuffle_i64x2(a, b, 0xDD));
}

SB_INLINE size_t pairs_per_step(void) {
    return 8;
}

/* A pair that has another after it is read with one element more. Masked loads alone would leave Zen's
 * prefetcher idle. */
SB_INLINE size_t coefficients_to_load(size_t p, size_t count) {
    return SB_LIMB_SUMS + (p + 1 < count);
}

/* An infinity or a NaN converts to INT32_MIN, which is no f16, so it fails the round trip as a fraction does.
 * No f16 widens to a subnormal, so this runs in the caller's floating-point mode. */
SB_INLINE void recombine_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = job;
    prefetch_step(pairs->z + i * 30, count * 30);
    __m512i z[8], changed[8], any = _mm512_setzero_si512();
    SB_UNROLL(8)
    for (size_t p = 0; p < 8; p++) {
        const __m512 value = sb_widen_ph(
            sb_load256(pairs->z + item_offset(i, p, count, 30), coefficients_to_load(p, count) * 2));
        z[p] = sb_truncate_ps(value);
        changed[p] = _mm512_castps_si512(_mm512_xor_ps(value, sb_to_nearest_ps(z[p])));
        any = _mm512_or_si512(any, changed[p]);
    }
    sb_totals totals = recombine(z);
    /* -0 changes only in its sign, and the last lane is not the pair's. */
    const __m512i magnitude = _mm512_maskz_set1_epi32(0x7FFF, SB_F32_MAGNITUDE);
    if (SB_UNLIKELY(_mm512_test_epi32_mask(any, magnitude))) {
        pairs->faults->not_integer = true;
        unsigned spoiled = 0;
        SB_UNROLL(8)
        for (size_t p = 0; p < 8; p++)
            spoiled |= (unsigned)(_mm512_test_epi32_mask(changed[p], magnitude) != 0) << p;
        totals.value = _mm512_mask_set1_epi64(totals.value, (__mmask8)spoiled, SB_LIMB_BAD_TOTAL);
    }
    pairs->faults->overflow |= totals.fits != 0xFF;
    sb_store512(pairs->products + i, totals.value, count * 8, store);
}

SB_INLINE void recombine_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = job;
    prefetch_step(pairs->z + i * 60, count * 60);
    __m512i z[8];
    SB_UNROLL(8)
    for (size_t p = 0; p < 8; p++)
        z[p] = sb_load512(pairs->z + item_offset(i, p, count, 60), coefficients_to_load(p, count) * 4);
    const sb_totals totals = recombine(z);
    pairs->faults->overflow |= totals.fits != 0xFF;
    sb_store512(pairs->products + i, totals.value, count * 8, store);
}

void sb_limb_expand_f16_avx512(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    expand_or_stream(pairs, x, y, n_pairs, store, LIMB_F16);
}

void sb_limb_expand_i32_avx512(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    expand_or_stream(pairs, x, y, n_pairs, store, LIMB_I32);
}

SB_LIMB_VARIANTS(avx512)
