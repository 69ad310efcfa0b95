#include "tests/check/check.h"
#include "tests/check/layouts.h"

static void check_repacking(check *c, bool to_panels) {
    while (check_next_case(c, COUNT_OF(layouts) * 24)) {
        const sb_panel_layout layout = layouts[check_index(c) % COUNT_OF(layouts)];
        const size_t rows = random_below(check_rng(c), 3 * (size_t)layout.rows);
        const size_t k = random_below(check_rng(c), 4) * SB_BLOCK_LENGTH;
        const size_t block_bytes = rows * sb_q4_0_size(k);
        const size_t panel_bytes = sb_q4_0_panels_size(rows, k, layout);
        void *src = check_input(c, "src", to_panels ? block_bytes : panel_bytes, 1);
        void *dst = check_output(c, "dst", to_panels ? panel_bytes : block_bytes, 1);
        random_bytes(check_rng(c), src, to_panels ? block_bytes : panel_bytes);
        check_describe(c, "%zu x %zu, " LAYOUT_FORMAT, rows, k, LAYOUT_ARGUMENTS(layout));
        while (check_next_run(c))
            check_ok(c, (to_panels ? sb_q4_0_to_panels : sb_q4_0_from_panels)(src, dst, rows, k, layout));
    }
}

void check_q4_0_to_panels(check *c) {
    check_repacking(c, true);
}

void check_q4_0_from_panels(check *c) {
    check_repacking(c, false);
}
