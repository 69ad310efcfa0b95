/* smmla multiplies eight codes of two vectors, a and b, by eight nibbles of two rows, 0 and 1. Its sums, and
 * here the totals too, are a cell: the lanes a0 a1 b0 b1.
 *
 * Neither shared layout has its operands side by side, and shuffling both in the inner loop would cost what
 * smmla saves. So the vectors are paired on the stack, once for all of a panel's rows, and a tile is one
 * slice times many vectors, which share the shuffles of its weights. */
#include "kernels/matmul/neon_dot.h"

enum { TILE_PAIRS = 6, TILE_VECTORS = 2 * TILE_PAIRS };

#define OWN_TILES
#include "kernels/matmul/loops.h"

enum {
    STEPS = 4,       /* of eight elements, in a block */
    SLICE_CELLS = 2, /* for each pair of vectors */
    STACK_BLOCKS = 16,
};

/* One block of two vectors. */
typedef struct {
    int8x16_t codes[STEPS]; /* elements 8s to 8s + 7 of a, then of b */
    int32x4_t bias;         /* a a b b */
    float32x4_t scale;      /* a a b b */
} paired_block;

SB_INLINE int8x16_t low_halves(int8x16_t a, int8x16_t b) {
    return vreinterpretq_s8_s64(vzip1q_s64(vreinterpretq_s64_s8(a), vreinterpretq_s64_s8(b)));
}

SB_INLINE int8x16_t high_halves(int8x16_t a, int8x16_t b) {
    return vreinterpretq_s8_s64(vzip2q_s64(vreinterpretq_s64_s8(a), vreinterpretq_s64_s8(b)));
}

/* Half 0 or half 1 of a, then the same half of b. */
SB_INLINE floats float_halves(floats a, floats b, size_t half) {
    const float64x2_t wide_a = vreinterpretq_f64_f32(a), wide_b = vreinterpretq_f64_f32(b);
    return vreinterpretq_f32_f64(half ? vzip2q_f64(wide_a, wide_b) : vzip1q_f64(wide_a, wide_b));
}

/* The last 16 bytes of a block: eight codes, the bias and the scale. */
SB_INLINE int32x4_t load_end(const sb_activations *x) {
    _Static_assert(offsetof(sb_activations, bias) == sizeof *x - 8, "the bias is lane 2");
    _Static_assert(offsetof(sb_activations, scale) == sizeof *x - 4, "the scale is lane 3");
    return vreinterpretq_s32_s8(vld1q_s8((const int8_t *)(x + 1) - 16));
}

SB_INLINE void pair_block(const sb_activations *a, const sb_activations *b, paired_block *dst) {
    UNROLLED (half, 2) {
        const int8x16_t from_a = vld1q_s8(a->codes + 16 * half), from_b = vld1q_s8(b->codes + 16 * half);
        dst->codes[2 * half] = low_halves(from_a, from_b);
        dst->codes[2 * half + 1] = high_halves(from_a, from_b);
    }
    const int32x4_t ends = vzip2q_s32(load_end(a), load_end(b)); /* two biases, then two scales */
    dst->bias = vzip1q_s32(ends, ends);
    dst->scale = vreinterpretq_f32_s32(vzip2q_s32(ends, ends));
}

/* nibbles[c][s] is elements 8s to 8s + 7 of the slice's row 2c, then of its row 2c + 1. Two quads hold those
 * of step s in their low nibbles and those of step s + 2 in their high ones. */
SB_INLINE void split_slice(const uint8_t *quads, size_t quad_stride, int8x16_t nibbles[SLICE_CELLS][STEPS]) {
    UNROLLED (step, STEPS / 2) {
        const uint32x4_t even = vreinterpretq_u32_u8(load_quad(quads + 2 * step * quad_stride));
        const uint32x4_t odd = vreinterpretq_u32_u8(load_quad(quads + (2 * step + 1) * quad_stride));
        UNROLLED (cell, SLICE_CELLS) {
            const quad_bytes w = vreinterpretq_u8_u32(cell ? vzip2q_u32(even, odd) : vzip1q_u32(even, odd));
            nibbles[cell][step] = low_nibbles(w);
            nibbles[cell][step + 2] = high_nibbles(w);
        }
    }
}

/* The volatile read makes each cell load its bias, where a copy would take a vector pipe. The empty asm ends
 * a pair before the next such read; clang otherwise loads for many pairs first, and spills. */
SB_INLINE void add_pair(floats totals[SLICE_CELLS], int8x16_t nibbles[SLICE_CELLS][STEPS], floats w_scales,
                        const paired_block *x) {
    UNROLLED (cell, SLICE_CELLS) {
        block_sums sum = *(const volatile block_sums *)&x->bias;
        UNROLLED (step, STEPS)
            sum = vmmlaq_s32(sum, x->codes[step], nibbles[cell][step]);
        const floats scale = vmulq_f32(float_halves(w_scales, w_scales, cell), x->scale);
        totals[cell] = vfmaq_f32(totals[cell], vcvtq_f32_s32(sum), scale);
    }
    UNROLLED (cell, SLICE_CELLS)
        __asm__ volatile("" : "+w"(totals[cell]));
}

/* The last of an odd number of vectors is paired with itself, and so stored twice. */
SB_INLINE size_t partner(size_t pair, size_t vectors) {
    return sb_min_size(2 * pair + 1, vectors - 1);
}

/* One slice times x, which is [n_blocks][pairs]. */
SB_INLINE void multiply_slice(panel_product *p, const paired_block *x, size_t lane, size_t pairs,
                              size_t vectors) {
    floats totals[TILE_PAIRS][SLICE_CELLS];
    UNROLLED (pair, pairs) {
        const float *a = p->y + 2 * pair * p->y_stride, *b = p->y + partner(pair, vectors) * p->y_stride;
        UNROLLED (cell, SLICE_CELLS)
            totals[pair][cell] =
                p->resume ? float_halves(load_floats(a + lane), load_floats(b + lane), cell) : zero_floats();
    }

    const uint8_t *record = p->records;
    uintptr_t ahead = p->ahead;
    for (const paired_block *const end = x + p->n_blocks * pairs; x < end;
         x += pairs, record += p->width * SB_Q4_0_BLOCK_BYTES) {
        prefetch(ahead, slice_rows() * SB_Q4_0_BLOCK_BYTES);
        ahead += p->ahead_step * slice_rows() / SB_PANEL_ROWS;
        int8x16_t nibbles[SLICE_CELLS][STEPS];
        split_slice(record + sb_quad_offset(p->width, 0, lane), p->width * SB_QUAD_BYTES, nibbles);
        const floats w_scales = load_scales(record + sb_scale_offset(lane));
        UNROLLED (pair, pairs)
            add_pair(totals[pair], nibbles, w_scales, x + pair);
    }

    p->ahead = ahead;
    UNROLLED (pair, pairs) {
        float *a = p->y + 2 * pair * p->y_stride, *b = p->y + partner(pair, vectors) * p->y_stride;
        store_floats(a + lane, float_halves(totals[pair][0], totals[pair][1], 0));
        store_floats(b + lane, float_halves(totals[pair][0], totals[pair][1], 1));
    }
}

SB_INLINE void multiply_slices(panel_product *p, const paired_block *x, size_t pairs, size_t vectors) {
    for (size_t lane = p->first_lane & -slice_rows(); lane < p->end_lane; lane += slice_rows())
        multiply_slice(p, x, lane, pairs, vectors);
}

/* Takes k in parts that fit the stack. Between two parts the totals wait in y, which rounds nothing. */
static __attribute__((noinline)) void multiply_pairs(panel_product *p, size_t vectors) {
    _Alignas(LINE_BYTES) paired_block paired[STACK_BLOCKS * TILE_PAIRS];
    const size_t pairs = (vectors + 1) / 2;
    panel_product part = *p;
    for (size_t done = 0; done < p->n_blocks; done += part.n_blocks, part.resume = true) {
        part.n_blocks = next_share(p->n_blocks - done, STACK_BLOCKS);
        part.records = p->records + done * p->width * SB_Q4_0_BLOCK_BYTES;
        for (size_t pair = 0; pair < pairs; pair++) {
            const sb_activations *a = p->x + 2 * pair * p->x_stride + done;
            const sb_activations *b = p->x + partner(pair, vectors) * p->x_stride + done;
            for (size_t block = 0; block < part.n_blocks; block++)
                pair_block(a + block, b + block, &paired[block * pairs + pair]);
        }
        _Static_assert(TILE_PAIRS == 6, "each size of tile needs a branch");
        if (pairs == 1)
            multiply_slices(&part, paired, 1, vectors);
        else if (pairs == 2)
            multiply_slices(&part, paired, 2, vectors);
        else if (pairs == 3)
            multiply_slices(&part, paired, 3, vectors);
        else if (pairs == 4)
            multiply_slices(&part, paired, 4, vectors);
        else if (pairs == 5)
            multiply_slices(&part, paired, 5, vectors);
        else
            multiply_slices(&part, paired, 6, vectors);
    }
    p->ahead = part.ahead;
}

static void multiply_vectors(panel_product *p, size_t vectors) {
    if (vectors == 1)
        multiply_lanes(p, 1);
    else
        multiply_pairs(p, vectors);
}

void sb_q4_0_matmul_neoni8mm(const sb_product *product) {
    multiply_packed(product);
}
