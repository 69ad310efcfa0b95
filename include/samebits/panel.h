/* Matrices cut into panels of a few rows, as tract's matrix kernels read them. Include <samebits.h>.
 *
 * A panel of r rows is k-major: its element (row, column) is at index column * r + row. The panels of a
 * matrix follow one another without a gap. */
#ifndef SAMEBITS_PANEL_H
#define SAMEBITS_PANEL_H

#include "base.h"

typedef enum SB_32_BITS { SB_ROW_MAJOR = 0, SB_COLUMN_MAJOR = 1 } sb_order;

/* A matrix of `rows` by `k` and its panels. Each type is SB_TYPE_F32 or SB_TYPE_F16. */
typedef struct {
    size_t rows, k;
    size_t stride_bytes; /* between the matrix's rows, or its columns if it is column-major */
    sb_order order;
    sb_type matrix_type;
    sb_type panel_type;
    uint32_t panel_rows; /* any number from 1 */
} sb_packing;

/* The bytes that all the panels take. It does not depend on the stride, order or type of the matrix. */
SB_API size_t sb_panels_size(const sb_packing *packing);

/* Converts and transposes in one pass. Rows that the last panel has and the matrix lacks are +0. Elements are
 * converted as by sb_f16_to_f32 and sb_f32_to_f16, or copied bit for bit if the types are equal. */
SB_API sb_status sb_matrix_to_panels(const void *matrix, void *panels, const sb_packing *packing);

/* The way back. It ignores the last panel's extra rows, and leaves the gaps of a wide stride alone. */
SB_API sb_status sb_panels_to_matrix(const void *panels, void *matrix, const sb_packing *packing);

/* A q4_0 panel is k / 32 groups of 18 * rows bytes. A group holds the rows' f16 scales, first or last, and 32
 * records of rows / 2 bytes, one for each column. In a record, byte b holds in its low and high nibble
 *
 *   with zip = 0:  rows 2b and 2b + 1;
 *   with zip = z:  rows 2z * (b / z) + b % z and z more than that.
 *
 * `rows` is even and not zero, and 2 * zip divides it. k is a multiple of 32. Every operation is SIMD
 * for 32 or 64 rows with zip = 16, and extraction also for 4 rows with zip = 0. The rest is scalar. */
typedef struct {
    uint32_t rows, zip;
    bool scales_last;
} sb_panel_layout;

/* The bytes that the panels of `rows` rows take. One panel has layout.rows rows. */
SB_API size_t sb_q4_0_panels_size(size_t rows, size_t k, sb_panel_layout layout);

/* One q4_0 panel to a panel of k * layout.rows values, as sb_q4_0_to_f32 and sb_q4_0_to_f16 compute them. */
SB_API sb_status sb_q4_0_panel_to_f32(const void *src, float *dst, size_t k, sb_panel_layout layout);
SB_API sb_status sb_q4_0_panel_to_f16(const void *src, uint16_t *dst, size_t k, sb_panel_layout layout);

/* `rows` rows of k / 32 GGUF blocks to panels, and back. As in tract, rows that the last panel has and the
 * matrix lacks are copies of that panel's first row. */
SB_API sb_status sb_q4_0_to_panels(const void *src, void *dst, size_t rows, size_t k, sb_panel_layout layout);
SB_API sb_status sb_q4_0_from_panels(const void *src, void *dst, size_t rows, size_t k,
                                     sb_panel_layout layout);

#endif
