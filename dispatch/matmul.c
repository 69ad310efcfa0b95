#include "dispatch/arguments.h"
#include "dispatch/call.h"

#include <string.h>

/* An f32 vector is quantised in pieces of this many blocks, which wait on the stack to be prepared. */
enum { PIECE_BLOCKS = 128 };

/* The bytes of `count` rows or vectors of k elements, at `block_bytes` a block. */
static size_t blocks_size(size_t count, size_t k, size_t block_bytes) {
    if (k % SB_BLOCK_LENGTH != 0)
        return SIZE_MAX;
    return sb_size_mul(sb_size_mul(count, k / SB_BLOCK_LENGTH), block_bytes);
}

static size_t gguf_size(size_t rows, size_t k) {
    return blocks_size(rows, k, SB_Q4_0_BLOCK_BYTES);
}

static size_t slack_size(size_t rows, size_t k) {
    return rows % SB_PANEL_ROWS != 0 && k > 0 ? SB_PACKED_SLACK_BYTES : 0;
}

static size_t packed_size(size_t rows, size_t k) {
    return sb_size_add(gguf_size(rows, k), slack_size(rows, k));
}

static size_t scratch_size(size_t batch, size_t k) {
    return blocks_size(batch, k, sizeof(sb_activations));
}

size_t sb_q4_0_packed_size(size_t rows, size_t k) {
    return packed_size(rows, k);
}

size_t sb_q4_0_matmul_scratch_size(size_t batch, size_t k) {
    return scratch_size(batch, k);
}

static sb_status check_packing(const void *blocks, const void *packed, size_t rows, size_t k) {
    if (k % SB_BLOCK_LENGTH != 0)
        return SB_PARTIAL_BLOCK;
    SB_RETURN_IF_REFUSED(sb_check_buffer(packed, packed_size(rows, k)));
    return sb_check_buffer(blocks, gguf_size(rows, k));
}

sb_status sb_q4_0_pack(const void *src, void *packed, size_t rows, size_t k) {
    SB_RETURN_IF_REFUSED(check_packing(src, packed, rows, k));
    if (rows > 0 && k > 0) {
        sb_q4_0_pack_for(sb_tiers())(src, packed, rows, k / SB_BLOCK_LENGTH);
        memset((uint8_t *)packed + gguf_size(rows, k), 0, slack_size(rows, k));
    }
    return SB_OK;
}

sb_status sb_q4_0_unpack(const void *packed, void *dst, size_t rows, size_t k) {
    SB_RETURN_IF_REFUSED(check_packing(dst, packed, rows, k));
    if (rows > 0 && k > 0)
        sb_q4_0_unpack_for(sb_tiers())(packed, dst, rows, k / SB_BLOCK_LENGTH);
    return SB_OK;
}

/* What both steps need. */
static sb_status check_scratch(const sb_q4_0_product *p) {
    if (!p)
        return SB_NULL_POINTER;
    if (p->k % SB_BLOCK_LENGTH != 0)
        return SB_PARTIAL_BLOCK;
    return sb_check_buffer(p->scratch, scratch_size(p->batch, p->k));
}

static sb_status check_activations(const sb_q4_0_product *p) {
    switch (p->x_type) {
    case SB_TYPE_F32:
        return sb_check_strided(p->x, p->x_stride_bytes, p->batch, p->k, sizeof(float));
    case SB_TYPE_Q8_0:
        return sb_check_strided(p->x, p->x_stride_bytes, p->batch, blocks_size(1, p->k, SB_Q8_0_BLOCK_BYTES),
                                1);
    default:
        return SB_BAD_TYPE;
    }
}

static sb_status check_weights_and_output(const sb_q4_0_product *p) {
    SB_RETURN_IF_REFUSED(sb_check_buffer(p->weights, (p->unpacked ? gguf_size : packed_size)(p->rows, p->k)));
    return sb_check_strided(p->y, p->y_stride_bytes, p->batch, p->rows, sizeof *p->y);
}

static sb_status check_range(size_t first, size_t count, size_t total) {
    return first <= total && count <= total - first ? SB_OK : SB_BAD_RANGE;
}

/* As in the quantiser, a value that is not finite outranks a scale that overflows. */
static sb_status worse(sb_status a, sb_status b) {
    return a == SB_OK || b == SB_NOT_FINITE ? b : a;
}

static sb_status prepare(const sb_q4_0_product *p, size_t first_vector, size_t n_vectors) {
    sb_quantise_kernel *const quantise = sb_f32_to_q8_0_for(sb_tiers());
    sb_prepare_kernel *const prepare_blocks = sb_q4_0_prepare_for(sb_tiers());
    if (p->k == 0)
        return SB_OK;
    /* Blocks are independent, so f32 vectors without gaps between them are one run. */
    const bool has_no_gaps = p->x_type == SB_TYPE_F32 && p->x_stride_bytes == p->k * sizeof(float);
    const size_t run_vectors = has_no_gaps ? n_vectors : 1;
    const size_t n_blocks = run_vectors * (p->k / SB_BLOCK_LENGTH);

    sb_status status = SB_OK;
    for (size_t vector = first_vector; vector < first_vector + n_vectors; vector += run_vectors) {
        const void *src = (const uint8_t *)p->x + vector * p->x_stride_bytes;
        sb_activations *dst = (sb_activations *)p->scratch + vector * (p->k / SB_BLOCK_LENGTH);
        if (p->x_type == SB_TYPE_Q8_0) {
            prepare_blocks(src, dst, n_blocks);
            continue;
        }
        for (size_t block = 0; block < n_blocks; block += PIECE_BLOCKS) {
            uint8_t piece[PIECE_BLOCKS * SB_Q8_0_BLOCK_BYTES];
            const size_t count = sb_min_size(n_blocks - block, PIECE_BLOCKS);
            const float *values = (const float *)src + block * SB_BLOCK_LENGTH;
            status = worse(status, quantise(values, piece, count * SB_BLOCK_LENGTH, SB_STORE_CACHED));
            prepare_blocks(piece, dst + block, count);
        }
    }
    return status;
}

static void multiply(const sb_q4_0_product *p, size_t first_row, size_t n_rows) {
    if (n_rows == 0 || p->batch == 0)
        return;
    const sb_product product = {.weights = p->weights,
                                .x = p->scratch,
                                .y = p->y,
                                .y_stride = p->y_stride_bytes / sizeof *p->y,
                                .batch = p->batch,
                                .rows = p->rows,
                                .n_blocks = p->k / SB_BLOCK_LENGTH,
                                .first_row = first_row,
                                .end_row = first_row + n_rows};
    if (product.n_blocks == 0) {
        for (size_t vector = 0; vector < p->batch; vector++)
            memset(p->y + vector * product.y_stride + first_row, 0, n_rows * sizeof *p->y);
    } else if (p->unpacked) {
        sb_q4_0_matvec_for(sb_tiers())(&product);
    } else {
        sb_q4_0_matmul_for(sb_tiers())(&product);
    }
}

/* No output here is streamed: each takes k multiply-adds, and the caller is about to read it. */

sb_status sb_q4_0_product_prepare(const sb_q4_0_product *product, size_t first_vector, size_t n_vectors) {
    SB_RETURN_IF_REFUSED(check_scratch(product));
    SB_RETURN_IF_REFUSED(check_activations(product));
    SB_RETURN_IF_REFUSED(check_range(first_vector, n_vectors, product->batch));
    const sb_call call = sb_call_begin(0);
    const sb_status status = prepare(product, first_vector, n_vectors);
    sb_call_end(call);
    return status;
}

sb_status sb_q4_0_product_multiply(const sb_q4_0_product *product, size_t first_row, size_t n_rows) {
    SB_RETURN_IF_REFUSED(check_scratch(product));
    SB_RETURN_IF_REFUSED(check_weights_and_output(product));
    SB_RETURN_IF_REFUSED(check_range(first_row, n_rows, product->rows));
    const sb_call call = sb_call_begin(0);
    multiply(product, first_row, n_rows);
    sb_call_end(call);
    return SB_OK;
}

sb_status sb_q4_0_product_run(const sb_q4_0_product *product) {
    SB_RETURN_IF_REFUSED(check_scratch(product));
    SB_RETURN_IF_REFUSED(check_activations(product));
    SB_RETURN_IF_REFUSED(check_weights_and_output(product));
    const sb_call call = sb_call_begin(0);
    const sb_status status = prepare(product, 0, product->batch);
    multiply(product, 0, product->rows);
    sb_call_end(call);
    return status;
}

static sb_status run_contiguous(const void *weights, bool unpacked, const float *x, float *y, size_t batch,
                                size_t rows, size_t k, void *scratch) {
    return sb_q4_0_product_run(&(sb_q4_0_product){.weights = weights,
                                                  .unpacked = unpacked,
                                                  .x_type = SB_TYPE_F32,
                                                  .x = x,
                                                  .x_stride_bytes = sb_size_mul(k, sizeof *x),
                                                  .y = y,
                                                  .y_stride_bytes = sb_size_mul(rows, sizeof *y),
                                                  .batch = batch,
                                                  .rows = rows,
                                                  .k = k,
                                                  .scratch = scratch});
}

sb_status sb_q4_0_matmul(const void *packed, const float *x, float *y, size_t batch, size_t rows, size_t k,
                         void *scratch) {
    return run_contiguous(packed, false, x, y, batch, rows, k, scratch);
}

sb_status sb_q4_0_matvec(const void *blocks, const float *x, float *y, size_t rows, size_t k, void *scratch) {
    return run_contiguous(blocks, true, x, y, 1, rows, k, scratch);
}
