#include "kernels/isa/portable.h"

#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE void fill_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_fill_job *fill = static_cast<const sb_fill_job *>(job);
    const u32x4 value = Set(u32, fill->bits);
    sb_store256<u32x4>(fill->dst + i, {value, value}, count * sizeof(float), store);
}

SB_INLINE void add_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_add_job *add = static_cast<const sb_add_job *>(job);
    const size_t bytes = count * sizeof(float);
    const sb_pair<f32x4> a = sb_load256(f32, add->a + i, bytes);
    const sb_pair<f32x4> b = sb_load256(f32, add->b + i, bytes);
    sb_store256<f32x4>(add->dst + i, {sb_canonical(a.first + b.first), sb_canonical(a.second + b.second)},
                       bytes, store);
}

void sb_f32_fill_portable(uint32_t bits, float *dst, size_t n, sb_store store) {
    const sb_fill_job job = {bits, dst};
    sb_walk(fill_step, &job, dst, sizeof *dst, 8, n, store);
}

void sb_f32_add_portable(const float *a, const float *b, float *dst, size_t n, sb_store store) {
    const sb_add_job job = {a, b, dst};
    sb_walk(add_step, &job, dst, sizeof *dst, 8, n, store);
}
