#include "tests/api/support.h"

Test(table, every_byte_finds_its_entry_at_every_position) {
    enum { N = 4 * 64 + EVERY_POSITION };
    uint8_t table[SB_TABLE_BYTES];
    for (size_t i = 0; i < SB_TABLE_BYTES; i++)
        table[i] = (uint8_t)(i * i * 2 + i * 77 + 5); /* a permutation */
    FOR_EACH_HOST (host) {
        for (size_t first = 0; first < SB_TABLE_BYTES; first++) {
            uint8_t data[N];
            for (size_t i = 0; i < N; i++)
                data[i] = (uint8_t)(first + i);
            sb_apply_table(data, data, N, table);
            for (size_t i = 0; i < N; i++)
                if (data[i] != table[(uint8_t)(first + i)])
                    cr_assert_fail("byte %zu at %zu on %s", (first + i) % 256, i, host.name);
        }
        sb_apply_table(NULL, NULL, 0, NULL);
    }
}
