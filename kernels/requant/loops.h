/* The loops of the integer and the float epilogue on every tier. Include the tier's file from lanes/ first,
 * and define `compute` afterwards.
 *
 * `compute` derives its constants from m, s and post each time. Every loop here holds those three fixed, so
 * the compiler hoists that work: along a row when they are per tensor or per row, and down a band of rows
 * when they are per column. */
#ifndef SB_KERNELS_REQUANT_LOOPS_H
#define SB_KERNELS_REQUANT_LOOPS_H

#include "kernels/registry.h"
#include "kernels/walk.h"

SB_INLINE vector compute(vector t, vector m, vector s, vector post, sb_recipe recipe);

typedef struct {
    const int32_t *src;
    uint8_t *dst;
    int32_t multiplier, shift, post;
    int32_t bias;
    const int32_t *column_bias;
} row_job;

SB_INLINE vector along_row(row_job row, size_t i, size_t count, sb_recipe recipe) {
    vector t = add_lanes(load_lanes(row.src + i, count), splat(row.bias));
    if (row.column_bias)
        t = add_lanes(t, load_lanes(row.column_bias + i, count));
    return compute(t, splat(row.multiplier), splat(row.shift), splat(row.post), recipe);
}

/* Elements i to end - 1, a vector at a time. */
SB_INLINE void run_singly(row_job row, size_t i, size_t end, sb_recipe recipe) {
    for (; end - i >= lanes(); i += lanes())
        store_one(row.dst + i * recipe.bytes, along_row(row, i, lanes(), recipe), lanes(), recipe);
    if (i < end)
        store_one(row.dst + i * recipe.bytes, along_row(row, i, end - i, recipe), end - i, recipe);
}

/* Elements i to end - 1. Four vectors at a time share the work of narrowing. */
SB_INLINE void run_row(row_job row, size_t i, size_t end, sb_store store, sb_recipe recipe) {
    const size_t n = lanes();
    for (; end - i >= 4 * n; i += 4 * n) {
        const vector a = along_row(row, i, n, recipe);
        const vector b = along_row(row, i + n, n, recipe);
        const vector c = along_row(row, i + 2 * n, n, recipe);
        const vector d = along_row(row, i + 3 * n, n, recipe);
        store_run(row.dst + i * recipe.bytes, a, b, c, d, store, recipe);
    }
    run_singly(row, i, end, recipe);
}

SB_INLINE void run_flat(const void *src, void *dst, size_t n, const sb_requant_plan *plan, sb_store store,
                        sb_recipe recipe) {
    const row_job row = {
        (const int32_t *)src, (uint8_t *)dst, plan->multiplier, plan->shift, plan->post, 0, NULL};
    size_t head = 0;
    if (n >= 2 * SB_ALIGN_FROM_VECTORS * lanes()) {
        /* A narrow output has far fewer stores than loads, so unless it streams, the loads get aligned. */
        head = store == SB_STORE_STREAMING || recipe.bytes == 4
                   ? sb_elements_to_align(dst, recipe.bytes, 4 * lanes())
                   : sb_elements_to_align(src, sizeof *row.src, lanes());
        run_singly(row, 0, head, recipe);
    } else {
        store = SB_STORE_CACHED;
    }
    run_row(row, head, n, store, recipe);
}

SB_INLINE void run_rows(sb_tile tile, sb_requant_plan plan, sb_recipe recipe) {
    for (size_t r = 0; r < tile.rows; r++) {
        const size_t channel = tile.first_channel + r;
        const row_job row = {sb_src_row(&tile, r),
                             sb_dst_row(&tile, r),
                             sb_word_or(plan.multipliers, channel, plan.multiplier),
                             sb_word_or(plan.shifts, channel, plan.shift),
                             sb_word_or(plan.posts, channel, plan.post),
                             sb_word_or(tile.row_bias, r, 0),
                             tile.column_bias};
        run_row(row, 0, tile.cols, SB_STORE_CACHED, recipe);
    }
}

SB_INLINE vector load_or(const void *words, size_t i, size_t count, int32_t otherwise) {
    return words ? load_lanes((const int32_t *)words + i, count) : splat(otherwise);
}

SB_INLINE vector down_column(const sb_tile *band, size_t r, size_t col, size_t count, vector column_bias) {
    const vector t = add_lanes(load_lanes(sb_src_row(band, r) + col, count), column_bias);
    return add_lanes(t, splat(sb_word_at(band->row_bias, r)));
}

/* `count` columns of a band, whose row_bias is not null. Four rows at a time share the work of narrowing. */
SB_INLINE void run_strip(const sb_tile *band, const sb_requant_plan *plan, size_t col, size_t count,
                         bool whole, sb_recipe recipe) {
    const size_t channel = band->first_channel + col;
    const vector m = load_or(plan->multipliers, channel, count, plan->multiplier);
    const vector s = load_or(plan->shifts, channel, count, plan->shift);
    const vector post = load_or(plan->posts, channel, count, plan->post);
    const vector bias = load_or(band->column_bias, col, count, 0);
    size_t r = 0;
    for (; whole && band->rows - r >= 4; r += 4) {
        const vector a = compute(down_column(band, r, col, count, bias), m, s, post, recipe);
        const vector b = compute(down_column(band, r + 1, col, count, bias), m, s, post, recipe);
        const vector c = compute(down_column(band, r + 2, col, count, bias), m, s, post, recipe);
        const vector d = compute(down_column(band, r + 3, col, count, bias), m, s, post, recipe);
        store_rows(sb_dst_row(band, r) + col * recipe.bytes, band->dst_stride_bytes, a, b, c, d, recipe);
    }
    for (; r < band->rows; r++)
        store_one(sb_dst_row(band, r) + col * recipe.bytes,
                  compute(down_column(band, r, col, count, bias), m, s, post, recipe), count, recipe);
}

/* A band is as tall as L1 allows even when the stride is a power of two and the rows compete for sets. */
enum { MIN_BAND_ROWS = 8, MAX_BAND_ROWS = 64, BAND_BYTES = 16 << 10 };

SB_INLINE void run_columns(sb_tile tile, sb_requant_plan plan, sb_recipe recipe) {
    static const int32_t no_bias[MAX_BAND_ROWS] = {0};
    size_t band_rows = MAX_BAND_ROWS;
    while (band_rows > MIN_BAND_ROWS && tile.src_stride_bytes > BAND_BYTES / band_rows)
        band_rows /= 2;
    for (size_t r = 0; r < tile.rows; r += band_rows) {
        sb_tile band = tile;
        band.src = sb_src_row(&tile, r);
        band.dst = sb_dst_row(&tile, r);
        band.rows = sb_min_size(band_rows, tile.rows - r);
        band.row_bias = tile.row_bias ? tile.row_bias + r : no_bias;
        size_t col = 0;
        for (; tile.cols - col >= lanes(); col += lanes())
            run_strip(&band, &plan, col, lanes(), true, recipe);
        if (col < tile.cols)
            run_strip(&band, &plan, col, tile.cols - col, false, recipe);
    }
}

/* Per-tensor parameters suit either order, and short rows are better taken four at a time. */
SB_INLINE void run_tile(const sb_tile *tile, const sb_requant_plan *plan, sb_recipe recipe) {
    if (plan->axis == SB_PER_COLUMN ||
        (plan->axis == SB_PER_TENSOR && tile->rows >= 4 && tile->cols < SB_ALIGN_FROM_VECTORS * lanes()))
        run_columns(*tile, *plan, recipe);
    else
        run_rows(*tile, *plan, recipe);
}

#endif
