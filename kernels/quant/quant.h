#ifndef SB_KERNELS_QUANT_H
#define SB_KERNELS_QUANT_H

#include "kernels/kernel.h"

/* n values, a multiple of 32, to blocks. Returns SB_OK, SB_NOT_FINITE or SB_SCALE_OVERFLOW. */
typedef sb_status sb_quantise_kernel(const float *src, void *dst, size_t n, sb_store store);

#endif
