/* TBL gives 0 for an index beyond its vector, so the entry is the OR of a look-up in each vector of the
 * table. An index below the current piece wraps to one past the table's end, where the load has put zeros. */
#include "kernels/isa/sve.h"
#include "kernels/registry.h"

SB_INLINE svuint8_t add_piece(svuint8_t found, svuint8_t piece, svuint8_t x, svuint8_t start) {
    const svbool_t all = svptrue_b8();
    return svorr_u8_x(all, found, svtbl_u8(piece, svsub_u8_x(all, x, start)));
}

/* Four vectors share each load of the table. */
void sb_apply_table_sve(const uint8_t *src, uint8_t *dst, size_t n, const uint8_t *table, sb_store store) {
    (void)store;
    const size_t lanes = svcntb();
    for (size_t i = 0; i < n; i += 4 * lanes) {
        const svbool_t p0 = svwhilelt_b8_u64(i, n), p1 = svwhilelt_b8_u64(i + lanes, n);
        const svbool_t p2 = svwhilelt_b8_u64(i + 2 * lanes, n), p3 = svwhilelt_b8_u64(i + 3 * lanes, n);
        const svuint8_t x0 = svld1_vnum_u8(p0, src + i, 0), x1 = svld1_vnum_u8(p1, src + i, 1);
        const svuint8_t x2 = svld1_vnum_u8(p2, src + i, 2), x3 = svld1_vnum_u8(p3, src + i, 3);
        svuint8_t y0 = svdup_n_u8(0), y1 = y0, y2 = y0, y3 = y0;
        for (size_t entry = 0; entry < SB_TABLE_BYTES; entry += lanes) {
            const svuint8_t piece = svld1_u8(svwhilelt_b8_u64(entry, SB_TABLE_BYTES), table + entry);
            const svuint8_t start = svdup_n_u8((uint8_t)entry);
            y0 = add_piece(y0, piece, x0, start);
            y1 = add_piece(y1, piece, x1, start);
            y2 = add_piece(y2, piece, x2, start);
            y3 = add_piece(y3, piece, x3, start);
        }
        svst1_vnum_u8(p0, dst + i, 0, y0);
        svst1_vnum_u8(p1, dst + i, 1, y1);
        svst1_vnum_u8(p2, dst + i, 2, y2);
        svst1_vnum_u8(p3, dst + i, 3, y3);
    }
}
