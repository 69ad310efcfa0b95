#include "kernels/matmul/neon_dot.h"

enum { TILE_VECTORS = 4 };

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(neondot)
