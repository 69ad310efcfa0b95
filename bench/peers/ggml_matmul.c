#include "bench/peers/ggml_matmul.h"

#include "bench/peers/ggml.h"
#include "dispatch/platform/cpu.h"

#include <string.h>

ggml_matmul_kernels ggml_matmul_find(void) {
    ggml_matmul_kernels kernels = {.quantise_one =
                                       (ggml_quantise_fn *)ggml_peer_function("quantize_row_q8_0"),
                                   .dot = (ggml_dot_fn *)ggml_peer_function("ggml_vec_dot_q4_0_q8_0")};
    if (SB_ARCH_HOST == SB_ARCH_X86) {
        kernels.quantise_four = (ggml_quantise_fn *)ggml_peer_function("ggml_quantize_mat_q8_0_4x8");
        kernels.gemv = (ggml_repacked_fn *)ggml_peer_function("ggml_gemv_q4_0_8x8_q8_0");
        kernels.gemm = (ggml_repacked_fn *)ggml_peer_function("ggml_gemm_q4_0_8x8_q8_0");
    }
    return kernels;
}

/* For each block of eight rows: their scales, the first eight code bytes of each, then the last eight. The
 * nibbles become two's complement. */
void ggml_repack(const void *blocks, void *repacked, size_t rows, size_t k) {
    const size_t n_blocks = k / SB_BLOCK_LENGTH;
    for (size_t row = 0; row < rows - rows % GGML_GROUP_ROWS; row++) {
        const size_t lane = row % GGML_GROUP_ROWS;
        for (size_t block = 0; block < n_blocks; block++) {
            const uint8_t *src = (const uint8_t *)blocks + (row * n_blocks + block) * SB_Q4_0_BLOCK_BYTES;
            uint8_t *group = (uint8_t *)repacked +
                             ((row - lane) * n_blocks + block * GGML_GROUP_ROWS) * SB_Q4_0_BLOCK_BYTES;
            uint64_t halves[2];
            memcpy(group + 2 * lane, src, 2);
            memcpy(halves, src + 2, sizeof halves);
            for (size_t half = 0; half < 2; half++) {
                halves[half] ^= 0x8888888888888888u;
                memcpy(group + 2 * GGML_GROUP_ROWS + 8 * (half * GGML_GROUP_ROWS + lane), &halves[half], 8);
            }
        }
    }
}

/* Vectors go four at a time, and those left over one at a time. */
void ggml_repacked_product(void *product) {
    const ggml_product *p = product;
    const size_t q8_0_bytes = sb_q8_0_size(p->k);
    const size_t in_fours = p->batch - p->batch % 4;
    uint8_t *q8_0 = p->q8_0;
    for (size_t i = 0; i < in_fours; i += 4)
        p->kernels.quantise_four(p->x + i * p->k, q8_0 + i * q8_0_bytes, (int64_t)p->k);
    if (in_fours > 0)
        p->kernels.gemm((int)p->k, p->y, p->rows, p->weights, q8_0, (int)in_fours, (int)p->rows);
    for (size_t i = in_fours; i < p->batch; i++) {
        p->kernels.quantise_one(p->x + i * p->k, q8_0, (int64_t)p->k);
        p->kernels.gemv((int)p->k, p->y + i * p->rows, p->rows, p->weights, q8_0, 1, (int)p->rows);
    }
}

void ggml_dot_product(void *product) {
    const ggml_product *p = product;
    const size_t row_bytes = p->k / SB_BLOCK_LENGTH * SB_Q4_0_BLOCK_BYTES;
    for (size_t i = 0; i < p->batch; i++) {
        p->kernels.quantise_one(p->x + i * p->k, p->q8_0, (int64_t)p->k);
        for (size_t row = 0; row < p->rows; row++)
            p->kernels.dot((int)p->k, p->y + i * p->rows + row, 0,
                           (const uint8_t *)p->weights + row * row_bytes, 0, p->q8_0, 0, 1);
    }
}
