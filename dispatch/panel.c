#include "dispatch/arguments.h"
#include "dispatch/call.h"
#include "dispatch/lookahead.h"

#include <string.h>

enum {
    /* A large output is assembled in pieces of this size and streamed from there, since the stores of a
     * transposition seldom fill whole cache lines in order. */
    STAGE_BYTES = 4096,
    /* Addresses this far apart share a set of the L1 cache, which has at least this many ways. */
    WAY_BYTES = 4096,
    WAYS = 8,
    /* A piece of this many columns is long enough to pay for its call. */
    LONG_PIECE = 128,
    /* A matrix that has this size with its panels comes from memory, and is packed with a lookahead. */
    PREFETCH_FROM_BYTES = 20 << 20,
    PREFETCHED_COLUMNS = 64,
};

static size_t element_bytes(sb_type type) {
    return type == SB_TYPE_F32 ? 4 : type == SB_TYPE_F16 ? 2 : 0;
}

static sb_conversion conversion_between(sb_type from, sb_type to) {
    if (from == SB_TYPE_F32)
        return to == SB_TYPE_F32 ? SB_F32_TO_F32 : SB_F32_TO_F16;
    return to == SB_TYPE_F32 ? SB_F16_TO_F32 : SB_F16_TO_F16;
}

size_t sb_panels_size(const sb_packing *packing) {
    if (!packing || packing->panel_rows == 0 || element_bytes(packing->panel_type) == 0)
        return SIZE_MAX;
    const size_t rows = sb_size_mul(sb_divide_up(packing->rows, packing->panel_rows), packing->panel_rows);
    return sb_size_mul(sb_size_mul(rows, packing->k), element_bytes(packing->panel_type));
}

static sb_status check_packing(const void *matrix, const void *panels, const sb_packing *p) {
    if (!p)
        return SB_NULL_POINTER;
    if (element_bytes(p->matrix_type) == 0 || element_bytes(p->panel_type) == 0)
        return SB_BAD_TYPE;
    if (p->panel_rows == 0 || (p->order != SB_ROW_MAJOR && p->order != SB_COLUMN_MAJOR))
        return SB_BAD_LAYOUT;
    SB_RETURN_IF_REFUSED(sb_check_buffer(panels, sb_panels_size(p)));
    const bool by_row = p->order == SB_ROW_MAJOR;
    return sb_check_strided(matrix, p->stride_bytes, by_row ? p->rows : p->k, by_row ? p->k : p->rows,
                            element_bytes(p->matrix_type));
}

typedef struct {
    sb_packing packing;
    const uint8_t *src;
    uint8_t *dst;
    size_t matrix_element_bytes;
    size_t column_bytes; /* of a panel */
    size_t lines;        /* of the matrix, to work on at once */
    sb_conversion conversion;
    sb_store store;
    sb_grid_kernel *convert;
    sb_transpose_kernel *transpose;
} transfer;

/* Some columns of the panel that starts at `row`. */
typedef struct {
    size_t row, rows, col, cols;
} piece;

SB_INLINE size_t matrix_offset(const transfer *t, piece at) {
    return t->packing.order == SB_ROW_MAJOR
               ? at.row * t->packing.stride_bytes + at.col * t->matrix_element_bytes
               : at.col * t->packing.stride_bytes + at.row * t->matrix_element_bytes;
}

SB_INLINE size_t panel_offset(const transfer *t, piece at) {
    return at.row * t->packing.k * element_bytes(t->packing.panel_type) + at.col * t->column_bytes;
}

SB_INLINE void pack_to(const transfer *t, piece at, uint8_t *dst) {
    if (at.rows < t->packing.panel_rows)
        memset(dst, 0, at.cols * t->column_bytes);
    const uint8_t *src = t->src + matrix_offset(t, at);
    const size_t stride = t->packing.stride_bytes;
    if (t->packing.order == SB_ROW_MAJOR)
        t->transpose(&(sb_grid){src, dst, stride, t->column_bytes, at.rows, at.cols, t->conversion});
    else
        t->convert(&(sb_grid){src, dst, stride, t->column_bytes, at.cols, at.rows, t->conversion},
                   SB_STORE_CACHED);
}

SB_INLINE void pack(const transfer *t, piece at) {
    pack_to(t, at, t->dst + panel_offset(t, at));
}

/* The pieces of a band land in one panel after another, which the hardware does not foresee. */
static void pack_prefetching(const transfer *t, piece at) {
    if (t->packing.order == SB_COLUMN_MAJOR)
        sb_prefetch_lines(t->dst + panel_offset(t, at), 2 * t->packing.k * t->column_bytes,
                          at.cols * t->column_bytes);
    pack(t, at);
}

static void pack_streaming(const transfer *t, piece at) {
    _Alignas(64) uint8_t stage[STAGE_BYTES];
    uint8_t *const dst = t->dst + panel_offset(t, at);
    const size_t bytes = at.cols * t->column_bytes;
    /* The lines at either end are shared with other pieces, and so do not stream. */
    sb_prefetch(dst, 0);
    sb_prefetch(dst, bytes - 1);
    pack_to(t, at, stage);
    /* A piece is short and seldom aligned, and the AVX2 variant streams those faster. */
    sb_grid_kernel *const copy = sb_convert_2d_for(sb_tiers_for_shape(true));
    copy(&(sb_grid){stage, dst, 0, 0, 1, bytes / 2, SB_F16_TO_F16}, SB_STORE_STREAMING);
}

SB_INLINE void unpack(const transfer *t, piece at) {
    const sb_grid grid = {t->src + panel_offset(t, at),
                          t->dst + matrix_offset(t, at),
                          t->column_bytes,
                          t->packing.stride_bytes,
                          at.cols,
                          at.rows,
                          t->conversion};
    if (t->packing.order == SB_COLUMN_MAJOR) {
        t->convert(&grid, t->store);
        return;
    }
    for (size_t row = 0; row < at.rows; row += t->lines) {
        sb_grid pass = grid;
        pass.src += row * element_bytes(t->packing.panel_type);
        pass.dst += row * t->packing.stride_bytes;
        pass.cols = sb_min_size(at.rows - row, t->lines);
        t->transpose(&pass);
    }
}

/* Visits every piece of at most `cols` columns, in the order in which the matrix is stored. */
SB_INLINE void for_each_piece(const transfer *t, size_t cols, bool prefetch,
                              void (*visit)(const transfer *, piece)) {
    const sb_packing *p = &t->packing;
    const bool by_row = p->order == SB_ROW_MAJOR;
    const size_t band = by_row ? p->k : cols;
    sb_lookahead lookahead =
        sb_lookahead_over(t->src, p->stride_bytes, (by_row ? p->k : p->rows) * t->matrix_element_bytes,
                          by_row ? p->panel_rows : cols);
    for (size_t first = 0; first < p->k; first += band) {
        for (size_t row = 0; row < p->rows; row += p->panel_rows) {
            for (size_t col = first; col < sb_min_size(first + band, p->k); col += cols) {
                const piece at = {row, sb_min_size(p->rows - row, p->panel_rows), col,
                                  sb_min_size(p->k - col, cols)};
                if (prefetch)
                    sb_look_ahead(&lookahead, at.rows * at.cols * t->matrix_element_bytes);
                visit(t, at);
            }
        }
    }
}

/* How many of a matrix's rows or columns can each keep a cache line in L1: few, at a power-of-two stride. */
static size_t lines_at_once(size_t stride_bytes) {
    return sb_min_size(WAYS * WAY_BYTES >> __builtin_ctzll(stride_bytes | WAY_BYTES), LONG_PIECE);
}

/* The columns of a piece. A column-major matrix goes in bands across all its panels, so that each column is
 * one sequential stream. A piece that is unpacked in several passes is kept short, to stay cached between
 * them. */
static size_t piece_columns(const transfer *t, bool to_panels) {
    const sb_packing *p = &t->packing;
    if (p->order == SB_COLUMN_MAJOR)
        return p->rows > p->panel_rows ? t->lines : p->k;
    return !to_panels && t->lines < p->panel_rows ? LONG_PIECE : p->k;
}

/* False if the panels are too tall for the stage. */
static bool pack_from_memory(const transfer *t) {
    /* Whole tiles, which are at most 16 columns wide on the tiers that stream. */
    const size_t staged_cols = STAGE_BYTES / t->column_bytes / 16 * 16;
    if (staged_cols == 0)
        return false;
    const size_t cols =
        t->packing.order == SB_ROW_MAJOR ? staged_cols : sb_min_size(staged_cols, PREFETCHED_COLUMNS);
    if (t->store == SB_STORE_STREAMING)
        for_each_piece(t, cols, true, pack_streaming);
    else
        for_each_piece(t, cols, true, pack_prefetching);
    return true;
}

SB_INLINE void run_transfer(const void *src, void *dst, const sb_packing *p, bool to_panels) {
    if (p->rows == 0 || p->k == 0)
        return;
    const sb_type from = to_panels ? p->matrix_type : p->panel_type;
    const sb_type to = to_panels ? p->panel_type : p->matrix_type;
    const size_t output_bytes = p->rows * p->k * element_bytes(to);
    const sb_call call = sb_call_begin(output_bytes);
    const size_t lines = lines_at_once(p->stride_bytes);
    /* AVX2's tiles have 8 rows where AVX-512's have 16, and do not widen halves that need no conversion. */
    const size_t rows_at_once = to_panels ? p->panel_rows : sb_min_size(p->panel_rows, lines);
    const bool suits_avx2 =
        rows_at_once == 4 || rows_at_once == 8 ||
        (to_panels && (rows_at_once == 6 || conversion_between(from, to) == SB_F16_TO_F16));
    const transfer t = {
        .packing = *p,
        .src = src,
        .dst = dst,
        .matrix_element_bytes = element_bytes(p->matrix_type),
        .column_bytes = p->panel_rows * element_bytes(p->panel_type),
        .lines = lines,
        .conversion = conversion_between(from, to),
        .store = call.store,
        .convert = sb_convert_2d_for(sb_tiers_for_rows_of(p->panel_rows)),
        .transpose = sb_transpose_for(sb_tiers_for_shape(suits_avx2)),
    };
    const size_t cols = piece_columns(&t, to_panels);
    const bool from_memory = call.store == SB_STORE_STREAMING ||
                             p->rows * p->k * element_bytes(from) + output_bytes >= PREFETCH_FROM_BYTES;
    if (!to_panels)
        for_each_piece(&t, cols, false, unpack);
    else if (!from_memory || !pack_from_memory(&t))
        for_each_piece(&t, cols, false, pack);
    sb_call_end(call);
}

sb_status sb_matrix_to_panels(const void *matrix, void *panels, const sb_packing *packing) {
    SB_RETURN_IF_REFUSED(check_packing(matrix, panels, packing));
    run_transfer(matrix, panels, packing, true);
    return SB_OK;
}

sb_status sb_panels_to_matrix(const void *panels, void *matrix, const sb_packing *packing) {
    SB_RETURN_IF_REFUSED(check_packing(matrix, panels, packing));
    run_transfer(panels, matrix, packing, false);
    return SB_OK;
}
