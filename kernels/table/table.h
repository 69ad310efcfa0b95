#ifndef SB_KERNELS_TABLE_H
#define SB_KERNELS_TABLE_H

#include "kernels/kernel.h"

typedef void sb_table_kernel(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table,
                             sb_store store);

#endif
