/* A shuffle reads a row of 16 entries, and gives 0 for a negative index. The index (x & 127) - 16j is not
 * negative for the rows j up to x's own, so if each row is stored XORed with the one before, the XOR of all
 * eight shuffles is the entry. Both halves of the table share those indices, and x's top bit picks one. */
#include "kernels/isa/avx2.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

enum { ROWS = 16, HALF = 8 };

typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    __m256i rows[ROWS];
} table_job;

SB_INLINE void step(const void *job, size_t i, size_t count, sb_store store) {
    const table_job *t = job;
    const __m256i x = sb_load256(t->src + i, count);
    __m256i index = _mm256_and_si256(x, _mm256_set1_epi8(127));
    __m256i low = _mm256_shuffle_epi8(t->rows[0], index), high = _mm256_shuffle_epi8(t->rows[HALF], index);
    SB_UNROLL(HALF)
    for (int j = 1; j < HALF; j++) {
        /* It never saturates, but a plain subtraction is folded into seven constants that spill. */
        index = _mm256_subs_epi8(index, _mm256_set1_epi8(16));
        low = _mm256_xor_si256(low, _mm256_shuffle_epi8(t->rows[j], index));
        high = _mm256_xor_si256(high, _mm256_shuffle_epi8(t->rows[HALF + j], index));
    }
    sb_store256(t->dst + i, _mm256_blendv_epi8(low, high, x), count, store);
}

void sb_apply_table_avx2(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table, sb_store store) {
    table_job job = {.src = src, .dst = dst};
    __m256i previous = _mm256_setzero_si256();
    SB_UNROLL(ROWS)
    for (int j = 0; j < ROWS; j++) {
        const __m256i row = _mm256_broadcastsi128_si256(sb_load128(table + 16 * j, 16));
        job.rows[j] = j == HALF ? row : _mm256_xor_si256(row, previous);
        previous = row;
    }
    sb_walk(step, &job, dst, 1, 32, n, store);
}
