#ifndef SB_KERNELS_DEQUANT_H
#define SB_KERNELS_DEQUANT_H

#include "kernels/q4_panel/q4_panel.h"

/* The layouts that every variant extracts. With four rows, a group's nibbles are in the order of its values.
 */
SB_INLINE bool sb_layout_extracts_in_vectors(sb_panel_layout layout) {
    return sb_layout_is_tuned(layout) || (layout.rows == 4 && layout.zip <= 1);
}

/* k columns of one q4_0 panel. Only the reference takes any layout. */
typedef void sb_extract_kernel(const void *src, void *dst, size_t k, sb_panel_layout layout, sb_store store);

#endif
