#include "tests/check/check.h"

static size_t element_bytes(sb_type type) {
    return type == SB_TYPE_F32 ? 4 : 2;
}

static const char *type_name(sb_type type) {
    return type == SB_TYPE_F32 ? "f32" : "f16";
}

/* The case's number picks the types, the order and the direction, so that each meets every panel height. */
static void run_packing(check *c, uint32_t panel_rows, size_t rows, size_t k) {
    const size_t index = check_index(c);
    const bool to_panels = index & 8;
    sb_packing p = {.rows = rows,
                    .k = k,
                    .order = index & 4 ? SB_COLUMN_MAJOR : SB_ROW_MAJOR,
                    .matrix_type = index & 1 ? SB_TYPE_F16 : SB_TYPE_F32,
                    .panel_type = index & 2 ? SB_TYPE_F16 : SB_TYPE_F32,
                    .panel_rows = panel_rows};
    const size_t matrix_bytes = element_bytes(p.matrix_type);
    const size_t panel_bytes = element_bytes(p.panel_type);
    const size_t runs = p.order == SB_ROW_MAJOR ? rows : k;
    const size_t run_length = p.order == SB_ROW_MAJOR ? k : rows;
    p.stride_bytes = check_stride(c, run_length * matrix_bytes, matrix_bytes);
    const size_t matrix_count = check_extent(runs, run_length, p.stride_bytes, matrix_bytes);
    const size_t panel_count = sb_panels_size(&p) / panel_bytes;

    const size_t src_bytes = to_panels ? matrix_bytes : panel_bytes;
    const size_t src_count = to_panels ? matrix_count : panel_count;
    void *src = check_input(c, "src", src_count, src_bytes);
    void *dst = check_output(c, "dst", to_panels ? panel_count : matrix_count,
                             to_panels ? panel_bytes : matrix_bytes);
    (src_bytes == 2 ? fill_edgy_f16 : fill_edgy_f32)(check_rng(c), src, src_count);
    check_describe(c, "%s-major %s matrix of %zu x %zu, stride %zu, %s %s panels of %u rows",
                   p.order == SB_ROW_MAJOR ? "row" : "column", type_name(p.matrix_type), rows, k,
                   p.stride_bytes, to_panels ? "to" : "from", type_name(p.panel_type), (unsigned)panel_rows);
    while (check_next_run(c))
        check_ok(c, (to_panels ? sb_matrix_to_panels : sb_panels_to_matrix)(src, dst, &p));
}

void check_transpose(check *c) {
    static const uint32_t heights[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 14, 15, 16, 17, 24, 28, 32, 48, 64, 70};
    while (check_next_case(c, COUNT_OF(heights) * 16 * 2)) {
        const uint32_t panel_rows = heights[check_index(c) / 16 % COUNT_OF(heights)];
        const size_t rows = random_below(check_rng(c), 2 * (size_t)panel_rows + 2);
        run_packing(c, panel_rows, rows, random_below(check_rng(c), panel_rows < 10 ? 280 : 90));
    }
}
