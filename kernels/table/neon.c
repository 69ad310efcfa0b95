/* TBL gives 0 for an index beyond its registers, so the entry is the OR of a look-up in each quarter. */
#include "kernels/isa/neon.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    uint8x16x4_t first, second, third, fourth;
} table_job;

SB_INLINE void step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const table_job *t = job;
    const uint8x16_t x = sb_load128(t->src + i, count);
    const uint8x16_t low =
        vorrq_u8(vqtbl4q_u8(t->first, x), vqtbl4q_u8(t->second, veorq_u8(x, vdupq_n_u8(64))));
    const uint8x16_t high = vorrq_u8(vqtbl4q_u8(t->third, veorq_u8(x, vdupq_n_u8(128))),
                                     vqtbl4q_u8(t->fourth, veorq_u8(x, vdupq_n_u8(192))));
    sb_store128(t->dst + i, vorrq_u8(low, high), count);
}

void sb_apply_table_neon(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table, sb_store store) {
    (void)store;
    const table_job job = {src,
                           dst,
                           vld1q_u8_x4(table),
                           vld1q_u8_x4(table + 64),
                           vld1q_u8_x4(table + 128),
                           vld1q_u8_x4(table + 192)};
    sb_walk(step, &job, dst, 1, 16, n, SB_STORE_CACHED);
}
