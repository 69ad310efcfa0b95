/* The loops of every tier. A tier's file supplies the functions declared here. */
#ifndef SB_KERNELS_LIMB8_LOOPS_H
#define SB_KERNELS_LIMB8_LOOPS_H

#include "kernels/limb/element.h"
#include "kernels/planes.h"
#include "kernels/registry.h"

/* One component and its four rows of limbs. */
typedef struct {
    const int32_t *amplitudes;
    uint16_t *limbs;
    size_t n;
} expand_job;

/* One row of the matrix product. Bit k of `terms` is set if weight k is not zero. */
typedef struct {
    const uint16_t *weights, *limbs;
    float *coefficients;
    size_t n;
    unsigned terms;
} product_row;

/* One product's seven rows of coefficients. */
typedef struct {
    const float *coefficients;
    int64_t *products;
    size_t n;
    sb_limb_faults *faults;
} recombine_job;

/* Eight sums in flight hide the latency of an FMA. A block's limbs, 32 KiB, stay in cache for all 112 rows.
 */
enum { GROUP_VECTORS = 8, BLOCK_COLUMNS = 1024 };

/* How many f32 a vector holds. A step of expansion takes twice as many, and one of recombination as many. */
SB_INLINE size_t float_lanes(void);
SB_INLINE sb_planes_step expand_step;
SB_INLINE sb_step recombine_step;

/* Writes the seven rows of one product. */
SB_INLINE void weight_rows(int32_t entry, size_t component, uint16_t *weights);

SB_INLINE unsigned nonzero_weights(const uint16_t *weights);

/* From column i on: 2, 4 or 8 whole vectors, or one that may be partial. `count` is the columns in each. */
SB_INLINE void multiply_vectors(const product_row *row, size_t i, size_t vectors, size_t count,
                                sb_store store);

/* The empty statement hides how the address was made, or gcc keeps an index register for each vector. */
SB_INLINE const uint16_t *limbs_of_term(const product_row *row, size_t k, size_t i) {
    const uint16_t *limbs = row->limbs + k * row->n + i;
    __asm__("" : "+r"(limbs));
    return limbs;
}

SB_INLINE void run_weights(const int32_t *entries, uint16_t *weights) {
    SB_UNROLL(16)
    for (size_t k = 0; k < SB_LIMB8_PRODUCTS; k++)
        weight_rows(entries[sb_gate_entry(k / SB_GATE_TERMS, k % SB_GATE_TERMS)],
                    sb_gate_component(k / SB_GATE_TERMS, k % SB_GATE_TERMS),
                    weights + k * SB_LIMB8_SUMS * SB_LIMB8_DEPTH);
}

SB_INLINE void run_expand(const int32_t *amplitudes, uint16_t *limbs, size_t n, sb_store store) {
    for (size_t c = 0; c < SB_GATE_COMPONENTS; c++, amplitudes += n, limbs += SB_LIMB8_LIMBS * n) {
        const expand_job job = {amplitudes, limbs, n};
        void *const planes[] = {limbs, limbs + n, limbs + 2 * n, limbs + 3 * n};
        sb_walk_planes(expand_step, &job, planes, SB_LIMB8_LIMBS, sizeof *limbs, 2 * float_lanes(), n, store);
    }
}

/* Columns i to end - 1. With streaming, column i starts a cache line. What is left after the whole groups
 * goes in the smallest step that covers it, moved back to end with the span. */
SB_INLINE void multiply_span(const product_row *row, size_t i, size_t end, sb_store store) {
    const size_t lanes = float_lanes(), group = GROUP_VECTORS * lanes;
    for (; end - i >= group; i += group)
        multiply_vectors(row, i, GROUP_VECTORS, lanes, store);
    if (end - i > group / 2 && end >= group) {
        multiply_vectors(row, end - group, GROUP_VECTORS, lanes, SB_STORE_CACHED);
    } else if (end - i > 2 * lanes && end >= group / 2) {
        for (; i < end; i += group / 2)
            multiply_vectors(row, sb_min_size(i, end - group / 2), GROUP_VECTORS / 2, lanes, SB_STORE_CACHED);
    } else if (end >= 2 * lanes) {
        for (; i < end; i += 2 * lanes)
            multiply_vectors(row, sb_min_size(i, end - 2 * lanes), 2, lanes, SB_STORE_CACHED);
    } else {
        for (; i < end; i += lanes)
            multiply_vectors(row, i, 1, sb_min_size(end - i, lanes), SB_STORE_CACHED);
    }
}

SB_INLINE void multiply_blocks(const uint16_t *weights, const uint16_t *limbs, float *coefficients, size_t n,
                               sb_store store) {
    for (size_t block = 0; block < n; block += BLOCK_COLUMNS) {
        for (size_t r = 0; r < SB_LIMB8_ROWS; r++) {
            const product_row row = {weights + r * SB_LIMB8_DEPTH, limbs, coefficients + r * n, n,
                                     nonzero_weights(weights + r * SB_LIMB8_DEPTH)};
            /* A long row shifts its blocks to its own cache lines. */
            const size_t head =
                n >= SB_ALIGN_FROM_VECTORS * float_lanes()
                    ? sb_elements_to_align(row.coefficients, sizeof(float), SB_CACHE_LINE / sizeof(float))
                    : 0;
            if (block == 0)
                for (size_t i = 0; i < head; i += float_lanes())
                    multiply_vectors(&row, i, 1, float_lanes(), SB_STORE_CACHED);
            multiply_span(&row, sb_min_size(block + head, n), sb_min_size(block + head + BLOCK_COLUMNS, n),
                          store);
        }
    }
}

SB_INLINE void run_matmul(const uint16_t *weights, const uint16_t *limbs, float *coefficients, size_t n,
                          sb_store store) {
    if (store == SB_STORE_STREAMING && n >= SB_ALIGN_FROM_VECTORS * float_lanes())
        multiply_blocks(weights, limbs, coefficients, n, SB_STORE_STREAMING);
    else
        multiply_blocks(weights, limbs, coefficients, n, SB_STORE_CACHED);
}

SB_INLINE sb_status run_recombine(const float *coefficients, int64_t *products, size_t n, sb_store store) {
    sb_limb_faults faults = {false, false};
    for (size_t k = 0; k < SB_LIMB8_PRODUCTS; k++) {
        const recombine_job job = {coefficients + k * SB_LIMB8_SUMS * n, products + k * n, n, &faults};
        sb_walk(recombine_step, &job, job.products, sizeof *products, float_lanes(), n, store);
    }
    return sb_limb_status(faults);
}

/* Defines the family's four variants for a tier. */
#define SB_LIMB8_VARIANTS(tier)                                                                              \
    void sb_limb8_weights_##tier(const int32_t *entries, uint16_t *weights) {                                \
        run_weights(entries, weights);                                                                       \
    }                                                                                                        \
    void sb_limb8_expand_##tier(const int32_t *amplitudes, uint16_t *limbs, size_t n, sb_store store) {      \
        run_expand(amplitudes, limbs, n, store);                                                             \
    }                                                                                                        \
    void sb_limb8_matmul_##tier(const uint16_t *weights, const uint16_t *limbs, float *coefficients,         \
                                size_t n, sb_store store) {                                                  \
        run_matmul(weights, limbs, coefficients, n, store);                                                  \
    }                                                                                                        \
    sb_status sb_limb8_recombine_##tier(const void *z, int64_t *products, size_t n, sb_store store) {        \
        return run_recombine((const float *)z, products, n, store);                                          \
    }

#endif
