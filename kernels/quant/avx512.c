#include "kernels/isa/avx512.h"

enum { SCALE_BLOCKS = 16, ENCODE_BLOCKS = 4, ALIGN_LANES = 16 };
#define SB_QUANT_STREAM_GROUP 4
#include "kernels/quant/loops.h"

SB_INLINE __m512i greater(__m512i a, __m512i b, comparison how) {
    return how == AS_UNSIGNED ? _mm512_max_epu32(a, b) : _mm512_max_epi32(a, b);
}

/* The maxima of neighbouring lanes, within each 128 bits: two from a, then two from b. */
SB_INLINE __m512i fold_lanes(__m512i a, __m512i b, comparison how) {
    const __m512 x = _mm512_castsi512_ps(a), y = _mm512_castsi512_ps(b);
    return greater(_mm512_castps_si512(_mm512_shuffle_ps(x, y, 0x88)),
                   _mm512_castps_si512(_mm512_shuffle_ps(x, y, 0xDD)), how);
}

/* The maxima of neighbouring 128-bit quarters: two from a, then two from b. */
SB_INLINE __m512i fold_quarters(__m512i a, __m512i b, comparison how) {
    return greater(_mm512_shuffle_i32x4(a, b, 0x88), _mm512_shuffle_i32x4(a, b, 0xDD), how);
}

SB_INLINE __m512i fold_block(const float *src, comparison how) {
    const __m512i mask = _mm512_set1_epi32(how == AS_MAGNITUDE ? (int)SB_F32_MAGNITUDE : -1);
    return greater(_mm512_loadu_si512(src) & mask, _mm512_loadu_si512(src + 16) & mask, how);
}

SB_INLINE __m512i fold_four_blocks(const float *src, size_t count, comparison how) {
    const __m512i first = fold_block(src, how);
    const __m512i low = fold_lanes(first, count > 1 ? fold_block(src + 32, how) : first, how);
    return fold_lanes(
        low, count > 2 ? fold_lanes(fold_block(src + 64, how), fold_block(src + 96, how), how) : low, how);
}

/* Lane b is the maximum of block b % count. */
SB_INLINE __m512i block_maxima(const float *src, size_t count, comparison how) {
    const __m512i first = fold_four_blocks(src, count, how);
    const __m512i low = fold_quarters(first, count > 4 ? fold_four_blocks(src + 128, 4, how) : first, how);
    const __m512i high = count > 8 ? fold_quarters(fold_four_blocks(src + 256, 4, how),
                                                   fold_four_blocks(src + 384, 4, how), how)
                                   : low;
    return fold_quarters(low, high, how);
}

SB_INLINE __m512 signed_extremes(const float *src, size_t count) {
    const __m512i positive = _mm512_max_epi32(block_maxima(src, count, AS_SIGNED), _mm512_setzero_si512());
    const __m512i negative = block_maxima(src, count, AS_UNSIGNED);
    const __m512i flipped = negative ^ _mm512_set1_epi32(INT32_MIN);
    const __m512 extremes = _mm512_castsi512_ps(
        _mm512_mask_mov_epi32(positive, _mm512_cmpgt_epi32_mask(flipped, positive), negative));
    const unsigned tied =
        _mm512_mask_cmpeq_epi32_mask(_mm512_test_epi32_mask(positive, positive), flipped, positive);
    if (!SB_UNLIKELY(tied))
        return extremes;
    float lanes[SCALE_BLOCKS];
    _mm512_storeu_ps(lanes, extremes);
    break_ties(src, lanes, tied & (unsigned)sb_first_bits(count));
    return _mm512_loadu_ps(lanes);
}

SB_INLINE bool find_scales(const float *src, size_t count, float *factors, uint16_t *scales, sb_type type) {
    const __m512 d =
        type == SB_TYPE_Q4_0
            ? _mm512_mul_ps(signed_extremes(src, count), _mm512_set1_ps(-0.125f))
            : _mm512_div_ps(_mm512_castsi512_ps(block_maxima(src, count, AS_MAGNITUDE)), _mm512_set1_ps(127));
    const __m512 size = type == SB_TYPE_Q4_0 ? _mm512_abs_ps(d) : d;
    const __mmask16 invertible = _mm512_cmp_ps_mask(size, _mm512_set1_ps(SB_TOO_SMALL_TO_INVERT), _CMP_GT_OQ);
    _mm512_storeu_ps(factors, _mm512_maskz_div_ps(invertible, _mm512_set1_ps(1), d));
    _mm256_storeu_si256((__m256i *)scales, _mm512_cvtps_ph(d, 0));
    return _mm512_cmp_ps_mask(size, _mm512_set1_ps(SB_F16_OVERFLOW), _CMP_NLT_UQ) != 0;
}

/* Sixteen codes in 32-bit lanes; a q4_0 code may still be 16. */
SB_INLINE __m512i codes_of(const float *src, float factor, sb_type type) {
    const __m512 scaled = _mm512_mul_ps(_mm512_loadu_ps(src), _mm512_set1_ps(factor));
    if (type == SB_TYPE_Q4_0)
        return _mm512_cvttps_epi32(_mm512_add_ps(scaled, _mm512_set1_ps(8.5f)));
    return _mm512_cvtps_epi32(_mm512_or_ps(scaled, _mm512_castsi512_ps(_mm512_set1_epi32(SB_TIE_BREAKER))));
}

/* Leaves the 16 codes of each vector in the groups of four that `in_order` gathers. */
SB_INLINE __m512i narrow(__m512i a, __m512i b, __m512i c, __m512i d) {
    return _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
}

SB_INLINE __m512i in_order(__m512i narrowed) {
    return _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
                                    narrowed);
}

SB_INLINE void encode(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type) {
    __m512i low[ENCODE_BLOCKS], high[ENCODE_BLOCKS];
    SB_UNROLL(4)
    for (size_t b = 0; b < ENCODE_BLOCKS; b++) {
        low[b] = codes_of(src + b % count * SB_BLOCK_LENGTH, factors[b % count], type);
        high[b] = codes_of(src + b % count * SB_BLOCK_LENGTH + 16, factors[b % count], type);
    }
    uint8_t *codes = dst + SB_SCALE_BYTES;
    if (type == SB_TYPE_Q4_0) {
        const __m512i limit = _mm512_set1_epi8(15);
        const __m512i bottom = _mm512_min_epu8(narrow(low[0], low[1], low[2], low[3]), limit);
        const __m512i top = _mm512_min_epu8(narrow(high[0], high[1], high[2], high[3]), limit);
        const __m512i bytes = in_order(bottom | _mm512_slli_epi16(top, 4));
        const __m128i quarters[] = {_mm512_castsi512_si128(bytes), _mm512_extracti32x4_epi32(bytes, 1),
                                    _mm512_extracti32x4_epi32(bytes, 2), _mm512_extracti32x4_epi32(bytes, 3)};
        SB_UNROLL(4)
        for (size_t b = 0; b < count; b++)
            _mm_storeu_si128((__m128i *)(codes + b * SB_Q4_0_BLOCK_BYTES), quarters[b]);
        return;
    }
    SB_UNROLL(2)
    for (size_t b = 0; b < count; b += 2, codes += 2 * SB_Q8_0_BLOCK_BYTES) {
        const __m512i bytes = in_order(narrow(low[b], high[b], low[b + 1], high[b + 1]));
        _mm256_storeu_si256((__m256i *)codes, _mm512_castsi512_si256(bytes));
        if (count > 1)
            _mm256_storeu_si256((__m256i *)(codes + SB_Q8_0_BLOCK_BYTES),
                                _mm512_extracti64x4_epi64(bytes, 1));
    }
}

SB_INLINE void load_line(const float *src, float *dst) {
    _mm512_store_ps(dst, *(const volatile __m512_u *)src);
}

SB_INLINE void stream_line(const uint8_t *src, uint8_t *dst) {
    sb_store512(dst, sb_load512(src, 64), 64, SB_STORE_STREAMING);
}

/* Decoding is exact, meets no subnormal f32 and cannot trap, so the floating-point mode does not matter. */
SB_INLINE __m512 scale_of(const uint8_t *block) {
    return sb_widen_ph(_mm256_set1_epi16((int16_t)sb_read_u16(block)));
}

SB_INLINE void store_values(float *dst, __m128i codes, __m512 d, sb_store store) {
    const __m512 values = sb_multiply_normal_ps(_mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(codes)), d);
    sb_store512(dst, _mm512_castps_si512(values), 64, store);
}

SB_INLINE void decode(const uint8_t *block, float *dst, size_t shift, sb_store store) {
    const uint8_t *codes = block + SB_SCALE_BYTES + shift;
    __m512 d = scale_of(block);
    store_values(dst, sb_load128(codes, 16), d, store);
    __m128i last = sb_load128(codes + 16, 16);
    if (shift > 0) { /* the top `shift` lanes lie beyond the next block's scale */
        const __mmask16 next = (__mmask16)(0xFFFF0000u >> shift);
        last = _mm_mask_mov_epi8(last, next, sb_load128(codes + 16 + SB_SCALE_BYTES, 16));
        d = _mm512_mask_mov_ps(d, next, scale_of(block + SB_Q8_0_BLOCK_BYTES));
    }
    store_values(dst + 16, last, d, store);
}

SB_QUANT_VARIANTS(avx512)
