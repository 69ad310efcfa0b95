#include "kernels/isa/avx512.h"

#define SB_CONVERT_PREFETCHES_FROM(narrows) ((narrows) ? 2 * BEYOND_L1_ELEMENTS : BEYOND_L2_ELEMENTS)
#include "kernels/convert/loops.h"

/* Leaves the bf16 in the top half of each lane. Adding 0x7FFF and the last kept bit rounds to even; the
 * AVX512-BF16 instruction would flush subnormals. */
SB_INLINE __m512i round_to_bf16(__m512i bits) {
    const __mmask16 odd = _mm512_test_epi32_mask(bits, _mm512_set1_epi32(0x10000));
    const __m512i down = _mm512_add_epi32(bits, _mm512_set1_epi32(0x7FFF));
    return _mm512_mask_add_epi32(down, odd, bits, _mm512_set1_epi32(0x8000));
}

SB_INLINE __m512i with_quiet_nans(__m512i rounded, __m512i bits) {
    return _mm512_mask_or_epi32(rounded, sb_nan_lanes(_mm512_castsi512_ps(bits)), bits,
                                _mm512_set1_epi32(SB_F32_NAN));
}

/* Indices of the top halves of the 32 lanes in two vectors. */
SB_INLINE __m512i top_halves(void) {
    return _mm512_set_epi16(63, 61, 59, 57, 55, 53, 51, 49, 47, 45, 43, 41, 39, 37, 35, 33, 31, 29, 27, 25,
                            23, 21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1);
}

SB_INLINE __m512i narrow_to_bf16(__m512i first, __m512i second) {
    __m512i low = round_to_bf16(first), high = round_to_bf16(second);
    if (SB_UNLIKELY(sb_nan_in_either(_mm512_castsi512_ps(first), _mm512_castsi512_ps(second)))) {
        low = with_quiet_nans(low, first);
        high = with_quiet_nans(high, second);
    }
    return _mm512_permutex2var_epi16(low, top_halves(), high);
}

SB_INLINE size_t lanes_of(sb_conversion conversion) {
    return conversion == SB_F32_TO_BF16 || conversion == SB_F16_TO_F16 ? 32 : 16;
}

SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion) {
    const size_t in = count * sb_src_bytes(conversion);
    const size_t out = count * sb_dst_bytes(conversion);
    switch (conversion) {
    case SB_F16_TO_F32:
        sb_store512(dst, _mm512_castps_si512(sb_widen_ph(sb_load256(src, in))), out, store);
        break;
    case SB_F32_TO_F16:
        sb_store256(dst, sb_narrow_ps(_mm512_castsi512_ps(sb_load512(src, in))), out, store);
        break;
    case SB_BF16_TO_F32:
        sb_store512(dst, _mm512_slli_epi32(_mm512_cvtepu16_epi32(sb_load256(src, in)), 16), out, store);
        break;
    case SB_F32_TO_BF16: {
        const __m512i first = sb_load512(src, sb_min_size(in, 64));
        sb_store512(dst, narrow_to_bf16(first, in > 64 ? sb_load512(src + 64, in - 64) : first), out, store);
        break;
    }
    case SB_F32_TO_F32:
    case SB_F16_TO_F16:
        sb_store512(dst, sb_load512(src, in), out, store);
        break;
    }
}

SB_CONVERT_VARIANTS(avx512)
