#ifndef SB_KERNELS_DEQUANT_H
#define SB_KERNELS_DEQUANT_H

#include "kernels/kernel.h"

/* Here a group's nibbles are in the order of its values. */
SB_INLINE bool sb_layout_has_four_rows(sb_panel_layout layout) {
    return layout.rows == 4 && layout.zip <= 1;
}

/* k columns of one q4_0 panel. Every variant takes the layouts that sb_layout_is_tuned accepts, all but SVE's
 * take those of four rows, and the reference takes any. */
typedef void sb_extract_kernel(const void *src, void *dst, size_t k, sb_panel_layout layout, sb_store store);

#endif
