/* Flipping a code's top bit makes it q - 8 as a signed nibble. In the top four bits of a lane it converts to
 * (q - 8) * 2^28, and the scales carry the 2^-28, which is exact because the least f16 is 2^-24. */
#include "kernels/isa/avx2_writer.h"

typedef struct {
    __m256 of_eight[4];
} scales32;

#include "kernels/dequant/loops.h"

SB_INLINE __m256 widen_scales(__m128i halves) {
    return _mm256_mul_ps(_mm256_cvtph_ps(halves), _mm256_set1_ps(0x1p-28f));
}

SB_INLINE scales32 repeat_scale(const uint8_t *scale) {
    const __m256 wide = widen_scales(_mm_set1_epi16((int16_t)sb_read_u16(scale)));
    return (scales32){{wide, wide, wide, wide}};
}

SB_INLINE scales32 load_scales(const uint8_t *scales) {
    return (scales32){{widen_scales(sb_load128(scales, 16)), widen_scales(sb_load128(scales + 16, 16)),
                       widen_scales(sb_load128(scales + 32, 16)), widen_scales(sb_load128(scales + 48, 16))}};
}

SB_INLINE bool all_finite(const uint8_t *first, const uint8_t *second) {
    const __m256i exponent = _mm256_set1_epi16(SB_F16_INFINITY);
    __m256i greatest = _mm256_setzero_si256();
    for (size_t at = 0; at < 64; at += 32) {
        greatest = _mm256_max_epu16(greatest, _mm256_and_si256(sb_load256(first + at, 32), exponent));
        greatest = _mm256_max_epu16(greatest, _mm256_and_si256(sb_load256(second + at, 32), exponent));
    }
    return _mm256_movemask_epi8(_mm256_cmpeq_epi16(greatest, exponent)) == 0;
}

/* Bytes `first` to `first + 7`, each at the top of a lane whose other bytes are zero. */
SB_INLINE __m256i spread(__m256i bytes, int first) {
    const __m256i indices =
        _mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(first));
    return _mm256_shuffle_epi8(bytes,
                               _mm256_or_si256(_mm256_slli_epi32(indices, 24), _mm256_set1_epi32(0x808080)));
}

SB_INLINE void put_eight(sb_writer *out, __m256i nibbles, __m256 scales, bool finite, sb_type type) {
    const __m256 product = _mm256_mul_ps(_mm256_cvtepi32_ps(nibbles), scales);
    const __m256 values = finite ? product : sb_canonical_ps(product);
    if (type == SB_TYPE_F16)
        sb_writer_put128(out, _mm256_cvtps_ph(values, 0));
    else
        sb_writer_put(out, _mm256_castps_si256(values));
}

SB_INLINE void put_values(sb_writer *out, const uint8_t *codes, scales32 scales, bool finite, sb_type type) {
    const __m256i bytes =
        _mm256_xor_si256(_mm256_broadcastsi128_si256(sb_load128(codes, 16)), _mm256_set1_epi8((char)0x88));
    const __m256i first = spread(bytes, 0);
    const __m256i second = spread(bytes, 8);
    const __m256i top = _mm256_set1_epi32((int32_t)0xF0000000);
    put_eight(out, _mm256_slli_epi32(first, 4), scales.of_eight[0], finite, type);
    put_eight(out, _mm256_slli_epi32(second, 4), scales.of_eight[1], finite, type);
    put_eight(out, _mm256_and_si256(first, top), scales.of_eight[2], finite, type);
    put_eight(out, _mm256_and_si256(second, top), scales.of_eight[3], finite, type);
}

SB_DEQUANT_VARIANTS(avx2)
