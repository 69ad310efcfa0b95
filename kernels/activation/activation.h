#ifndef SB_KERNELS_ACTIVATION_H
#define SB_KERNELS_ACTIVATION_H

#include "kernels/kernel.h"

/* False, with the table untouched, in a build without SLEEF. */
typedef bool sb_activation_kernel(sb_activation activation, sb_int_type type, sb_affine input,
                                  sb_affine output, uint8_t *table);

#endif
