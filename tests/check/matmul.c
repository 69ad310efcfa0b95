/* Packed weights and scratch are not ABI, so they stay out of the digests: each case goes on to an output
 * that is. */
#include "tests/check/check.h"

#include "kernels/floats.h"

/* Every width of a first, second and third panel. */
enum { EVERY_ROW_COUNT = 3 * SB_Q4_0_ROW_GROUP + 2 };

/* Ordinary blocks show the order of the sum, which one NaN or huge scale would hide. Extreme ones fill a
 * block with one code, which is what overflows a narrow sum. */
typedef enum { ORDINARY, EXTREME_CODES, EDGY_SCALES, FLAVOUR_COUNT } flavour;

static void fill_blocks(rng *r, uint8_t *dst, size_t n_blocks, size_t block_bytes, flavour kind) {
    static const uint8_t extremes[] = {0x00, 0xFF, 0x80, 0x7F, 0x0F, 0xF0};
    for (size_t block = 0; block < n_blocks; block++, dst += block_bytes) {
        float value;
        fill_typical_f32(r, &value, 1);
        const uint16_t scale = kind == EDGY_SCALES ? edgy_f16(r) : sb_narrow_f16(value);
        memcpy(dst, &scale, sizeof scale);
        if (kind == EXTREME_CODES)
            memset(dst + sizeof scale, RANDOM_PICK(r, extremes), block_bytes - sizeof scale);
        else
            random_bytes(r, dst + sizeof scale, block_bytes - sizeof scale);
    }
}

static void *draw_weights(check *c, size_t rows, size_t k, flavour kind) {
    const size_t n_blocks = rows * (k / SB_BLOCK_LENGTH);
    uint8_t *blocks = check_input(c, "weights", n_blocks, SB_Q4_0_BLOCK_BYTES);
    fill_blocks(check_rng(c), blocks, n_blocks, SB_Q4_0_BLOCK_BYTES, kind);
    return blocks;
}

static size_t draw_k(check *c, size_t most_blocks) {
    return (1 + random_below(check_rng(c), most_blocks)) * SB_BLOCK_LENGTH;
}

static void draw_activations(check *c, sb_q4_0_product *p, flavour kind) {
    rng *r = check_rng(c);
    const size_t n_blocks = p->k / SB_BLOCK_LENGTH;
    const size_t unit = p->x_type == SB_TYPE_F32 ? sizeof(float) : 1;
    const size_t length = p->x_type == SB_TYPE_F32 ? p->k : n_blocks * SB_Q8_0_BLOCK_BYTES;
    p->x_stride_bytes = check_stride(c, length * unit, unit);
    uint8_t *x = check_input(c, "x", check_extent(p->batch, length, p->x_stride_bytes, unit), unit);
    p->x = x;
    for (size_t vector = 0; vector < p->batch && p->k > 0; vector++) {
        void *start = x + vector * p->x_stride_bytes;
        if (p->x_type == SB_TYPE_Q8_0) {
            fill_blocks(r, start, n_blocks, SB_Q8_0_BLOCK_BYTES, kind);
            continue;
        }
        fill_typical_f32(r, start, p->k);
        if (kind == EDGY_SCALES)
            fill_edgy_f32(r, (float *)start + random_below(r, p->k), 1);
    }
}

/* Draws the data for a shape, and runs it whole or as two ranges of vectors and a range of rows. */
static void run_product(check *c, sb_q4_0_product p) {
    rng *r = check_rng(c);
    const flavour kind = (flavour)random_below(r, FLAVOUR_COUNT);
    p.x_type = random_below(r, 2) ? SB_TYPE_F32 : SB_TYPE_Q8_0;
    const void *blocks = draw_weights(c, p.rows, p.k, kind);
    void *packed = p.unpacked ? NULL : check_scratch(c, sb_q4_0_packed_size(p.rows, p.k));
    p.weights = p.unpacked ? blocks : packed;
    draw_activations(c, &p, kind);
    p.y_stride_bytes = check_stride(c, p.rows * sizeof *p.y, sizeof *p.y);
    p.y = check_output(c, "y", check_extent(p.batch, p.rows, p.y_stride_bytes, sizeof *p.y), sizeof *p.y);
    const size_t scratch_bytes = sb_q4_0_matmul_scratch_size(p.batch, p.k);
    p.scratch = check_scratch(c, scratch_bytes);

    const bool whole = random_below(r, 3) != 0;
    const size_t cut = random_below(r, p.batch + 1);
    const size_t first_row = whole ? 0 : random_below(r, p.rows + 1);
    const size_t n_rows = whole ? p.rows : random_below(r, p.rows - first_row + 1);
    check_describe(c, "%s, batch %zu, k=%zu, %zu of %zu rows from %zu, strides %zu and %zu",
                   p.x_type == SB_TYPE_F32 ? "f32" : "q8_0", p.batch, p.k, n_rows, p.rows, first_row,
                   p.x_stride_bytes, p.y_stride_bytes);
    if (packed)
        sb_q4_0_pack(blocks, packed, p.rows, p.k);
    while (check_next_run(c)) {
        memset(p.scratch, 0x55, scratch_bytes); /* or the run before would have prepared it */
        if (whole) {
            check_result(c, sb_q4_0_product_run(&p));
            continue;
        }
        check_result(c, sb_q4_0_product_prepare(&p, cut, p.batch - cut));
        check_result(c, sb_q4_0_product_prepare(&p, 0, cut));
        check_ok(c, sb_q4_0_product_multiply(&p, first_row, n_rows));
    }
}

static void check_round_trips(check *c, size_t most_blocks) {
    while (check_next_case(c, EVERY_ROW_COUNT)) {
        const size_t rows = check_index(c);
        const size_t k = draw_k(c, most_blocks);
        const void *blocks = draw_weights(c, rows, k, EDGY_SCALES);
        const size_t packed_bytes = sb_q4_0_packed_size(rows, k);
        void *packed = check_scratch(c, packed_bytes);
        void *dst = check_output(c, "dst", rows * (k / SB_BLOCK_LENGTH), SB_Q4_0_BLOCK_BYTES);
        check_describe(c, "%zu x %zu", rows, k);
        while (check_next_run(c)) {
            memset(packed, 0x55, packed_bytes);
            check_ok(c, sb_q4_0_pack(blocks, packed, rows, k));
            check_ok(c, sb_q4_0_unpack(packed, dst, rows, k));
        }
    }
}

void check_q4_0_pack(check *c) {
    check_round_trips(c, 5);
}

void check_q4_0_unpack(check *c) {
    check_round_trips(c, 2);
}

/* Every length up to the piece in which f32 vectors are quantised, and a little more. */
void check_q4_0_prepare(check *c) {
    while (check_next_case(c, 70))
        run_product(c, (sb_q4_0_product){.batch = 2, .rows = 2, .k = check_index(c) * SB_BLOCK_LENGTH});
}

void check_q4_0_matmul(check *c) {
    while (check_next_case(c, EVERY_ROW_COUNT)) {
        const size_t batch = 1 + random_below(check_rng(c), 4);
        run_product(c, (sb_q4_0_product){.batch = batch, .rows = check_index(c), .k = draw_k(c, 4)});
    }
    /* Every height of a tile, alone and beside others. */
    while (check_next_case(c, 2 * 19)) {
        const size_t rows = 32 + random_below(check_rng(c), 16);
        run_product(c, (sb_q4_0_product){.batch = check_index(c) / 2, .rows = rows, .k = draw_k(c, 4)});
    }
    /* Whole panels of rows so long that a tier may take them in pieces. */
    while (check_next_case(c, 12)) {
        const size_t k = (15 + 3 * check_index(c)) * SB_BLOCK_LENGTH;
        run_product(c, (sb_q4_0_product){.batch = 2 + check_index(c), .rows = 33, .k = k});
    }
    /* More activations than are kept in the cache at once. */
    while (check_next_case(c, 1))
        run_product(c, (sb_q4_0_product){.batch = 67, .rows = 2, .k = 4096});
}

void check_q4_0_matvec(check *c) {
    while (check_next_case(c, EVERY_ROW_COUNT)) {
        const size_t batch = 1 + random_below(check_rng(c), 2);
        const size_t k = draw_k(c, 4);
        run_product(c, (sb_q4_0_product){.unpacked = true, .batch = batch, .rows = check_index(c), .k = k});
    }
    /* Rows long enough to be packed in several pieces, whose totals must carry over. */
    while (check_next_case(c, 20)) {
        const size_t batch = 1 + random_below(check_rng(c), 7);
        const size_t rows = 30 + random_below(check_rng(c), 6);
        const size_t k = (15 + check_index(c)) * SB_BLOCK_LENGTH;
        run_product(c, (sb_q4_0_product){.unpacked = true, .batch = batch, .rows = rows, .k = k});
    }
}
