#include "kernels/isa/avx2.h"
#include "kernels/convert/convert.h"

SB_INLINE bool widen_skewed(const uint8_t *src, uint8_t *dst, size_t n, sb_conversion conversion);

#define SB_CONVERT_PREFETCHES_FROM(narrows) BEYOND_L2_ELEMENTS
#define SB_CONVERT_SPECIAL_ROW widen_skewed
#include "kernels/convert/loops.h"

/* Sixteen floats, split into their top and bottom halves, to bf16 in the same lane order. */
SB_INLINE __m256i round_to_bf16(__m256i top, __m256i bottom) {
    const __m256i one = _mm256_set1_epi16(1);
    /* Round up if bottom + (top & 1) > 0x8000. The average (bottom + 0x7FFE + (top & 1) + 1) / 2 has 17 bits
     * of headroom, and its top bit is that comparison. */
    const __m256i bias = _mm256_or_si256(_mm256_and_si256(top, one), _mm256_set1_epi16(0x7FFE));
    const __m256i carry = _mm256_srli_epi16(_mm256_avg_epu16(bottom, bias), 15);
    const __m256i ones = _mm256_set1_epi16(-1);
    const __m256i not_finite =
        _mm256_cmpeq_epi16(_mm256_or_si256(top, _mm256_set1_epi16((int16_t)0x807F)), ones);
    if (!SB_UNLIKELY(_mm256_movemask_epi8(not_finite)))
        return _mm256_add_epi16(top, carry);

    /* A NaN's magnitude is above infinity's even after its bottom half is folded into one sticky bit. */
    const __m256i magnitude = _mm256_and_si256(top, _mm256_set1_epi16(0x7FFF));
    const __m256i folded = _mm256_or_si256(magnitude, _mm256_min_epu16(bottom, one));
    const __m256i nan = _mm256_cmpgt_epi16(folded, _mm256_set1_epi16(0x7F80));
    const __m256i rounded = _mm256_add_epi16(top, _mm256_andnot_si256(nan, carry));
    return _mm256_or_si256(rounded, _mm256_and_si256(nan, _mm256_set1_epi16(0x0040)));
}

SB_INLINE __m256i narrow_to_bf16(__m256i first, __m256i second) {
    /* Each 128-bit lane becomes its four bottom halves, then its four top halves. */
    const __m256i split =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m256i a = _mm256_shuffle_epi8(first, split);
    const __m256i b = _mm256_shuffle_epi8(second, split);
    const __m256i halves = round_to_bf16(_mm256_unpackhi_epi64(a, b), _mm256_unpacklo_epi64(a, b));
    return _mm256_permute4x64_epi64(halves, _MM_SHUFFLE(3, 1, 2, 0));
}

/* Interleaving with zeros widens and shifts at once, within each 128-bit lane. */
SB_INLINE void widen_bf16(__m256i halves, uint8_t *dst, size_t bytes, sb_store store) {
    const __m256i zero = _mm256_setzero_si256();
    const __m256i spread = _mm256_permute4x64_epi64(halves, _MM_SHUFFLE(3, 1, 2, 0));
    sb_store256(dst, _mm256_unpacklo_epi16(zero, spread), sb_min_size(bytes, 32), store);
    if (bytes > 32)
        sb_store256(dst + 32, _mm256_unpackhi_epi16(zero, spread), bytes - 32, store);
}

SB_INLINE size_t lanes_of(sb_conversion conversion) {
    return conversion == SB_F32_TO_BF16 || conversion == SB_BF16_TO_F32 || conversion == SB_F16_TO_F16 ? 16
                                                                                                       : 8;
}

SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion) {
    const size_t in = count * sb_src_bytes(conversion);
    const size_t out = count * sb_dst_bytes(conversion);
    switch (conversion) {
    case SB_F16_TO_F32:
        sb_store256(dst, _mm256_castps_si256(_mm256_cvtph_ps(sb_load128(src, in))), out, store);
        break;
    case SB_F32_TO_F16:
        sb_store128(dst, _mm256_cvtps_ph(_mm256_castsi256_ps(sb_load256(src, in)), 0), out, store);
        break;
    case SB_BF16_TO_F32:
        widen_bf16(sb_load256(src, in), dst, out, store);
        break;
    case SB_F32_TO_BF16: {
        const __m256i first = sb_load256(src, sb_min_size(in, 32));
        sb_store256(dst, narrow_to_bf16(first, in > 32 ? sb_load256(src + 32, in - 32) : first), out, store);
        break;
    }
    case SB_F32_TO_F32:
    case SB_F16_TO_F16:
        /* A known part of a vector is quicker to copy in pieces than to assemble. */
        if (SB_KNOWN(out < 32))
            memcpy(dst, src, out);
        else
            sb_store256(dst, sb_load256(src, in), out, store);
        break;
    }
}

/* Only ever a whole step, of 16. */
SB_INLINE void wide_load_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)count;
    const row_job *row = job;
    const __m256i halves = sb_load256(row->src + 2 * i, 32);
    float *dst = (float *)row->dst + i;
    sb_store256(dst, _mm256_castps_si256(_mm256_cvtph_ps(_mm256_castsi256_si128(halves))), 32, store);
    sb_store256(dst + 8, _mm256_castps_si256(_mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1))), 32,
                store);
}

/* Aligning the stores to a buffer from malloc leaves some loads across two cache lines. Beyond L1 that costs
 * less with half as many loads. */
SB_INLINE bool widen_skewed(const uint8_t *src, uint8_t *dst, size_t n, sb_conversion conversion) {
    if (conversion != SB_F16_TO_F32 || n < BEYOND_L1_ELEMENTS ||
        (2 * (uintptr_t)src - (uintptr_t)dst) % 32 == 0)
        return false;
    const row_job row = {src, dst, conversion};
    sb_walk_apart(wide_load_step, &row, dst, sizeof(float), 16, n, SB_STORE_CACHED);
    return true;
}

SB_CONVERT_VARIANTS(avx2)
