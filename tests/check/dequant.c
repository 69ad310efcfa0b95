#include "tests/check/check.h"
#include "tests/check/layouts.h"

#include <string.h>

static const char every_scale[] = "every scale with every code";
enum { SWEEP_SCALES = 4096, SWEEP_CHUNKS = 65536 / SWEEP_SCALES };

/* Half of the cases have finite scales only, since one that is not sends a whole group down another path. */
static void draw_scales(check *c, uint8_t *scales, size_t count, size_t stride_bytes, bool finite) {
    for (size_t i = 0; i < count; i++) {
        uint16_t scale = edgy_f16(check_rng(c));
        if (finite && (scale & 0x7C00) == 0x7C00)
            scale ^= 0x0400;
        memcpy(scales + i * stride_bytes, &scale, sizeof scale);
    }
}

/* 16 bytes in which each code is once a low nibble and once a high one. */
static void write_every_code(uint8_t *codes) {
    for (unsigned j = 0; j < 16; j++)
        codes[j] = (uint8_t)(j | (15 - j) << 4);
}

static void run_blocks(check *c, const void *src, size_t n, sb_type type) {
    void *dst = check_output(c, "dst", n, type == SB_TYPE_F32 ? 4 : 2);
    check_describe(c, "n=%zu", n);
    check_elementwise(c, SB_BLOCK_LENGTH);
    while (check_next_run(c))
        check_ok(c, type == SB_TYPE_F32 ? sb_q4_0_to_f32(src, dst, n) : sb_q4_0_to_f16(src, dst, n));
}

static void check_blocks(check *c, sb_type type) {
    while (check_next_case(c, 160)) {
        const size_t n_blocks = check_index(c) / 2;
        uint8_t *src = check_input(c, "block", n_blocks, SB_Q4_0_BLOCK_BYTES);
        random_bytes(check_rng(c), src, n_blocks * SB_Q4_0_BLOCK_BYTES);
        draw_scales(c, src, n_blocks, SB_Q4_0_BLOCK_BYTES, check_index(c) % 2);
        run_blocks(c, src, n_blocks * SB_BLOCK_LENGTH, type);
    }
    while (check_next_sweep(c, SWEEP_CHUNKS, every_scale)) {
        uint8_t *src = check_input(c, "block", SWEEP_SCALES, SB_Q4_0_BLOCK_BYTES);
        for (size_t i = 0; i < SWEEP_SCALES; i++) {
            const uint16_t scale = (uint16_t)(check_index(c) * SWEEP_SCALES + i);
            memcpy(src + i * SB_Q4_0_BLOCK_BYTES, &scale, sizeof scale);
            write_every_code(src + i * SB_Q4_0_BLOCK_BYTES + sizeof scale);
        }
        run_blocks(c, src, (size_t)SWEEP_SCALES * SB_BLOCK_LENGTH, type);
    }
}

static void run_panel(check *c, const void *src, size_t groups, sb_panel_layout layout, sb_type type) {
    const size_t k = groups * SB_BLOCK_LENGTH;
    void *dst = check_output(c, "dst", k * layout.rows, type == SB_TYPE_F32 ? 4 : 2);
    check_describe(c, "k=%zu, " LAYOUT_FORMAT, k, LAYOUT_ARGUMENTS(layout));
    check_elementwise(c, (size_t)layout.rows * SB_BLOCK_LENGTH);
    while (check_next_run(c))
        check_ok(c, type == SB_TYPE_F32 ? sb_q4_0_panel_to_f32(src, dst, k, layout)
                                        : sb_q4_0_panel_to_f16(src, dst, k, layout));
}

static void check_panels(check *c, sb_type type) {
    while (check_next_case(c, COUNT_OF(layouts) * 24)) {
        const sb_panel_layout layout = layouts[check_index(c) % COUNT_OF(layouts)];
        const size_t groups = check_index(c) / COUNT_OF(layouts) % 6;
        uint8_t *src = check_input(c, "group", groups, sb_group_bytes(layout));
        random_bytes(check_rng(c), src, groups * sb_group_bytes(layout));
        for (size_t g = 0; g < groups; g++)
            draw_scales(c, src + g * sb_group_bytes(layout) + sb_scales_offset(layout), layout.rows, 2,
                        random_below(check_rng(c), 2));
        run_panel(c, src, groups, layout, type);
    }
    while (check_next_sweep(c, (size_t)TRACT_LAYOUT_COUNT * SWEEP_CHUNKS, every_scale)) {
        const sb_panel_layout layout = layouts[check_index(c) / SWEEP_CHUNKS];
        const size_t groups = SWEEP_SCALES / layout.rows;
        uint8_t *src = check_input(c, "group", groups, sb_group_bytes(layout));
        for (size_t i = 0; i < SWEEP_SCALES; i++) {
            const uint16_t scale = (uint16_t)(check_index(c) * SWEEP_SCALES + i);
            memcpy(src + i / layout.rows * sb_group_bytes(layout) + sb_scales_offset(layout) +
                       2 * (i % layout.rows),
                   &scale, sizeof scale);
        }
        /* Every row meets code j in column j. */
        for (size_t g = 0; g < groups; g++)
            for (size_t col = 0; col < SB_BLOCK_LENGTH; col++)
                memset(src + g * sb_group_bytes(layout) + sb_record_offset(layout, col),
                       (int)(col % 16 * 0x11), layout.rows / 2);
        run_panel(c, src, groups, layout, type);
    }
}

void check_q4_0_to_f32(check *c) {
    check_blocks(c, SB_TYPE_F32);
}

void check_q4_0_to_f16(check *c) {
    check_blocks(c, SB_TYPE_F16);
}

void check_q4_0_panel_to_f32(check *c) {
    check_panels(c, SB_TYPE_F32);
}

void check_q4_0_panel_to_f16(check *c) {
    check_panels(c, SB_TYPE_F16);
}
