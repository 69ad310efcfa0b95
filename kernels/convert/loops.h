/* The flat and 2-D loops of every tier. A tier's file supplies the two functions declared here. */
#ifndef SB_KERNELS_CONVERT_LOOPS_H
#define SB_KERNELS_CONVERT_LOOPS_H

#include "kernels/registry.h"
#include "kernels/walk.h"

/* How many elements a whole step converts. */
SB_INLINE size_t lanes_of(sb_conversion conversion);

/* Converts `count` elements, at most lanes_of(conversion). */
SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion);

/* From this many floats, an array does not stay in the L1 cache, in L2, or in any cache. */
enum { BEYOND_L1_ELEMENTS = 16 << 10, BEYOND_L2_ELEMENTS = 256 << 10, BEYOND_CACHE_ELEMENTS = 2 << 20 };

/* A tier that gains from prefetching the floats of an array that is in some cache says from which length. */
#ifndef SB_CONVERT_PREFETCHES_FROM
#define SB_CONVERT_PREFETCHES_FROM(narrows) SIZE_MAX
#endif

/* A tier may name a function that takes over some long rows, and returns whether it did. */
#ifndef SB_CONVERT_SPECIAL_ROW
#define SB_CONVERT_SPECIAL_ROW(src, dst, n, conversion) false
#endif

SB_INLINE bool narrows(sb_conversion conversion) {
    return sb_src_bytes(conversion) > sb_dst_bytes(conversion);
}

typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    sb_conversion conversion;
} row_job;

SB_INLINE void row_step(const void *job, size_t i, size_t count, sb_store store) {
    const row_job *row = (const row_job *)job;
    convert_vector(row->src + i * sb_src_bytes(row->conversion), row->dst + i * sb_dst_bytes(row->conversion),
                   count, store, row->conversion);
}

SB_INLINE void prefetching_step(const void *job, size_t i, size_t count, sb_store store) {
    const row_job *row = (const row_job *)job;
    const uint8_t *floats = narrows(row->conversion) ? row->src : row->dst;
    sb_prefetch_lines(floats + i * sizeof(float), 1024, count * sizeof(float));
    row_step(job, i, count, store);
}

SB_INLINE void convert_row(sb_step *step, const void *src, void *dst, size_t n, sb_store store,
                           sb_conversion conversion) {
    const row_job row = {(const uint8_t *)src, (uint8_t *)dst, conversion};
    /* Only one side can be aligned, and the wider one has more accesses to split. */
    if (narrows(conversion) && store == SB_STORE_CACHED)
        sb_walk_apart(step, &row, src, sb_src_bytes(conversion), lanes_of(conversion), n, SB_STORE_CACHED);
    else
        sb_walk_apart(step, &row, dst, sb_dst_bytes(conversion), lanes_of(conversion), n, store);
}

/* Rows too short to align. A constant `cols` leaves no inner loop, mask or branch. */
SB_INLINE void convert_short_rows(sb_grid grid, size_t cols, sb_store store) {
    const size_t lanes = lanes_of(grid.conversion);
    SB_UNROLL(2)
    for (size_t r = 0; r < grid.rows; r++) {
        const row_job row = {grid.src + r * grid.src_stride_bytes, grid.dst + r * grid.dst_stride_bytes,
                             grid.conversion};
        size_t i = 0;
        SB_UNROLL(4)
        for (; cols - i >= lanes; i += lanes)
            row_step(&row, i, lanes, store);
        if (i < cols)
            row_step(&row, i, cols - i, SB_STORE_CACHED);
    }
}

SB_INLINE void convert_rows(sb_grid grid, sb_store store, sb_conversion conversion) {
    grid.conversion = conversion;
    if (grid.cols >= SB_ALIGN_FROM_VECTORS * lanes_of(conversion)) {
        const bool prefetch = sb_src_bytes(conversion) != sb_dst_bytes(conversion) &&
                              store == SB_STORE_CACHED && grid.rows * grid.cols < BEYOND_CACHE_ELEMENTS &&
                              grid.cols >= SB_CONVERT_PREFETCHES_FROM(narrows(conversion));
        for (size_t r = 0; r < grid.rows; r++) {
            const uint8_t *src = grid.src + r * grid.src_stride_bytes;
            uint8_t *dst = grid.dst + r * grid.dst_stride_bytes;
            if (prefetch)
                convert_row(prefetching_step, src, dst, grid.cols, SB_STORE_CACHED, conversion);
            else if (store == SB_STORE_STREAMING || !SB_CONVERT_SPECIAL_ROW(src, dst, grid.cols, conversion))
                convert_row(row_step, src, dst, grid.cols, store, conversion);
        }
        return;
    }
    /* Streaming part of a cache line is slower than not streaming at all. */
    const size_t row_bytes = grid.cols * sb_dst_bytes(conversion);
    if (store == SB_STORE_STREAMING &&
        ((uintptr_t)grid.dst | grid.dst_stride_bytes | row_bytes) % SB_CACHE_LINE == 0) {
        convert_short_rows(grid, grid.cols, SB_STORE_STREAMING);
        return;
    }
#define USUAL_WIDTH(cols)                                                                                    \
    case cols:                                                                                               \
        convert_short_rows(grid, cols, SB_STORE_CACHED);                                                     \
        break;
    switch (grid.cols) {
        USUAL_WIDTH(4)
        USUAL_WIDTH(6)
        USUAL_WIDTH(8)
        USUAL_WIDTH(12)
        USUAL_WIDTH(16)
        USUAL_WIDTH(24)
        USUAL_WIDTH(32)
    default:
        convert_short_rows(grid, grid.cols, SB_STORE_CACHED);
    }
#undef USUAL_WIDTH
}

SB_INLINE void convert_grid(const sb_grid *grid, sb_store store) {
    switch (grid->conversion) {
    case SB_F16_TO_F32:
        convert_rows(*grid, store, SB_F16_TO_F32);
        break;
    case SB_F32_TO_F16:
        convert_rows(*grid, store, SB_F32_TO_F16);
        break;
    case SB_BF16_TO_F32:
        convert_rows(*grid, store, SB_BF16_TO_F32);
        break;
    case SB_F32_TO_BF16:
        convert_rows(*grid, store, SB_F32_TO_BF16);
        break;
    case SB_F32_TO_F32:
        convert_rows(*grid, store, SB_F32_TO_F32);
        break;
    case SB_F16_TO_F16:
        convert_rows(*grid, store, SB_F16_TO_F16);
        break;
    }
}

static __attribute__((noinline)) void convert_as_grid(const void *src, void *dst, size_t n, sb_store store,
                                                      sb_conversion conversion, sb_grid_kernel *kernel) {
    const sb_grid grid = {(const uint8_t *)src, (uint8_t *)dst, 0, 0, 1, n, conversion};
    kernel(&grid, store);
}

/* A long array goes as a grid of one row, which leaves a short one a small function that saves no register.
 */
SB_INLINE void convert_flat(const void *src, void *dst, size_t n, sb_store store, sb_conversion conversion,
                            sb_grid_kernel *grid_kernel) {
    if (SB_UNLIKELY(n >= BEYOND_L1_ELEMENTS || (store == SB_STORE_STREAMING && n > 0)))
        convert_as_grid(src, dst, n, store, conversion, grid_kernel);
    else
        convert_row(row_step, src, dst, n, SB_STORE_CACHED, conversion);
}

/* Defines the family's five variants for a tier. */
#define SB_CONVERT_VARIANTS(tier)                                                                            \
    void sb_f16_to_f32_##tier(const void *src, void *dst, size_t n, sb_store store) {                        \
        convert_flat(src, dst, n, store, SB_F16_TO_F32, sb_convert_2d_##tier);                               \
    }                                                                                                        \
    void sb_f32_to_f16_##tier(const void *src, void *dst, size_t n, sb_store store) {                        \
        convert_flat(src, dst, n, store, SB_F32_TO_F16, sb_convert_2d_##tier);                               \
    }                                                                                                        \
    void sb_bf16_to_f32_##tier(const void *src, void *dst, size_t n, sb_store store) {                       \
        convert_flat(src, dst, n, store, SB_BF16_TO_F32, sb_convert_2d_##tier);                              \
    }                                                                                                        \
    void sb_f32_to_bf16_##tier(const void *src, void *dst, size_t n, sb_store store) {                       \
        convert_flat(src, dst, n, store, SB_F32_TO_BF16, sb_convert_2d_##tier);                              \
    }                                                                                                        \
    void sb_convert_2d_##tier(const sb_grid *grid, sb_store store) {                                         \
        convert_grid(grid, store);                                                                           \
    }

#endif
