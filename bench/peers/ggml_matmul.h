/* ggml's q4_0 products on x86, called as its CPU backend calls them on one thread. */
#ifndef SB_BENCH_PEERS_GGML_MATMUL_H
#define SB_BENCH_PEERS_GGML_MATMUL_H

#include <samebits.h>

/* ggml repacks only matrices whose rows are a multiple of this. */
enum { GGML_GROUP_ROWS = 8 };

typedef void ggml_quantise_fn(const float *x, void *q8_0, int64_t k);
typedef void ggml_repacked_fn(int k, float *y, size_t y_stride, const void *repacked, const void *q8_0,
                              int batch, int rows);
typedef void ggml_dot_fn(int k, float *y, size_t y_stride, const void *q4_0, size_t q4_0_stride,
                         const void *q8_0, size_t q8_0_stride, int count);

typedef struct {
    ggml_quantise_fn *quantise_one, *quantise_four;
    ggml_repacked_fn *gemv, *gemm;
    ggml_dot_fn *dot;
} ggml_matmul_kernels;

/* All null if ggml is not loaded. The repacked ones are null on Arm too, where ggml has other layouts. */
ggml_matmul_kernels ggml_matmul_find(void);

/* GGUF blocks to ggml's 8x8 layout, which has the same size. Rows beyond the last whole group are left out.
 */
void ggml_repack(const void *blocks, void *repacked, size_t rows, size_t k);

typedef struct {
    ggml_matmul_kernels kernels;
    const void *weights;
    const float *x;
    float *y;
    size_t batch, rows, k;
    void *q8_0; /* room for x */
} ggml_product;

/* Each takes a ggml_product, quantises x and multiplies: by repacked weights, or by GGUF blocks. */
void ggml_repacked_product(void *product);
void ggml_dot_product(void *product);

#endif
