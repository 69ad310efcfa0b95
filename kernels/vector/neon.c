#include "kernels/isa/neon.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE void fill_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_fill_job *fill = job;
    (void)store;
    const uint8x16_t value = vreinterpretq_u8_u32(vdupq_n_u32(fill->bits));
    sb_store256(fill->dst + i, value, value, count * sizeof(float));
}

SB_INLINE uint8x16_t sum(uint8x16_t a, uint8x16_t b) {
    return vreinterpretq_u8_f32(
        sb_canonical_f32(vaddq_f32(vreinterpretq_f32_u8(a), vreinterpretq_f32_u8(b))));
}

SB_INLINE void add_step(const void *job, size_t i, size_t count, sb_store store) {
    const sb_add_job *add = job;
    (void)store;
    const size_t bytes = count * sizeof(float);
    const uint8x16x2_t a = sb_load256(add->a + i, bytes);
    const uint8x16x2_t b = sb_load256(add->b + i, bytes);
    sb_store256(add->dst + i, sum(a.val[0], b.val[0]), sum(a.val[1], b.val[1]), bytes);
}

void sb_f32_fill_neon(uint32_t bits, float *dst, size_t n, sb_store store) {
    sb_walk(fill_step, &(sb_fill_job){bits, dst}, dst, sizeof *dst, 8, n, store);
}

void sb_f32_add_neon(const float *a, const float *b, float *dst, size_t n, sb_store store) {
    sb_walk(add_step, &(sb_add_job){a, b, dst}, dst, sizeof *dst, 8, n, store);
}
