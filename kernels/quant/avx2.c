#include "kernels/isa/avx2.h"

enum { SCALE_BLOCKS = 8, ENCODE_BLOCKS = 2, ALIGN_LANES = 8 };
#define SB_QUANT_STREAM_GROUP 8
#include "kernels/quant/loops.h"

SB_INLINE __m256i greater(__m256i a, __m256i b, comparison how) {
    return how == AS_UNSIGNED ? _mm256_max_epu32(a, b) : _mm256_max_epi32(a, b);
}

/* The maxima of neighbouring lanes, within each 128 bits: two from a, then two from b. */
SB_INLINE __m256i fold_lanes(__m256i a, __m256i b, comparison how) {
    const __m256 x = _mm256_castsi256_ps(a), y = _mm256_castsi256_ps(b);
    return greater(_mm256_castps_si256(_mm256_shuffle_ps(x, y, 0x88)),
                   _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0xDD)), how);
}

SB_INLINE __m256i fold_block(const float *src, comparison how) {
    const __m256i mask = _mm256_set1_epi32(how == AS_MAGNITUDE ? (int)SB_F32_MAGNITUDE : -1);
    return greater(greater(sb_load256(src, 32) & mask, sb_load256(src + 8, 32) & mask, how),
                   greater(sb_load256(src + 16, 32) & mask, sb_load256(src + 24, 32) & mask, how), how);
}

SB_INLINE __m256i fold_four_blocks(const float *src, size_t count, comparison how) {
    const __m256i first = fold_block(src, how);
    const __m256i low = fold_lanes(first, count > 1 ? fold_block(src + 32, how) : first, how);
    return fold_lanes(
        low, count > 2 ? fold_lanes(fold_block(src + 64, how), fold_block(src + 96, how), how) : low, how);
}

/* Lane b is the maximum of block b % count. */
SB_INLINE __m256i block_maxima(const float *src, size_t count, comparison how) {
    const __m256i low = fold_four_blocks(src, count, how);
    const __m256i high = count > 4 ? fold_four_blocks(src + 128, 4, how) : low;
    return greater(_mm256_blend_epi32(low, high, 0xF0), _mm256_permute2x128_si256(low, high, 0x21), how);
}

SB_INLINE __m256 signed_extremes(const float *src, size_t count) {
    const __m256i zero = _mm256_setzero_si256();
    const __m256i positive = _mm256_max_epi32(block_maxima(src, count, AS_SIGNED), zero);
    const __m256i negative = block_maxima(src, count, AS_UNSIGNED);
    const __m256i flipped = negative ^ _mm256_set1_epi32(INT32_MIN);
    const __m256 extremes =
        _mm256_castsi256_ps(_mm256_blendv_epi8(positive, negative, _mm256_cmpgt_epi32(flipped, positive)));
    const unsigned tied = (unsigned)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpeq_epi32(flipped, positive) & _mm256_cmpgt_epi32(positive, zero)));
    if (!SB_UNLIKELY(tied))
        return extremes;
    float lanes[SCALE_BLOCKS];
    _mm256_storeu_ps(lanes, extremes);
    break_ties(src, lanes, tied & ((1u << count) - 1));
    return _mm256_loadu_ps(lanes);
}

SB_INLINE bool find_scales(const float *src, size_t count, float *factors, uint16_t *scales, sb_type type) {
    const __m256 d =
        type == SB_TYPE_Q4_0
            ? _mm256_mul_ps(signed_extremes(src, count), _mm256_set1_ps(-0.125f))
            : _mm256_div_ps(_mm256_castsi256_ps(block_maxima(src, count, AS_MAGNITUDE)), _mm256_set1_ps(127));
    const __m256 size = type == SB_TYPE_Q4_0 ? _mm256_andnot_ps(_mm256_set1_ps(-0.0f), d) : d;
    const __m256 invertible = _mm256_cmp_ps(size, _mm256_set1_ps(SB_TOO_SMALL_TO_INVERT), _CMP_GT_OQ);
    _mm256_storeu_ps(factors, _mm256_and_ps(invertible, _mm256_div_ps(_mm256_set1_ps(1), d)));
    _mm_storeu_si128((__m128i *)scales, _mm256_cvtps_ph(d, 0));
    return _mm256_movemask_ps(_mm256_cmp_ps(size, _mm256_set1_ps(SB_F16_OVERFLOW), _CMP_NLT_UQ)) != 0;
}

/* Eight codes in 32-bit lanes; a q4_0 code may still be 16. */
SB_INLINE __m256i codes_of(const float *src, float factor, sb_type type) {
    const __m256 scaled = _mm256_mul_ps(_mm256_loadu_ps(src), _mm256_set1_ps(factor));
    if (type == SB_TYPE_Q4_0)
        return _mm256_cvttps_epi32(_mm256_add_ps(scaled, _mm256_set1_ps(8.5f)));
    return _mm256_cvtps_epi32(_mm256_or_ps(scaled, _mm256_castsi256_ps(_mm256_set1_epi32(SB_TIE_BREAKER))));
}

/* The codes of 16 values, in 16-bit lanes. */
SB_INLINE __m256i half_block(const float *src, float factor, sb_type type) {
    return _mm256_packs_epi32(codes_of(src, factor, type), codes_of(src + 8, factor, type));
}

/* Undoes the interleaving of two levels of packing. */
SB_INLINE __m256i in_order(__m256i narrowed) {
    return _mm256_permutevar8x32_epi32(narrowed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

SB_INLINE void encode(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type) {
    __m256i low[ENCODE_BLOCKS], high[ENCODE_BLOCKS];
    SB_UNROLL(2)
    for (size_t b = 0; b < ENCODE_BLOCKS; b++) {
        low[b] = half_block(src + b % count * SB_BLOCK_LENGTH, factors[b % count], type);
        high[b] = half_block(src + b % count * SB_BLOCK_LENGTH + 16, factors[b % count], type);
    }
    uint8_t *codes = dst + SB_SCALE_BYTES;
    if (type == SB_TYPE_Q4_0) {
        const __m256i limit = _mm256_set1_epi8(15);
        const __m256i bottom = _mm256_min_epu8(_mm256_packs_epi16(low[0], low[1]), limit);
        const __m256i top = _mm256_min_epu8(_mm256_packs_epi16(high[0], high[1]), limit);
        const __m256i bytes = in_order(bottom | _mm256_slli_epi16(top, 4));
        _mm_storeu_si128((__m128i *)codes, _mm256_castsi256_si128(bytes));
        if (count > 1)
            _mm_storeu_si128((__m128i *)(codes + SB_Q4_0_BLOCK_BYTES), _mm256_extracti128_si256(bytes, 1));
        return;
    }
    SB_UNROLL(2)
    for (size_t b = 0; b < count; b++)
        _mm256_storeu_si256((__m256i *)(codes + b * SB_Q8_0_BLOCK_BYTES),
                            in_order(_mm256_packs_epi16(low[b], high[b])));
}

SB_INLINE void load_line(const float *src, float *dst) {
    _mm256_store_ps(dst, *(const volatile __m256_u *)src);
    _mm256_store_ps(dst + 8, *(const volatile __m256_u *)(src + 8));
}

SB_INLINE void stream_line(const uint8_t *src, uint8_t *dst) {
    sb_store256(dst, sb_load256(src, 32), 32, SB_STORE_STREAMING);
    sb_store256(dst + 32, sb_load256(src + 32, 32), 32, SB_STORE_STREAMING);
}

SB_INLINE __m256 scale_of(const uint8_t *block) {
    return _mm256_cvtph_ps(_mm_set1_epi16((int16_t)sb_read_u16(block)));
}

SB_INLINE __m256i load_codes(const uint8_t *codes) {
    return _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)codes));
}

SB_INLINE void store_values(float *dst, __m256i codes, __m256 d, sb_store store) {
    sb_store256(dst, _mm256_castps_si256(_mm256_mul_ps(_mm256_cvtepi32_ps(codes), d)), 32, store);
}

SB_INLINE void decode(const uint8_t *block, float *dst, size_t shift, sb_store store) {
    const uint8_t *codes = block + SB_SCALE_BYTES + shift;
    __m256 d = scale_of(block);
    SB_UNROLL(3)
    for (size_t j = 0; j < 24; j += 8)
        store_values(dst + j, load_codes(codes + j), d, store);
    __m256i last = load_codes(codes + 24);
    if (shift > 0) { /* the top `shift` lanes lie beyond the next block's scale */
        const __m256i next =
            _mm256_cmpgt_epi32(_mm256_set1_epi32((int)shift), _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
        last = _mm256_blendv_epi8(last, load_codes(codes + 24 + SB_SCALE_BYTES), next);
        d = _mm256_blendv_ps(d, scale_of(block + SB_Q8_0_BLOCK_BYTES), _mm256_castsi256_ps(next));
    }
    store_values(dst + 24, last, d, store);
}

SB_QUANT_VARIANTS(avx2)
