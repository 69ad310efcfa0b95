#include "kernels/isa/avx2.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE void fill_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_fill_job *fill = job;
    sb_store256(fill->dst + i, _mm256_set1_epi32((int32_t)fill->bits), count * sizeof(float), store);
}

SB_INLINE void add_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_add_job *add = job;
    const size_t bytes = count * sizeof(float);
    const __m256 a = _mm256_castsi256_ps(sb_load256(add->a + i, bytes));
    const __m256 b = _mm256_castsi256_ps(sb_load256(add->b + i, bytes));
    sb_store256(add->dst + i, _mm256_castps_si256(sb_canonical_ps(_mm256_add_ps(a, b))), bytes, store);
}

void sb_f32_fill_avx2(uint32_t bits, float *dst, size_t n, sb_store store) {
    sb_walk(fill_step, &(sb_fill_job){bits, dst}, dst, sizeof *dst, 8, n, store);
}

void sb_f32_add_avx2(const float *a, const float *b, float *dst, size_t n, sb_store store) {
    sb_walk(add_step, &(sb_add_job){a, b, dst}, dst, sizeof *dst, 8, n, store);
}
