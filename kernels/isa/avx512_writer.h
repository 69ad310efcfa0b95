/* Appends whole vectors to an output of any alignment. Block kernels cannot align their output by starting
 * with a partial step, so the writer shifts each vector into the cache line that it straddles. That halves
 * the cost of the stores on a buffer from malloc, and lets them stream. */
#ifndef SB_KERNELS_ISA_AVX512_WRITER_H
#define SB_KERNELS_ISA_AVX512_WRITER_H

#include "kernels/isa/avx512.h"

typedef struct {
    uint8_t *dst, *next;
    size_t skew_bytes; /* from the start of dst's cache line */
    __m512i previous, indices;
    bool realign;
    sb_store store;
} sb_writer;

SB_INLINE sb_writer sb_writer_at(uint8_t *dst, bool realign, sb_store store) {
    const size_t skew_bytes = (uintptr_t)dst % 64;
    const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i indices = _mm512_add_epi32(lanes, _mm512_set1_epi32(16 - (int)skew_bytes / 4));
    return (sb_writer){dst, dst, skew_bytes, _mm512_setzero_si512(), indices, realign, store};
}

SB_INLINE void sb_writer_put(sb_writer *out, __m512i value) {
    if (!out->realign || SB_UNLIKELY(out->next == out->dst))
        _mm512_storeu_si512(out->next, value);
    else
        sb_store512(out->next - out->skew_bytes,
                    _mm512_permutex2var_epi32(out->previous, out->indices, value), 64, out->store);
    out->previous = value;
    out->next += 64;
}

/* The end of the last vector is still to be written. */
SB_INLINE void sb_writer_finish(const sb_writer *out) {
    if (out->realign)
        _mm512_storeu_si512(out->next - 64, out->previous);
}

/* Runs `loop`, compiled once for each way of storing, with the writer `out` for `bytes` bytes at `dst`. */
#define SB_WITH_WRITER(out, dst, bytes, store, loop)                                                         \
    do {                                                                                                     \
        const bool can_realign = (bytes) >= 1024 && (uintptr_t)(dst) % 4 == 0;                               \
        if (can_realign && (store) == SB_STORE_STREAMING) {                                                  \
            const sb_writer out = sb_writer_at(dst, true, SB_STORE_STREAMING);                               \
            loop;                                                                                            \
        } else if (can_realign && (uintptr_t)(dst) % 64 != 0) {                                              \
            const sb_writer out = sb_writer_at(dst, true, SB_STORE_CACHED);                                  \
            loop;                                                                                            \
        } else {                                                                                             \
            const sb_writer out = sb_writer_at(dst, false, SB_STORE_CACHED);                                 \
            loop;                                                                                            \
        }                                                                                                    \
    } while (0)

#endif
