#include "kernels/limb/element.h"
#include "kernels/registry.h"

/* Element e of x and of y, counted from the start of the batch. */
static int32_t x_limb(const int32_t *pairs, size_t e) {
    return sb_limb_of(pairs[e / SB_LIMB_PAIR_ELEMENTS * 2], (int)(e % SB_LIMB_TERMS), 4);
}

static int32_t y_limb(const int32_t *pairs, size_t e) {
    const int s = (int)(e / SB_LIMB_TERMS % SB_LIMB_SUMS);
    return sb_limb_of(pairs[e / SB_LIMB_PAIR_ELEMENTS * 2 + 1], s - (int)(e % SB_LIMB_TERMS), 4);
}

void sb_limb_expand_f16_scalar(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    (void)store;
    for (size_t e = 0; e < n_pairs * SB_LIMB_PAIR_ELEMENTS; e++) {
        ((uint16_t *)x)[e] = sb_narrow_f16((float)x_limb(pairs, e));
        ((uint16_t *)y)[e] = sb_narrow_f16((float)y_limb(pairs, e));
    }
}

void sb_limb_expand_i32_scalar(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    (void)store;
    for (size_t e = 0; e < n_pairs * SB_LIMB_PAIR_ELEMENTS; e++) {
        ((int32_t *)x)[e] = x_limb(pairs, e);
        ((int32_t *)y)[e] = y_limb(pairs, e);
    }
}

void sb_limb_mulsum_f16_scalar(const void *x, const void *y, void *z, size_t n_sums, sb_store store) {
    (void)store;
    const uint16_t *xs = x, *ys = y;
    for (size_t j = 0; j < n_sums; j++) {
        /* A product has at most 22 bits and lies between 2^-48 and 2^32, so a tier may fuse it or not. */
        float p[SB_LIMB_TERMS];
        for (size_t i = 0; i < SB_LIMB_TERMS; i++)
            p[i] = sb_widen_f16(xs[j * SB_LIMB_TERMS + i]) * sb_widen_f16(ys[j * SB_LIMB_TERMS + i]);
        const float sum = ((p[0] + p[1]) + (p[2] + p[3])) + ((p[4] + p[5]) + (p[6] + p[7]));
        ((uint16_t *)z)[j] = sb_narrow_f16(sb_canonical(sum));
    }
}

void sb_limb_mulsum_i32_scalar(const void *x, const void *y, void *z, size_t n_sums, sb_store store) {
    (void)store;
    const uint32_t *xs = x, *ys = y;
    for (size_t j = 0; j < n_sums; j++) {
        uint32_t sum = 0;
        for (size_t i = 0; i < SB_LIMB_TERMS; i++)
            sum += xs[j * SB_LIMB_TERMS + i] * ys[j * SB_LIMB_TERMS + i];
        ((uint32_t *)z)[j] = sum;
    }
}

sb_status sb_limb_recombine_f16_scalar(const void *z, int64_t *products, size_t n, sb_store store) {
    (void)store;
    sb_limb_faults faults = {false, false};
    for (size_t p = 0; p < n; p++) {
        float coefficients[SB_LIMB_SUMS];
        for (size_t s = 0; s < SB_LIMB_SUMS; s++)
            coefficients[s] = sb_widen_f16(((const uint16_t *)z)[p * SB_LIMB_SUMS + s]);
        products[p] = sb_limb_total_of_floats(coefficients, 4, &faults);
    }
    return sb_limb_status(faults);
}

sb_status sb_limb_recombine_i32_scalar(const void *z, int64_t *products, size_t n, sb_store store) {
    (void)store;
    sb_limb_faults faults = {false, false};
    for (size_t p = 0; p < n; p++)
        products[p] = sb_limb_total((const int32_t *)z + p * SB_LIMB_SUMS, 4, &faults);
    return sb_limb_status(faults);
}
