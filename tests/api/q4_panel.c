#include "tests/api/support.h"
#include "tests/check/layouts.h"

enum { MAX_ROWS = 64, K = 64, ROW_BYTES = K / SB_BLOCK_LENGTH * SB_Q4_0_BLOCK_BYTES };

/* Row r has the scale 0x3C00 + r, and the code r % 16 in column 1 and 15 - r % 16 in column 17. */
static void pack_marked_rows(uint8_t *panel, size_t rows, sb_panel_layout layout) {
    uint8_t blocks[MAX_ROWS][SB_Q4_0_BLOCK_BYTES] = {{0}};
    for (uint8_t r = 0; r < MAX_ROWS; r++) {
        blocks[r][0] = r;
        blocks[r][1] = 0x3C;
        blocks[r][3] = (uint8_t)(r % 16 | (15 - r % 16) << 4);
    }
    assert_status(sb_q4_0_to_panels(blocks, panel, rows, SB_BLOCK_LENGTH, layout), SB_OK);
}

Test(q4_panel, the_bytes_are_tracts) {
    uint8_t panel[MAX_ROWS * SB_Q4_0_BLOCK_BYTES];
    pack_marked_rows(panel, 4, (sb_panel_layout){4, 0, false});
    cr_assert_arr_eq(panel, ((uint8_t[]){0, 0x3C, 1, 0x3C, 2, 0x3C, 3, 0x3C, 0, 0, 0x10, 0x32}), 12);
    cr_assert_arr_eq(panel + 42, ((uint8_t[]){0xEF, 0xCD}), 2);

    pack_marked_rows(panel, 8, (sb_panel_layout){8, 2, true});
    cr_assert_arr_eq(panel + 4, ((uint8_t[]){0x20, 0x31, 0x64, 0x75}), 4);
    cr_assert_arr_eq(panel + 128, ((uint8_t[]){0, 0x3C, 1, 0x3C}), 4);

    /* Rows 18 and up are missing, so they repeat row 0. */
    pack_marked_rows(panel, 18, (sb_panel_layout){32, 16, false});
    cr_assert_arr_eq(panel + 34, ((uint8_t[]){17, 0x3C, 0, 0x3C}), 4);
    cr_assert_arr_eq(panel + 336, ((uint8_t[]){0xFF, 0xEE, 0xFD, 0xFC}), 4);
}

Test(q4_panel, a_panel_holds_the_values_of_its_blocks) {
    static uint8_t blocks[2 * MAX_ROWS * ROW_BYTES], panels[sizeof blocks], back[sizeof blocks];
    static float by_row[2 * MAX_ROWS][K], by_column[K * MAX_ROWS];
    static uint16_t halves[K * MAX_ROWS];
    random_bytes(&(rng){1}, blocks, sizeof blocks);
    assert_status(sb_q4_0_to_f32(blocks, by_row[0], sizeof by_row / sizeof(float)), SB_OK);

    for (const sb_panel_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        const size_t r = layout->rows;
        const size_t rows = 2 * r - 1;
        cr_assert_eq(sb_q4_0_panels_size(rows, K, *layout), 2 * r * ROW_BYTES);
        assert_status(sb_q4_0_to_panels(blocks, panels, rows, K, *layout), SB_OK);
        assert_status(sb_q4_0_panel_to_f32(panels + r * ROW_BYTES, by_column, K, *layout), SB_OK);
        assert_status(sb_q4_0_panel_to_f16(panels + r * ROW_BYTES, halves, K, *layout), SB_OK);
        for (size_t i = 0; i < K * r; i++) {
            const float expected = by_row[r + i % r < rows ? r + i % r : r][i / r];
            if (sb_bits_of(by_column[i]) != sb_bits_of(expected) || halves[i] != sb_narrow_f16(expected))
                cr_assert_fail("element %zu, " LAYOUT_FORMAT, i, LAYOUT_ARGUMENTS(*layout));
        }
        poison(back, sizeof back);
        assert_status(sb_q4_0_from_panels(panels, back, rows, K, *layout), SB_OK);
        cr_assert_arr_eq(back, blocks, rows * ROW_BYTES);
        cr_assert(is_poisoned(back + rows * ROW_BYTES, sizeof back - rows * ROW_BYTES));
    }
}

Test(q4_panel, refusals_leave_the_output_alone) {
    static const struct {
        size_t k;
        sb_panel_layout layout;
        sb_status status;
    } refused[] = {
        {32, {0, 0, false}, SB_BAD_LAYOUT},           {32, {3, 0, false}, SB_BAD_LAYOUT},
        {32, {16, 16, false}, SB_BAD_LAYOUT},         {32, {48, 16, true}, SB_BAD_LAYOUT},
        {32, {32, 0x80000010, false}, SB_BAD_LAYOUT}, {32, {32, 0x80000000, false}, SB_BAD_LAYOUT},
        {48, {32, 16, false}, SB_PARTIAL_BLOCK},      {SIZE_MAX / 32 + 1, {32, 16, false}, SB_SIZE_OVERFLOW},
    };
    const uint8_t src[64] = {0};
    float dst[64];
    poison(dst, sizeof dst);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        const size_t k = refused[i].k;
        const sb_panel_layout layout = refused[i].layout;
        assert_status(sb_q4_0_panel_to_f32(src, dst, k, layout), refused[i].status);
        assert_status(sb_q4_0_panel_to_f16(src, (uint16_t *)dst, k, layout), refused[i].status);
        assert_status(sb_q4_0_to_panels(src, dst, 1, k, layout), refused[i].status);
        assert_status(sb_q4_0_from_panels(src, dst, 1, k, layout), refused[i].status);
        cr_assert_eq(sb_q4_0_panels_size(1, k, layout), SIZE_MAX);
    }
    cr_assert_eq(sb_q4_0_panels_size(SIZE_MAX, 32, layouts[0]), SIZE_MAX);
    assert_status(sb_q4_0_to_panels(NULL, NULL, SIZE_MAX, 0, layouts[0]), SB_OK);
    cr_assert(is_poisoned(dst, sizeof dst));
}
