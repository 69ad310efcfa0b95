/* The loops of the integer and the float epilogue on every tier. Before including this, a tier's file has
 * included its header from lanes/ and defined
 *
 *   constants                      what its step needs for a vector of channels,
 *   derive(m, s, post, recipe)     which makes them from each lane's parameters, and
 *   compute(t, constants, recipe)  the step, whose result recipe.h describes.
 *
 * One derivation serves a whole row when the parameters are per tensor or per row, and a band of rows when
 * they are per column. */
#ifndef SB_KERNELS_REQUANT_LOOPS_H
#define SB_KERNELS_REQUANT_LOOPS_H

#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE constants derive_uniform(int32_t m, int32_t s, int32_t post, sb_recipe recipe) {
    recipe.uniform = true;
    return derive(splat(m), splat(s), splat(post), recipe);
}

typedef struct {
    const int32_t *src;
    uint8_t *dst;
    int32_t bias;
    const int32_t *column_bias;
    bool prefetch;
} row_job;

/* With this much work per cache line, the hardware prefetcher alone does not keep up with an input beyond L2.
 */
enum { PREFETCH_FROM_ELEMENTS = 1 << 18, PREFETCH_AHEAD_BYTES = 4096, PREFETCH_AHEAD_IN_BAND_BYTES = 512 };

SB_INLINE void prefetch_four_vectors(const int32_t *src) {
    for (size_t byte = 0; byte < 4 * lanes() * sizeof *src; byte += SB_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)src + PREFETCH_AHEAD_BYTES + byte));
}

SB_INLINE vector along_row(row_job row, size_t i, size_t count) {
    const vector t = add_lanes(load_lanes(row.src + i, count), splat(row.bias));
    return row.column_bias ? add_lanes(t, load_lanes(row.column_bias + i, count)) : t;
}

/* Elements i to end - 1, a vector at a time. */
SB_INLINE void run_singly(row_job row, size_t i, size_t end, constants k, sb_recipe recipe) {
    SB_UNROLL(1)
    for (; end - i >= lanes(); i += lanes())
        store_one(row.dst + i * recipe.bytes, compute(along_row(row, i, lanes()), k, recipe), lanes(),
                  recipe);
    if (i < end)
        store_one(row.dst + i * recipe.bytes, compute(along_row(row, i, end - i), k, recipe), end - i,
                  recipe);
}

/* Elements i to end - 1. Four vectors at a time share the work of narrowing. */
SB_INLINE void run_row(row_job row, size_t i, size_t end, sb_store store, constants k, sb_recipe recipe) {
    const size_t n = lanes();
    for (; end - i >= 4 * n; i += 4 * n) {
        if (row.prefetch)
            prefetch_four_vectors(row.src + i);
        const vector a = along_row(row, i, n), b = along_row(row, i + n, n);
        const vector c = along_row(row, i + 2 * n, n), d = along_row(row, i + 3 * n, n);
        store_run(row.dst + i * recipe.bytes, compute(a, k, recipe), compute(b, k, recipe),
                  compute(c, k, recipe), compute(d, k, recipe), store, recipe);
    }
    run_singly(row, i, end, k, recipe);
}

enum { ALIGN_FROM_VECTORS = 32 };

/* A narrow output has far fewer stores than loads, so unless it streams, the loads get aligned. */
SB_INLINE size_t elements_to_align(const void *src, const void *dst, sb_store store, sb_recipe recipe) {
    return store == SB_STORE_STREAMING || recipe.bytes == 4
               ? sb_elements_to_align(dst, recipe.bytes, 4 * lanes())
               : sb_elements_to_align(src, sizeof(int32_t), lanes());
}

SB_INLINE void run_flat(const void *src, void *dst, size_t n, const sb_requant_plan *plan, sb_store store,
                        sb_recipe recipe) {
    const row_job row = {(const int32_t *)src, (uint8_t *)dst, 0, NULL, n >= PREFETCH_FROM_ELEMENTS};
    const constants k = derive_uniform(plan->multiplier, plan->shift, plan->post, recipe);
    size_t head = 0;
    if (n >= ALIGN_FROM_VECTORS * lanes()) {
        head = elements_to_align(src, dst, store, recipe);
        run_singly(row, 0, head, k, recipe);
    } else {
        store = SB_STORE_CACHED;
    }
    run_row(row, head, n, store, k, recipe);
}

SB_INLINE void run_rows(sb_tile tile, sb_requant_plan plan, sb_recipe recipe) {
    for (size_t r = 0; r < tile.rows; r++) {
        const row_job row = {sb_src_row(&tile, r), sb_dst_row(&tile, r), sb_word_or(tile.row_bias, r, 0),
                             tile.column_bias,
                             tile.rows * tile.cols >= PREFETCH_FROM_ELEMENTS &&
                                 tile.src_stride_bytes == tile.cols * sizeof *tile.src};
        const size_t channel = tile.first_channel + r;
        const constants k = derive_uniform(sb_word_or(plan.multipliers, channel, plan.multiplier),
                                           sb_word_or(plan.shifts, channel, plan.shift),
                                           sb_word_or(plan.posts, channel, plan.post), recipe);
        run_row(row, 0, tile.cols, SB_STORE_CACHED, k, recipe);
    }
}

SB_INLINE vector load_or(const void *words, size_t i, size_t count, int32_t otherwise) {
    return words ? load_lanes((const int32_t *)words + i, count) : splat(otherwise);
}

SB_INLINE constants derive_columns(const sb_requant_plan *plan, size_t channel, size_t count,
                                   sb_recipe recipe) {
    return derive(load_or(plan->multipliers, channel, count, plan->multiplier),
                  load_or(plan->shifts, channel, count, plan->shift),
                  load_or(plan->posts, channel, count, plan->post), recipe);
}

SB_INLINE vector down_column(const sb_tile *band, size_t r, size_t col, size_t count, vector column_bias) {
    const vector t = add_lanes(load_lanes(sb_src_row(band, r) + col, count), column_bias);
    return add_lanes(t, splat(sb_word_at(band->row_bias, r)));
}

/* `count` columns of a band, whose row_bias is not null. Four rows at a time share the work of narrowing. */
SB_INLINE void run_strip(const sb_tile *band, const sb_requant_plan *plan, size_t col, size_t count,
                         bool in_fours, bool prefetch, sb_recipe recipe) {
    const constants k = derive_columns(plan, band->first_channel + col, count, recipe);
    const vector bias = load_or(band->column_bias, col, count, 0);
    if (prefetch && col * sizeof *band->src % SB_CACHE_LINE == 0)
        for (size_t r = 0; r < band->rows; r++)
            __builtin_prefetch(
                (const void *)((uintptr_t)(sb_src_row(band, r) + col) + PREFETCH_AHEAD_IN_BAND_BYTES));
    size_t r = 0;
    for (; in_fours && band->rows - r >= 4; r += 4) {
        const vector a = compute(down_column(band, r, col, count, bias), k, recipe);
        const vector b = compute(down_column(band, r + 1, col, count, bias), k, recipe);
        const vector c = compute(down_column(band, r + 2, col, count, bias), k, recipe);
        const vector d = compute(down_column(band, r + 3, col, count, bias), k, recipe);
        store_rows(sb_dst_row(band, r) + col * recipe.bytes, band->dst_stride_bytes, a, b, c, d, count,
                   recipe);
    }
    SB_UNROLL(1)
    for (; r < band->rows; r++)
        store_one(sb_dst_row(band, r) + col * recipe.bytes,
                  compute(down_column(band, r, col, count, bias), k, recipe), count, recipe);
}

/* A band is as tall as L1 allows even when the stride is a power of two and the rows compete for sets. */
enum { MIN_BAND_ROWS = 8, MAX_BAND_ROWS = 64, BAND_BYTES = 16 << 10 };

SB_INLINE void run_columns(sb_tile tile, sb_requant_plan plan, size_t first_col, sb_recipe recipe) {
    static const int32_t no_bias[MAX_BAND_ROWS] = {0};
    const bool prefetch = tile.rows * tile.cols >= PREFETCH_FROM_ELEMENTS;
    size_t band_rows = MAX_BAND_ROWS;
    while (band_rows > MIN_BAND_ROWS && tile.src_stride_bytes > BAND_BYTES / band_rows)
        band_rows /= 2;
    for (size_t r = 0; r < tile.rows; r += band_rows) {
        sb_tile band = tile;
        band.src = sb_src_row(&tile, r);
        band.dst = sb_dst_row(&tile, r);
        band.rows = sb_min_size(band_rows, tile.rows - r);
        band.row_bias = tile.row_bias ? tile.row_bias + r : no_bias;
        size_t col = first_col;
        for (; tile.cols - col >= lanes(); col += lanes())
            run_strip(&band, &plan, col, lanes(), true, prefetch, recipe);
        if (col < tile.cols)
            run_strip(&band, &plan, col, tile.cols - col, HAS_MASKED_STORES, false, recipe);
    }
}

SB_INLINE vector with_own_constants(row_job row, size_t col, const sb_requant_plan *plan,
                                    size_t first_channel, sb_recipe recipe) {
    return compute(along_row(row, col, lanes()), derive_columns(plan, first_channel + col, lanes(), recipe),
                   recipe);
}

/* A matrix-vector product has no rows to share constants or narrowing between, so it goes along its one row.
 * Returns the columns done. */
SB_INLINE size_t run_only_row(sb_tile tile, sb_requant_plan plan, sb_recipe recipe) {
    const row_job row = {tile.src, (uint8_t *)tile.dst, sb_word_or(tile.row_bias, 0, 0), tile.column_bias,
                         false};
    const size_t n = lanes();
    size_t col = 0;
    for (; tile.cols - col >= 4 * n; col += 4 * n) {
        const vector a = with_own_constants(row, col, &plan, tile.first_channel, recipe);
        const vector b = with_own_constants(row, col + n, &plan, tile.first_channel, recipe);
        const vector c = with_own_constants(row, col + 2 * n, &plan, tile.first_channel, recipe);
        const vector d = with_own_constants(row, col + 3 * n, &plan, tile.first_channel, recipe);
        store_run(row.dst + col * recipe.bytes, a, b, c, d, SB_STORE_CACHED, recipe);
    }
    return col;
}

/* Per-tensor parameters suit either order, and short rows are better taken four at a time. */
SB_INLINE void run_tile(const sb_tile *tile, const sb_requant_plan *plan, sb_recipe recipe) {
    const bool short_rows = tile->rows >= 4 && tile->cols < SB_ALIGN_FROM_VECTORS * lanes();
    if (plan->axis == SB_PER_COLUMN || (plan->axis == SB_PER_TENSOR && short_rows))
        run_columns(*tile, *plan,
                    tile->rows == 1 && recipe.bytes == 1 ? run_only_row(*tile, *plan, recipe) : 0, recipe);
    else
        run_rows(*tile, *plan, recipe);
}

#endif
