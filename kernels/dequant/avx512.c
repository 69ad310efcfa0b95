/* No operand or product here is a subnormal f32 and no step traps, so the floating-point mode does not
 * matter. */
#include "kernels/isa/avx512_writer.h"

typedef struct {
    __m512 low, high;
} scales32;

#include "kernels/dequant/loops.h"

SB_INLINE scales32 repeat_scale(const uint8_t *scale) {
    const __m512 wide = sb_widen_ph(_mm256_set1_epi16((int16_t)sb_read_u16(scale)));
    return (scales32){wide, wide};
}

SB_INLINE scales32 load_scales(const uint8_t *scales) {
    return (scales32){sb_widen_ph(sb_load256(scales, 32)), sb_widen_ph(sb_load256(scales + 32, 32))};
}

SB_INLINE bool all_finite(const uint8_t *first, const uint8_t *second) {
    const __m512i exponent = _mm512_set1_epi16(SB_F16_INFINITY);
    const __m512i greatest = _mm512_max_epu16(_mm512_and_si512(sb_load512(first, 64), exponent),
                                              _mm512_and_si512(sb_load512(second, 64), exponent));
    return _mm512_cmpeq_epi16_mask(greatest, exponent) == 0;
}

/* The permutation reads only the low four bits of each lane, so it masks, subtracts 8 and converts at once.
 */
SB_INLINE __m512 values_of(__m512i codes, __m512 scales, bool finite) {
    const __m512 levels = _mm512_setr_ps(-8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7);
    const __m512 values = sb_multiply_normal_ps(_mm512_permutexvar_ps(codes, levels), scales);
    return finite ? values : sb_canonical_ps(values);
}

SB_INLINE void put_values(sb_writer *out, const uint8_t *codes, scales32 scales, bool finite, sb_type type) {
    const __m512i bytes = _mm512_cvtepu8_epi32(sb_load128(codes, 16));
    const __m512 low = values_of(bytes, scales.low, finite);
    const __m512 high = values_of(_mm512_srli_epi32(bytes, 4), scales.high, finite);
    if (type == SB_TYPE_F16) {
        sb_writer_put(out,
                      _mm512_inserti64x4(_mm512_castsi256_si512(sb_narrow_ps(low)), sb_narrow_ps(high), 1));
    } else {
        sb_writer_put(out, _mm512_castps_si512(low));
        sb_writer_put(out, _mm512_castps_si512(high));
    }
}

SB_DEQUANT_VARIANTS(avx512)
