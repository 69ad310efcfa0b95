#ifndef SB_KERNELS_LIMB_H
#define SB_KERNELS_LIMB_H

#include "kernels/kernel.h"

/* The elements of x, or of y, that one pair makes. */
enum { SB_LIMB_PAIR_ELEMENTS = SB_LIMB_SUMS * SB_LIMB_TERMS };

typedef void sb_limb_expand_kernel(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store);
typedef void sb_limb_mulsum_kernel(const void *x, const void *y, void *z, size_t n_sums, sb_store store);
typedef sb_status sb_limb_recombine_kernel(const void *z, int64_t *products, size_t n, sb_store store);

#endif
