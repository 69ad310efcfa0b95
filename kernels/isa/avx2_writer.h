/* Appends whole vectors to an output of any alignment, for block kernels, which cannot align it by starting
 * with a partial step. It streams 16 bytes at a time, so that malloc's alignment is enough. */
#ifndef SB_KERNELS_ISA_AVX2_WRITER_H
#define SB_KERNELS_ISA_AVX2_WRITER_H

#include "kernels/isa/avx2.h"

typedef struct {
    uint8_t *next;
    sb_store store;
} sb_writer;

SB_INLINE void sb_writer_put128(sb_writer *out, __m128i value) {
    sb_store128(out->next, value, 16, out->store);
    out->next += 16;
}

SB_INLINE void sb_writer_put(sb_writer *out, __m256i value) {
    if (out->store == SB_STORE_STREAMING) {
        sb_writer_put128(out, _mm256_castsi256_si128(value));
        sb_writer_put128(out, _mm256_extracti128_si256(value, 1));
    } else {
        _mm256_storeu_si256((__m256i *)out->next, value);
        out->next += 32;
    }
}

SB_INLINE void sb_writer_finish(const sb_writer *out) {
    (void)out;
}

/* Runs `loop`, compiled once for each way of storing, with the writer `out` for `bytes` bytes at `dst`. */
#define SB_WITH_WRITER(out, dst, bytes, store, loop)                                                         \
    do {                                                                                                     \
        if ((store) == SB_STORE_STREAMING && (bytes) >= 1024 && (uintptr_t)(dst) % 16 == 0) {                \
            const sb_writer out = {dst, SB_STORE_STREAMING};                                                 \
            loop;                                                                                            \
        } else {                                                                                             \
            const sb_writer out = {dst, SB_STORE_CACHED};                                                    \
            loop;                                                                                            \
        }                                                                                                    \
    } while (0)

#endif
