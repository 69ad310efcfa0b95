#include "kernels/matmul/avx512_vnni.h"

#include "kernels/matmul/loops.h"

SB_PRODUCT_VARIANTS(avx512gfni)
