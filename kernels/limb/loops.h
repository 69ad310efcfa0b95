/* The loops of every tier. A tier's file supplies the functions declared here. */
#ifndef SB_KERNELS_LIMB_LOOPS_H
#define SB_KERNELS_LIMB_LOOPS_H

#include "kernels/limb/element.h"
#include "kernels/planes.h"
#include "kernels/registry.h"

/* The value of each is the size of an element. */
typedef enum { LIMB_F16 = 2, LIMB_I32 = 4 } limb_type;

typedef struct {
    const uint8_t *x, *y;
    uint8_t *z;
    limb_type type;
} mulsum_job;

typedef struct {
    const uint8_t *z;
    int64_t *products;
    sb_limb_faults *faults;
    limb_type type;
} recombine_job;

/* Writes one pair's 120 elements of x and of y. */
SB_INLINE void expand_pair(int32_t a, int32_t b, uint8_t *x, uint8_t *y, limb_type type);

SB_INLINE size_t sums_per_step(void);
SB_INLINE size_t pairs_per_step(void);
SB_INLINE sb_step mulsum_f16_step, mulsum_i32_step, recombine_f16_step, recombine_i32_step;

SB_INLINE void expand_pairs(const int32_t *pairs, uint8_t *x, uint8_t *y, size_t n_pairs, limb_type type) {
    const size_t pair_bytes = (size_t)SB_LIMB_PAIR_ELEMENTS * type;
    for (size_t p = 0; p < n_pairs; p++)
        expand_pair(pairs[2 * p], pairs[2 * p + 1], x + p * pair_bytes, y + p * pair_bytes, type);
}

/* These steps are long, so they take the walk that does not unroll and that ends with a whole step. */
SB_INLINE void mulsum_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    (void)wanted;
    if (((const mulsum_job *)job)->type == LIMB_F16)
        mulsum_f16_step(job, i, count, store);
    else
        mulsum_i32_step(job, i, count, store);
}

SB_INLINE void recombine_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    (void)wanted;
    if (((const recombine_job *)job)->type == LIMB_F16)
        recombine_f16_step(job, i, count, store);
    else
        recombine_i32_step(job, i, count, store);
}

SB_INLINE void run_mulsum(const void *x, const void *y, void *z, size_t n_sums, sb_store store,
                          limb_type type) {
    const mulsum_job job = {(const uint8_t *)x, (const uint8_t *)y, (uint8_t *)z, type};
    sb_walk_planes(mulsum_step, &job, &z, 1, type, sums_per_step(), n_sums, store);
}

SB_INLINE sb_status run_recombine(const void *z, int64_t *products, size_t n_pairs, sb_store store,
                                  limb_type type) {
    sb_limb_faults faults = {false, false};
    const recombine_job job = {(const uint8_t *)z, products, &faults, type};
    void *const planes[] = {products};
    sb_walk_planes(recombine_step, &job, planes, 1, sizeof *products, pairs_per_step(), n_pairs, store);
    return sb_limb_status(faults);
}

/* Where item k of a step starts. A partial step repeats its last item, and so reads nothing beyond it. */
SB_INLINE size_t item_offset(size_t i, size_t k, size_t count, size_t item_bytes) {
    return (i + sb_min_size(k, count - 1)) * item_bytes;
}

/* Asks for the lines that a later step will read. A step strides too far for the hardware to follow it well.
 */
SB_INLINE void prefetch_step(const uint8_t *src, size_t bytes) {
    sb_prefetch_lines(src, 6144, bytes);
}

/* Defines a tier's variants other than expansion. */
#define SB_LIMB_VARIANTS(tier)                                                                               \
    void sb_limb_mulsum_f16_##tier(const void *x, const void *y, void *z, size_t n_sums, sb_store store) {   \
        run_mulsum(x, y, z, n_sums, store, LIMB_F16);                                                        \
    }                                                                                                        \
    void sb_limb_mulsum_i32_##tier(const void *x, const void *y, void *z, size_t n_sums, sb_store store) {   \
        run_mulsum(x, y, z, n_sums, store, LIMB_I32);                                                        \
    }                                                                                                        \
    sb_status sb_limb_recombine_f16_##tier(const void *z, int64_t *products, size_t n, sb_store store) {     \
        return run_recombine(z, products, n, store, LIMB_F16);                                               \
    }                                                                                                        \
    sb_status sb_limb_recombine_i32_##tier(const void *z, int64_t *products, size_t n, sb_store store) {     \
        return run_recombine(z, products, n, store, LIMB_I32);                                               \
    }

#endif
