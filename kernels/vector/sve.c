#include "kernels/isa/sve.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE void fill_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_fill_job *fill = job;
    sb_store_u32(sb_first_b32(count), fill->dst + i, svdup_n_u32(fill->bits), store);
}

SB_INLINE void add_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_add_job *add = job;
    const svbool_t active = sb_first_b32(count);
    const svfloat32_t sum = svadd_f32_x(active, svld1_f32(active, add->a + i), svld1_f32(active, add->b + i));
    sb_store_u32(active, add->dst + i, svreinterpret_u32_f32(sb_canonical_f32(sum)), store);
}

void sb_f32_fill_sve(uint32_t bits, float *dst, size_t n, sb_store store) {
    sb_walk(fill_step, &(sb_fill_job){bits, dst}, dst, sizeof *dst, svcntw(), n, store);
}

void sb_f32_add_sve(const float *a, const float *b, float *dst, size_t n, sb_store store) {
    sb_walk(add_step, &(sb_add_job){a, b, dst}, dst, sizeof *dst, svcntw(), n, store);
}
