/* Usage: ggml-matmul FOLDER
 *
 * Compares the q4_0 product, on every tier, with the repacked matrix-vector kernel of the AVX2 ggml in
 * FOLDER. Both get the same q8_0 bytes. Those come from the quantiser, because ggml's kernel negates codes
 * and so cannot take -128. */
#include "bench/peers/ggml_matmul.h"
#include "bench/peers/ggml.h"
#include "kernels/floats.h"
#include "tools/cli.h"
#include "tools/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 11 };

static void *allocate(size_t bytes) {
    return cli_require(malloc(bytes), bytes);
}

/* Bell-shaped values, quantised. Each block has a magnitude of its own, so the order of the sum matters. */
static uint8_t *draw_blocks(rng *r, size_t n, sb_type type) {
    const size_t block_bytes = type == SB_TYPE_Q4_0 ? SB_Q4_0_BLOCK_BYTES : SB_Q8_0_BLOCK_BYTES;
    uint8_t *blocks = allocate(n / SB_BLOCK_LENGTH * block_bytes);
    for (size_t block = 0; block < n / SB_BLOCK_LENGTH; block++) {
        float values[SB_BLOCK_LENGTH];
        fill_typical_f32(r, values, SB_BLOCK_LENGTH);
        const float magnitude = (float)(1 + random_below(r, 40));
        for (size_t i = 0; i < SB_BLOCK_LENGTH; i++)
            values[i] *= magnitude;
        (type == SB_TYPE_Q4_0 ? sb_f32_to_q4_0 : sb_f32_to_q8_0)(values, blocks + block * block_bytes,
                                                                 SB_BLOCK_LENGTH);
    }
    return blocks;
}

static size_t count_matches(const sb_q4_0_product *product, const float *expected) {
    const size_t n = product->batch * product->rows;
    memset(product->y, 0xFF, n * sizeof *product->y);
    if (sb_q4_0_product_run(product) != SB_OK)
        return 0;
    size_t matches = 0;
    for (size_t i = 0; i < n; i++)
        matches += sb_bits_of(product->y[i]) == sb_bits_of(expected[i]);
    return matches;
}

static bool shape_matches(rng *r, size_t rows, size_t k, sb_tier_set tiers) {
    uint8_t *blocks = draw_blocks(r, rows * k, SB_TYPE_Q4_0);
    uint8_t *x = draw_blocks(r, BATCH * k, SB_TYPE_Q8_0);
    void *packed = allocate(sb_q4_0_packed_size(rows, k));
    float *expected = allocate(BATCH * rows * sizeof *expected);
    ggml_repack(blocks, packed, rows, k);
    for (size_t v = 0; v < BATCH; v++)
        ggml_matmul_find().gemv((int)k, expected + v * rows, rows, packed, x + v * sb_q8_0_size(k), 1,
                                (int)rows);

    sb_q4_0_product product = {.x_type = SB_TYPE_Q8_0,
                               .x = x,
                               .x_stride_bytes = sb_q8_0_size(k),
                               .y = allocate(BATCH * rows * sizeof(float)),
                               .y_stride_bytes = rows * sizeof(float),
                               .batch = BATCH,
                               .rows = rows,
                               .k = k,
                               .scratch = allocate(sb_q4_0_matmul_scratch_size(BATCH, k))};
    bool all = true;
    for (sb_tier tier = 0; tier < SB_TIER_COUNT; tier++) {
        if (!(tiers & SB_TIER_BIT(tier)))
            continue;
        sb_force_tiers(sb_tiers_up_to(tiers, tier));
        sb_q4_0_pack(blocks, packed, rows, k);
        for (int unpacked = 0; unpacked < 2; unpacked++) {
            product.weights = unpacked ? blocks : packed;
            product.unpacked = unpacked;
            const size_t matches = count_matches(&product, expected);
            printf("%zux%zu %s on %s: %zu of %zu outputs match\n", rows, k, unpacked ? "unpacked" : "packed",
                   sb_tier_name(tier), matches, BATCH * rows);
            all &= matches == BATCH * rows;
        }
    }
    free(blocks);
    free(x);
    free(packed);
    free(expected);
    free(product.y);
    free(product.scratch);
    return all;
}

int main(int argc, char **argv) {
    cli_start("ggml-matmul");
    if (argc != 2)
        cli_fail("usage: ggml-matmul FOLDER");
    ggml_peer_load(argv[1]);
    if (strcmp(ggml_peer_isa(), "avx2") != 0)
        cli_fail("the ggml in %s is built for %s, not avx2", argv[1], ggml_peer_isa());

    static const size_t shapes[][2] = {{8, 32}, {200, 2880}, {1536, 576}, {256, 4096}};
    const sb_tier_set tiers = sb_tiers();
    rng r = {1};
    bool all = true;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        all &= shape_matches(&r, shapes[i][0], shapes[i][1], tiers);
    return all ? EXIT_SUCCESS : EXIT_FAILURE;
}
