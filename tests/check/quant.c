#include "kernels/floats.h"
#include "tests/check/check.h"

/* Every count of blocks up to three groups of the widest variant and a little more, then longer ones. */
enum { EVERY_COUNT = 200, CASES = 220, SWEEP_BLOCKS = 2048 };

static size_t count_blocks(check *c) {
    return check_index(c) < EVERY_COUNT ? check_index(c) : EVERY_COUNT + random_below(check_rng(c), 300);
}

typedef struct {
    sb_status (*quantise)(const float *src, void *dst, size_t n);
    size_t block_bytes;
    int steps; /* from zero to the extreme value */
} format;

static float random_sign(rng *r, float value) {
    return sb_float_of(sb_bits_of(value) ^ (uint32_t)(random_u64(r) & 1) << 31);
}

/* Values within two units in the last place of where the code changes, and the extreme with either sign. */
static void fill_boundaries(rng *r, float *block, float extreme, int steps) {
    for (size_t i = 0; i < SB_BLOCK_LENGTH; i++) {
        const float halfway = (float)random_below(r, (size_t)steps) + 0.5f;
        const uint32_t bits = sb_bits_of(extreme / (float)steps * halfway);
        const uint32_t nudged = bits + (uint32_t)random_below(r, 5);
        block[i] = random_sign(r, sb_float_of(nudged < 2 ? 0 : nudged - 2));
    }
    for (size_t copies = 1 + random_below(r, 3); copies > 0; copies--) {
        const size_t at = random_below(r, SB_BLOCK_LENGTH);
        block[at] = random_sign(r, extreme);
    }
}

/* How bad the data of a case may get, so that each status comes up at every length. */
typedef enum { ORDINARY, TINY, ANY_FINITE, ANYTHING, SEVERITIES } severity;

static void fill_block(rng *r, float *block, int steps, severity worst) {
    const uint32_t fraction = (uint32_t)random_below(r, 1 << 23);
    const uint32_t ordinary = (uint32_t)(100 + random_below(r, 45)) << 23;
    /* Bad blocks are rare, so that a status often hangs on one lane. */
    switch (random_below(r, 8) == 0 ? random_below(r, worst + 1) : ORDINARY) {
    case ORDINARY:
        if (random_below(r, 4) == 0)
            fill_typical_f32(r, block, SB_BLOCK_LENGTH);
        else if (random_below(r, 4) == 0) /* a scale that is a power of two makes exact ties */
            fill_boundaries(r, block, (float)steps * sb_float_of(ordinary) / 64, steps);
        else
            fill_boundaries(r, block, sb_float_of(ordinary | fraction), steps);
        break;
    case TINY: { /* zeros, subnormals, and both sides of where 1 / d overflows */
        const uint32_t edge = sb_bits_of(0x1p-128f * (float)steps) - 8 + fraction % 16;
        const uint32_t extremes[] = {0, fraction % 256, fraction, edge, (fraction % 8) << 23 | fraction};
        const uint32_t extreme = RANDOM_PICK(r, extremes);
        if (extreme == 0)
            for (size_t i = 0; i < SB_BLOCK_LENGTH; i++)
                block[i] = random_sign(r, 0);
        else
            fill_boundaries(r, block, sb_float_of(extreme), steps);
        break;
    }
    case ANY_FINITE: { /* and both sides of where the scale overflows f16 */
        const uint32_t edge = sb_bits_of(65520.0f * (float)steps) - 2 + fraction % 4;
        const uint32_t any = (uint32_t)random_below(r, SB_F32_INFINITY);
        const uint32_t extremes[] = {edge, any, SB_F32_INFINITY - 1};
        fill_boundaries(r, block, sb_float_of(RANDOM_PICK(r, extremes)), steps);
        break;
    }
    default:
        if (random_below(r, 2) == 0) {
            fill_edgy_f32(r, block, SB_BLOCK_LENGTH);
        } else {
            const uint32_t specials[] = {SB_F32_INFINITY, SB_F32_INFINITY | fraction, SB_F32_NAN};
            const uint32_t special = RANDOM_PICK(r, specials) | (fraction & 1) << 31;
            fill_typical_f32(r, block, SB_BLOCK_LENGTH);
            memcpy(block + random_below(r, SB_BLOCK_LENGTH), &special, sizeof special);
        }
    }
}

static void run_quantiser(check *c, format f, const float *src, size_t n_blocks) {
    void *dst = check_output(c, "dst", n_blocks, f.block_bytes);
    check_describe(c, "%zu blocks", n_blocks);
    while (check_next_run(c))
        check_result(c, f.quantise(src, dst, n_blocks * SB_BLOCK_LENGTH));
}

static void check_quantiser(check *c, format f) {
    while (check_next_case(c, CASES)) {
        const size_t n_blocks = count_blocks(c);
        const severity worst = (severity)random_below(check_rng(c), SEVERITIES);
        float *src = check_input(c, "src", n_blocks * SB_BLOCK_LENGTH, sizeof *src);
        for (size_t b = 0; b < n_blocks; b++)
            fill_block(check_rng(c), src + b * SB_BLOCK_LENGTH, f.steps, worst);
        run_quantiser(c, f, src, n_blocks);
    }
    /* The extreme is `steps`, so the factor is 1 or -1 and each value goes to the rounding step unchanged.
     * Below 2^-26, adding 8.5 or a half leaves no trace of the value. */
    const uint32_t least = sb_bits_of(0x1p-26f), greatest = sb_bits_of((float)f.steps);
    const size_t per_chunk = SWEEP_BLOCKS * (SB_BLOCK_LENGTH - 1) / 2;
    while (check_next_slice(c, (greatest - least) / per_chunk + 1, "every scaled value from 2^-26 up")) {
        uint32_t *src = check_input(c, "src", SWEEP_BLOCKS * SB_BLOCK_LENGTH, sizeof *src);
        size_t next = 2 * per_chunk * check_index(c);
        for (size_t i = 0; i < SWEEP_BLOCKS * SB_BLOCK_LENGTH; i++) {
            if (i % SB_BLOCK_LENGTH == 0) {
                src[i] = greatest;
            } else {
                src[i] = (uint32_t)(sb_min_size(least + next / 2, greatest) | (next % 2) << 31);
                next++;
            }
        }
        run_quantiser(c, f, (const void *)src, SWEEP_BLOCKS);
    }
    /* Each extreme comes with values at the boundaries between its codes. */
    while (check_next_slice(c, (1 << 23) / SWEEP_BLOCKS, "every significand of the extreme")) {
        float *src = check_input(c, "src", SWEEP_BLOCKS * SB_BLOCK_LENGTH, sizeof *src);
        const uint32_t first = sb_bits_of(1) + (uint32_t)check_index(c) * SWEEP_BLOCKS;
        for (uint32_t b = 0; b < SWEEP_BLOCKS; b++)
            fill_boundaries(check_rng(c), src + b * SB_BLOCK_LENGTH, sb_float_of(first + b), f.steps);
        run_quantiser(c, f, src, SWEEP_BLOCKS);
    }
}

void check_f32_to_q4_0(check *c) {
    check_quantiser(c, (format){sb_f32_to_q4_0, SB_Q4_0_BLOCK_BYTES, 8});
}

void check_f32_to_q8_0(check *c) {
    check_quantiser(c, (format){sb_f32_to_q8_0, SB_Q8_0_BLOCK_BYTES, 127});
}

static void run_q8_0_to_f32(check *c, const void *src, size_t n_blocks) {
    float *dst = check_output(c, "dst", n_blocks * SB_BLOCK_LENGTH, sizeof *dst);
    check_describe(c, "%zu blocks", n_blocks);
    check_elementwise(c, SB_BLOCK_LENGTH);
    while (check_next_run(c))
        check_ok(c, sb_q8_0_to_f32(src, dst, n_blocks * SB_BLOCK_LENGTH));
}

void check_q8_0_to_f32(check *c) {
    while (check_next_case(c, CASES)) {
        const size_t n_blocks = count_blocks(c);
        uint8_t *src = check_input(c, "src", n_blocks, SB_Q8_0_BLOCK_BYTES);
        random_bytes(check_rng(c), src, n_blocks * SB_Q8_0_BLOCK_BYTES);
        for (size_t b = 0; b < n_blocks; b++) {
            const uint16_t scale = edgy_f16(check_rng(c));
            memcpy(src + b * SB_Q8_0_BLOCK_BYTES, &scale, sizeof scale);
        }
        run_q8_0_to_f32(c, src, n_blocks);
    }
    enum { BLOCKS_PER_SCALE = 256 / SB_BLOCK_LENGTH, SCALES = SWEEP_BLOCKS / BLOCKS_PER_SCALE };
    while (check_next_sweep(c, (1 << 16) / SCALES, "every scale with every code")) {
        uint8_t *src = check_input(c, "src", SWEEP_BLOCKS, SB_Q8_0_BLOCK_BYTES);
        for (size_t b = 0; b < SWEEP_BLOCKS; b++) {
            uint8_t *block = src + b * SB_Q8_0_BLOCK_BYTES;
            const uint16_t scale = (uint16_t)(check_index(c) * SCALES + b / BLOCKS_PER_SCALE);
            memcpy(block, &scale, sizeof scale);
            for (size_t j = 0; j < SB_BLOCK_LENGTH; j++)
                block[sizeof scale + j] = (uint8_t)(b * SB_BLOCK_LENGTH + j);
        }
        run_q8_0_to_f32(c, src, SWEEP_BLOCKS);
    }
}
