#include "kernels/isa/avx512.h"
#include "kernels/q4_panel/loops.h"

/* Rows 0 to 3, a 128-bit lane each. */
SB_INLINE __m512i load_rows(const uint8_t *codes, const size_t *starts) {
    __m512i rows = _mm512_broadcast_i32x4(sb_load128(codes + starts[0], 16));
    SB_UNROLL(3)
    for (size_t l = 1; l < 4; l++)
        rows = _mm512_mask_broadcast_i32x4(rows, (__mmask16)(15 << 4 * l), sb_load128(codes + starts[l], 16));
    return rows;
}

/* Makes word j of lane l the four rows of column 4j + l. */
SB_INLINE __m512i gather_columns(__m512i rows) {
    const __m512i words = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const __m512i bytes =
        _mm512_broadcast_i32x4(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    return _mm512_permutexvar_epi32(words, _mm512_shuffle_epi8(_mm512_permutexvar_epi32(words, rows), bytes));
}

/* After the transposition, vector j is records 4j to 4j + 3. */
SB_INLINE void store_records(__m512i v[4], uint8_t *records, size_t record_bytes) {
    sb_transpose_within_lanes(v);
    SB_UNROLL(4)
    for (size_t j = 0; j < 4; j++, records += 4 * record_bytes) {
        if (record_bytes == 16) {
            _mm512_storeu_si512(records, v[j]);
            continue;
        }
        _mm_storeu_si128((__m128i *)records, _mm512_castsi512_si128(v[j]));
        _mm_storeu_si128((__m128i *)(records + record_bytes), _mm512_extracti32x4_epi32(v[j], 1));
        _mm_storeu_si128((__m128i *)(records + 2 * record_bytes), _mm512_extracti32x4_epi32(v[j], 2));
        _mm_storeu_si128((__m128i *)(records + 3 * record_bytes), _mm512_extracti32x4_epi32(v[j], 3));
    }
}

SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes) {
    enum { SELECT = 0xCA }; /* first ? second : third, bit by bit */
    const __m512i nibble = _mm512_set1_epi8(0x0F);
    __m512i low[4];
    __m512i high[4];
    SB_UNROLL(4)
    for (size_t quad = 0; quad < 4; quad++) {
        const __m512i a = gather_columns(load_rows(codes, starts + 4 * quad));
        const __m512i b = gather_columns(load_rows(codes, starts + 4 * quad + 16));
        low[quad] = _mm512_ternarylogic_epi32(nibble, a, _mm512_slli_epi32(b, 4), SELECT);
        high[quad] = _mm512_ternarylogic_epi32(nibble, _mm512_srli_epi32(a, 4), b, SELECT);
    }
    store_records(low, records, record_bytes);
    store_records(high, records + 16 * record_bytes, record_bytes);
}

SB_Q4_PANEL_VARIANTS(avx512)
