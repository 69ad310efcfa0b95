#include "bench/bench.h"

typedef struct {
    const void *src;
    void *dst;
    sb_packing packing;
} packing_args;

static void call_pack(void *args) {
    const packing_args *a = args;
    sb_matrix_to_panels(a->src, a->dst, &a->packing);
}

static void call_unpack(void *args) {
    const packing_args *a = args;
    sb_panels_to_matrix(a->src, a->dst, &a->packing);
}

static size_t element_bytes(sb_type type) {
    return type == SB_TYPE_F32 ? 4 : 2;
}

/* Whole panels of a matrix that is about square; k is a power of two, as it often is in a model. */
static void shape(sb_packing *p, size_t n) {
    const size_t columns = (n + p->panel_rows - 1) / p->panel_rows;
    for (p->k = 1; p->k * p->k < n && 2 * p->k <= columns;)
        p->k *= 2;
    p->rows = columns / p->k * p->panel_rows;
    p->stride_bytes = (p->order == SB_ROW_MAJOR ? p->k : p->rows) * element_bytes(p->matrix_type);
}

static void time_packing(bench *b, sb_packing p, bool to_panels) {
    const sb_type from = to_panels ? p.matrix_type : p.panel_type;
    const sb_type to = to_panels ? p.panel_type : p.matrix_type;
    for (bench_size size; bench_next_size(b, p.panel_rows, &size);) {
        if (!bench_begin(b, size, "%s %s f%zu to f%zu r%u", to_panels ? "pack" : "unpack",
                         p.order == SB_ROW_MAJOR ? "rows" : "cols", 8 * element_bytes(from),
                         8 * element_bytes(to), (unsigned)p.panel_rows))
            continue;
        shape(&p, size.n);
        const size_t n = p.rows * p.k;
        void *src = bench_alloc(b, n, element_bytes(from));
        bench_fill(b, src, n, from);
        packing_args args = {src, bench_alloc(b, n, element_bytes(to)), p};
        bench_run(b, &(bench_row){.run = to_panels ? call_pack : call_unpack,
                                  .args = &args,
                                  .input = src,
                                  .output = args.dst,
                                  .input_bytes = n * element_bytes(from),
                                  .output_bytes = n * element_bytes(to),
                                  .work = (double)n});
    }
}

void bench_transpose(bench *b) {
    static const uint32_t heights[] = {32, 6, 8, 24};
    static const sb_type types[][2] = {{SB_TYPE_F16, SB_TYPE_F32},
                                       {SB_TYPE_F32, SB_TYPE_F16},
                                       {SB_TYPE_F32, SB_TYPE_F32},
                                       {SB_TYPE_F16, SB_TYPE_F16}};
    const bool all = bench_is_sweep(b);
    for (size_t h = 0; h < (all ? COUNT_OF(heights) : 1); h++) {
        for (size_t t = 0; t < (all ? COUNT_OF(types) : 1); t++) {
            for (sb_order order = SB_ROW_MAJOR; order <= SB_COLUMN_MAJOR; order++) {
                const sb_packing p = {.order = order,
                                      .matrix_type = types[t][0],
                                      .panel_type = types[t][1],
                                      .panel_rows = heights[h]};
                time_packing(b, p, true);
                if (all && h == 0)
                    time_packing(b, p, false);
            }
        }
    }
}
