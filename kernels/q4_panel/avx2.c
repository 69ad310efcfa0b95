#include "kernels/isa/avx2.h"
#include "kernels/q4_panel/loops.h"

/* The low nibbles of a and b in the first 128-bit lane, and their high nibbles in the second. */
SB_INLINE __m256i exchange_nibbles(const uint8_t *a, const uint8_t *b) {
    const __m256i low =
        _mm256_srlv_epi64(_mm256_broadcastsi128_si256(sb_load128(a, 16)), _mm256_setr_epi64x(0, 0, 4, 4));
    const __m256i high =
        _mm256_sllv_epi64(_mm256_broadcastsi128_si256(sb_load128(b, 16)), _mm256_setr_epi64x(4, 4, 0, 0));
    const __m256i nibble = _mm256_set1_epi8(0x0F);
    return _mm256_or_si256(_mm256_and_si256(nibble, low), _mm256_andnot_si256(nibble, high));
}

/* Three perfect shuffles turn 8 rows of 16 bytes into vectors of two columns each. */
SB_INLINE void transpose_eight(const uint8_t *codes, const size_t *starts, __m256i v[8]) {
    SB_UNROLL(8)
    for (size_t l = 0; l < 8; l++)
        v[l] = exchange_nibbles(codes + starts[l], codes + starts[l + 16]);
    SB_UNROLL(3)
    for (size_t round = 0; round < 3; round++) {
        const __m256i was[8] = {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]};
        SB_UNROLL(4)
        for (size_t i = 0; i < 4; i++) {
            v[2 * i] = _mm256_unpacklo_epi8(was[i], was[i + 4]);
            v[2 * i + 1] = _mm256_unpackhi_epi8(was[i], was[i + 4]);
        }
    }
}

SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes) {
    __m256i upper[8];
    __m256i lower[8];
    transpose_eight(codes, starts, upper);
    transpose_eight(codes, starts + 8, lower);
    SB_UNROLL(16)
    for (size_t j = 0; j < 16; j++) {
        const __m256i column = j % 2 ? _mm256_unpackhi_epi64(upper[j / 2], lower[j / 2])
                                     : _mm256_unpacklo_epi64(upper[j / 2], lower[j / 2]);
        _mm256_storeu2_m128i((__m128i *)(records + (j + 16) * record_bytes),
                             (__m128i *)(records + j * record_bytes), column);
    }
}

SB_Q4_PANEL_VARIANTS(avx2)
