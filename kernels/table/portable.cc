/* A lookup reads a row of 16 entries by the low nibble, and gives 0 if the index has its top bit set. So the
 * top bit chooses between rows j and j + 8 for the price of an OR, and bits 4 to 6 choose among those eight.
 */
#include "kernels/isa/portable.h"

#include "kernels/registry.h"
#include "kernels/walk.h"

enum { ROWS = 16, HALF = 8 };

struct table_job {
    const uint8_t *src;
    uint8_t *dst;
    u8x16 rows[ROWS];
};

SB_INLINE void step(const void *job, size_t i, size_t count, sb_store store) {
    const table_job *t = static_cast<const table_job *>(job);
    const u8x16 x = sb_load128(u8, t->src + i, count);
    const u8x16 lower = x & Set(u8, 0x8F);
    const u8x16 upper = lower ^ Set(u8, 0x80);
    u8x16 found[HALF];
    SB_UNROLL(8)
    for (size_t j = 0; j < HALF; j++)
        found[j] = TableLookupBytesOr0(t->rows[j], lower) | TableLookupBytesOr0(t->rows[HALF + j], upper);
    SB_UNROLL(3)
    for (size_t half = HALF / 2; half > 0; half /= 2) {
        const auto is_set = TestBit(x, Set(u8, (uint8_t)(16 * half)));
        SB_UNROLL(4)
        for (size_t j = 0; j < half; j++)
            found[j] = IfThenElse(is_set, found[half + j], found[j]);
    }
    sb_store128(t->dst + i, found[0], count, store);
}

void sb_apply_table_portable(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table,
                             sb_store store) {
    table_job job;
    job.src = src;
    job.dst = dst;
    for (size_t j = 0; j < ROWS; j++)
        job.rows[j] = sb_load128(u8, table + 16 * j);
    sb_walk(step, &job, dst, 1, 16, n, store);
}
