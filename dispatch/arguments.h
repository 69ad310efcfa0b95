/* Argument checks that the families share. */
#ifndef SB_DISPATCH_ARGUMENTS_H
#define SB_DISPATCH_ARGUMENTS_H

#include "kernels/kernel.h"

#define SB_RETURN_IF_REFUSED(check)                                                                          \
    do {                                                                                                     \
        const sb_status refusal = (check);                                                                   \
        if (SB_UNLIKELY(refusal != SB_OK))                                                                   \
            return refusal;                                                                                  \
    } while (0)

/* Size arithmetic in which SIZE_MAX means overflow and stays so, unless it is multiplied by zero. No object
 * is larger than PTRDIFF_MAX, so anything above that counts as overflow. */
static inline size_t sb_size_mul(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) || product > PTRDIFF_MAX ? SIZE_MAX : product;
}

static inline size_t sb_size_add(size_t a, size_t b) {
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) || sum > PTRDIFF_MAX ? SIZE_MAX : sum;
}

static inline size_t sb_divide_up(size_t count, size_t group) {
    return count / group + (count % group != 0);
}

/* `bytes` comes from sb_size_mul or sb_size_add. An empty buffer may be null. */
static inline sb_status sb_check_buffer(const void *buffer, size_t bytes) {
    if (SB_UNLIKELY(bytes == SIZE_MAX))
        return SB_SIZE_OVERFLOW;
    return SB_UNLIKELY(!buffer) && bytes != 0 ? SB_NULL_POINTER : SB_OK;
}

/* Two buffers of n elements, the wider of which has `element_bytes`. */
static inline sb_status sb_check_pair(const void *a, const void *b, size_t n, size_t element_bytes) {
    if (SB_UNLIKELY(n > PTRDIFF_MAX / element_bytes))
        return SB_SIZE_OVERFLOW;
    if (SB_UNLIKELY(!a) || SB_UNLIKELY(!b))
        return n == 0 ? SB_OK : SB_NULL_POINTER;
    return SB_OK;
}

/* n values in quantised blocks at `blocks`, and as elements of `value_bytes` each at `values`. */
static inline sb_status sb_check_blocks(const void *blocks, const void *values, size_t value_bytes,
                                        size_t n) {
    return n % SB_BLOCK_LENGTH == 0 ? sb_check_pair(blocks, values, n, value_bytes) : SB_PARTIAL_BLOCK;
}

/* `rows` runs of `cols` elements, each starting `stride_bytes` after the one before. */
static inline sb_status sb_check_strided(const void *buffer, size_t stride_bytes, size_t rows, size_t cols,
                                         size_t element_bytes) {
    if (rows == 0 || cols == 0)
        return SB_OK;
    const size_t row_bytes = sb_size_mul(cols, element_bytes);
    if (row_bytes == SIZE_MAX)
        return SB_SIZE_OVERFLOW;
    if (stride_bytes < row_bytes || (stride_bytes & (element_bytes - 1)) != 0)
        return SB_BAD_STRIDE;
    return sb_check_buffer(buffer, sb_size_add(sb_size_mul(rows - 1, stride_bytes), row_bytes));
}

#endif
