#ifndef SB_KERNELS_VECTOR_H
#define SB_KERNELS_VECTOR_H

#include "kernels/kernel.h"

typedef void sb_fill_kernel(uint32_t bits, float *dst, size_t n, sb_store store);
typedef void sb_add_kernel(const float *a, const float *b, float *dst, size_t n, sb_store store);

/* What the steps of the two work on. */
typedef struct {
    uint32_t bits;
    float *dst;
} sb_fill_job;

typedef struct {
    const float *a, *b;
    float *dst;
} sb_add_job;

#endif
