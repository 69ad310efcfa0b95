#include "kernels/isa/sve.h"
#include "kernels/panel/loops.h"

/* A tile is four rows of one vector. TRN transposes within each 128-bit segment at any vector length, which
 * leaves column 4s + j in segment s of vector j. */
enum { TILE_ROWS = 4 };

SB_INLINE svuint32_t load_row(sb_grid tile, size_t row) {
    if (row >= tile.rows)
        return svdup_n_u32(0);
    const void *src = tile.src + row * tile.src_stride_bytes;
    const svbool_t active = sb_first_b32(tile.cols);
    if (tile.conversion == SB_F16_TO_F32)
        return svreinterpret_u32_f32(
            svcvt_f32_f16_x(active, svreinterpret_f16_u32(svld1uh_u32(active, src))));
    if (tile.conversion == SB_F16_TO_F16)
        return svld1uh_u32(active, src);
    if (tile.conversion == SB_F32_TO_F16)
        return svreinterpret_u32_f16(svcvt_f16_f32_x(active, svld1_f32(active, src)));
    return svld1_u32(active, src);
}

/* Stores the segment that `segment` selects. Its lanes start at `first`, so the address starts that far back.
 */
SB_INLINE void store_column(sb_grid tile, svbool_t segment, size_t first, size_t j, svuint64_t columns) {
    if (first + j >= tile.cols)
        return;
    uint8_t *dst = tile.dst + ((first + j) * tile.dst_stride_bytes - first * sb_dst_bytes(tile.conversion));
    if (sb_dst_bytes(tile.conversion) == 2)
        svst1h_u32(segment, (uint16_t *)dst, svreinterpret_u32_u64(columns));
    else
        svst1_u32(segment, (uint32_t *)dst, svreinterpret_u32_u64(columns));
}

SB_INLINE void transpose_tile(sb_grid tile) {
    const svuint32_t row0 = load_row(tile, 0);
    const svuint32_t row1 = load_row(tile, 1);
    const svuint32_t row2 = load_row(tile, 2);
    const svuint32_t row3 = load_row(tile, 3);
    const svuint64_t even01 = svreinterpret_u64_u32(svtrn1_u32(row0, row1));
    const svuint64_t odd01 = svreinterpret_u64_u32(svtrn2_u32(row0, row1));
    const svuint64_t even23 = svreinterpret_u64_u32(svtrn1_u32(row2, row3));
    const svuint64_t odd23 = svreinterpret_u64_u32(svtrn2_u32(row2, row3));
    for (size_t first = 0; first < tile.cols; first += 4) {
        const svbool_t segment =
            svnot_b_z(svwhilelt_b32_u64(0, first + tile.rows), svwhilelt_b32_u64(0, first));
        store_column(tile, segment, first, 0, svtrn1_u64(even01, even23));
        store_column(tile, segment, first, 1, svtrn1_u64(odd01, odd23));
        store_column(tile, segment, first, 2, svtrn2_u64(even01, even23));
        store_column(tile, segment, first, 3, svtrn2_u64(odd01, odd23));
    }
}

void sb_transpose_sve(const sb_grid *grid) {
    transpose_grid(grid, TILE_ROWS, svcntw());
}
