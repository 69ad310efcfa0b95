#include "kernels/isa/sve.h"
#include "kernels/q4_panel/loops.h"

/* A 64-bit lane gathers eight bytes of one row, and a truncating store writes one byte of each lane. */
SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes) {
    const uint64_t nibbles = 0x0F0F0F0F0F0F0F0F;
    for (size_t l = 0; l < 16; l += svcntd()) {
        const svbool_t active = svwhilelt_b64_u64(l, 16);
        const svuint64_t upper = svld1_u64(active, (const uint64_t *)starts + l);
        const svuint64_t lower = svld1_u64(active, (const uint64_t *)starts + l + 16);
        for (size_t first = 0; first < 16; first += 8) {
            const svuint64_t a = svld1_gather_u64offset_u64(active, (const uint64_t *)(codes + first), upper);
            const svuint64_t b = svld1_gather_u64offset_u64(active, (const uint64_t *)(codes + first), lower);
            /* The bits in which a's high nibbles and b's low ones differ; flipping them exchanges the two. */
            const svuint64_t differ =
                svand_n_u64_x(active, sveor_u64_x(active, svlsr_n_u64_x(active, a, 4), b), nibbles);
            const svuint64_t low = sveor_u64_x(active, a, svlsl_n_u64_x(active, differ, 4));
            const svuint64_t high = sveor_u64_x(active, b, differ);
            SB_UNROLL(8)
            for (size_t j = 0; j < 8; j++) {
                svst1b_u64(active, records + (first + j) * record_bytes + l,
                           svlsr_n_u64_x(active, low, 8 * j));
                svst1b_u64(active, records + (first + j + 16) * record_bytes + l,
                           svlsr_n_u64_x(active, high, 8 * j));
            }
        }
    }
}

SB_Q4_PANEL_VARIANTS(sve)
