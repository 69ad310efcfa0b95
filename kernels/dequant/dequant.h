#ifndef SB_KERNELS_DEQUANT_H
#define SB_KERNELS_DEQUANT_H

#include "kernels/kernel.h"

/* k columns of one q4_0 panel. Only the reference takes layouts that sb_layout_is_tuned does not accept. */
typedef void sb_extract_kernel(const void *src, void *dst, size_t k, sb_panel_layout layout, sb_store store);

#endif
