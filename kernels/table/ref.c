#include "kernels/registry.h"

void sb_apply_table_scalar(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table, sb_store store) {
    (void)store;
    for (size_t i = 0; i < n; i++)
        dst[i] = table[src[i]];
}
