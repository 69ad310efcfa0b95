/* The product of q4_0 weights and activations. Include <samebits.h>.
 *
 * The weights are `rows` rows of k / 32 GGUF q4_0 blocks; k is a multiple of 32. Each of the `batch`
 * activation vectors is quantised as by sb_f32_to_q8_0, unless it is q8_0 already. One output is then
 *
 *     y = +0
 *     for each block, in order:  y = fma((float)S, d_w * d_x, y)
 *
 * where S is the block's exact integer dot product and d_w and d_x are its two scales, whose product is exact
 * in f32. Every function here gives those bits, whatever the batch size and however the work is split.
 *
 * A NaN or an infinity in an f32 vector makes all of that vector's outputs NaN. A call that quantises returns
 * what sb_f32_to_q8_0 would, SB_NOT_FINITE or SB_SCALE_OVERFLOW, and still writes everything.
 *
 * Packed weights and scratch may sit at any address and may be copied; packed weights are fastest on a
 * 64-byte boundary. Their bytes may change with any version of the library, so never write them to a file. */
#ifndef SAMEBITS_MATMUL_H
#define SAMEBITS_MATMUL_H

#include "base.h"

/* Weights are packed in groups of this many rows. Ranges that start at a multiple of it waste no work. */
enum { SB_Q4_0_ROW_GROUP = 32 };

/* The size of the GGUF blocks, and at most 128 bytes more unless `rows` is a multiple of the group. */
SB_API size_t sb_q4_0_packed_size(size_t rows, size_t k);

/* From GGUF blocks to packed weights, and back to the very same bytes. */
SB_API sb_status sb_q4_0_pack(const void *src, void *packed, size_t rows, size_t k);
SB_API sb_status sb_q4_0_unpack(const void *packed, void *dst, size_t rows, size_t k);

SB_API size_t sb_q4_0_matmul_scratch_size(size_t batch, size_t k);

/* x is [batch][k] and y is [batch][rows]. */
SB_API sb_status sb_q4_0_matmul(const void *packed, const float *x, float *y, size_t batch, size_t rows,
                                size_t k, void *scratch);

/* The same for one vector, straight from GGUF blocks. The scratch is that of a batch of one. */
SB_API sb_status sb_q4_0_matvec(const void *blocks, const float *x, float *y, size_t rows, size_t k,
                                void *scratch);

/* The general form. A stride is the distance from the start of one vector to the start of the next: at least
 * a vector, and for floats a multiple of 4. Bytes between vectors are not touched. */
typedef struct {
    const void *weights;
    bool unpacked; /* the weights are GGUF blocks, not sb_q4_0_pack's output; slower, above all for a batch */
    sb_type x_type; /* SB_TYPE_F32 or SB_TYPE_Q8_0, in which the code -128 is allowed */
    const void *x;
    size_t x_stride_bytes;
    float *y;
    size_t y_stride_bytes;
    size_t batch, rows, k;
    void *scratch; /* sb_q4_0_matmul_scratch_size(batch, k) bytes */
} sb_q4_0_product;

/* Prepares every vector, then multiplies by every row. */
SB_API sb_status sb_q4_0_product_run(const sb_q4_0_product *product);

/* The two steps of a run, for a caller's threads. All threads pass the same description, and any ranges that
 * do not overlap may run at the same time. Every vector must be prepared before any row is multiplied.
 *
 * Preparing writes vectors [first_vector, first_vector + n_vectors) to the scratch, and ignores the weights,
 * `rows` and y. Multiplying writes outputs [first_row, first_row + n_rows) of each vector, ignores x and only
 * reads the scratch, so one preparation serves every matrix with the same k. */
SB_API sb_status sb_q4_0_product_prepare(const sb_q4_0_product *product, size_t first_vector,
                                         size_t n_vectors);
SB_API sb_status sb_q4_0_product_multiply(const sb_q4_0_product *product, size_t first_row, size_t n_rows);

#endif
