#include "kernels/floats.h"
#include "kernels/registry.h"

void sb_f32_fill_scalar(uint32_t bits, float *dst, size_t n, sb_store store) {
    (void)store;
    for (size_t i = 0; i < n; i++)
        memcpy(&dst[i], &bits, sizeof bits);
}

void sb_f32_add_scalar(const float *a, const float *b, float *dst, size_t n, sb_store store) {
    (void)store;
    for (size_t i = 0; i < n; i++)
        dst[i] = sb_canonical(a[i] + b[i]);
}
