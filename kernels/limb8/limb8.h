#ifndef SB_KERNELS_LIMB8_H
#define SB_KERNELS_LIMB8_H

#include "kernels/gate/gate.h"
#include "kernels/limb/limb.h"

/* The limbs of one int32. */
enum { SB_LIMB8_LIMBS = 4 };

typedef void sb_limb8_weights_kernel(const int32_t *entries, uint16_t *weights);
typedef void sb_limb8_expand_kernel(const int32_t *amplitudes, uint16_t *limbs, size_t n, sb_store store);
typedef void sb_limb8_matmul_kernel(const uint16_t *weights, const uint16_t *limbs, float *coefficients,
                                    size_t n, sb_store store);

#endif
