#include "kernels/isa/avx512.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE void fill_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_fill_job *fill = job;
    sb_store512(fill->dst + i, _mm512_set1_epi32((int32_t)fill->bits), count * sizeof(float), store);
}

SB_INLINE void add_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_add_job *add = job;
    const size_t bytes = count * sizeof(float);
    const __m512 a = _mm512_castsi512_ps(sb_load512(add->a + i, bytes));
    const __m512 b = _mm512_castsi512_ps(sb_load512(add->b + i, bytes));
    sb_store512(add->dst + i, _mm512_castps_si512(sb_canonical_ps(_mm512_add_ps(a, b))), bytes, store);
}

void sb_f32_fill_avx512(uint32_t bits, float *dst, size_t n, sb_store store) {
    sb_walk(fill_step, &(sb_fill_job){bits, dst}, dst, sizeof *dst, 16, n, store);
}

void sb_f32_add_avx512(const float *a, const float *b, float *dst, size_t n, sb_store store) {
    sb_walk(add_step, &(sb_add_job){a, b, dst}, dst, sizeof *dst, 16, n, store);
}
