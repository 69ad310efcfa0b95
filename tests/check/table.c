#include "tests/check/check.h"

void check_apply_table(check *c) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        const size_t n = check_length(c);
        uint8_t *table = check_input(c, "table", SB_TABLE_BYTES, 1);
        uint8_t *dst = check_output(c, "dst", n, 1);
        uint8_t *src = random_below(check_rng(c), 4) ? check_input(c, "src", n, 1) : dst;
        random_bytes(check_rng(c), table, SB_TABLE_BYTES);
        random_bytes(check_rng(c), src, n);
        check_describe(c, "n=%zu%s", n, src == dst ? ", in place" : "");
        while (check_next_run(c))
            sb_apply_table(src, dst, n, table);
    }
}
