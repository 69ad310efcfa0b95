/* The loop of both AVX-512 variants, which keep the table in four registers. */
#ifndef SB_KERNELS_TABLE_ZMM_H
#define SB_KERNELS_TABLE_ZMM_H

#include "kernels/isa/avx512.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE __m512i look_up(__m512i x, const __m512i quarters[4]);

typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    __m512i quarters[4];
} table_job;

SB_INLINE void step(const void *job, size_t i, size_t count, sb_store store) {
    const table_job *t = job;
    sb_store512(t->dst + i, look_up(sb_load512(t->src + i, count), t->quarters), count, store);
}

SB_INLINE void apply_table(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table, sb_store store) {
    const table_job job = {src,
                           dst,
                           {sb_load512(table, 64), sb_load512(table + 64, 64), sb_load512(table + 128, 64),
                            sb_load512(table + 192, 64)}};
    sb_walk(step, &job, dst, 1, 64, n, store);
}

#endif
