#include "kernels/isa/neon.h"
#include "kernels/q4_panel/loops.h"

/* Four perfect shuffles transpose 16 x 16 bytes. */
SB_INLINE void store_transposed(uint8x16_t v[16], uint8_t *records, size_t record_bytes) {
    SB_UNROLL(4)
    for (size_t round = 0; round < 4; round++) {
        uint8x16_t zipped[16];
        SB_UNROLL(8)
        for (size_t i = 0; i < 8; i++) {
            zipped[2 * i] = vzip1q_u8(v[i], v[i + 8]);
            zipped[2 * i + 1] = vzip2q_u8(v[i], v[i + 8]);
        }
        SB_UNROLL(16)
        for (size_t i = 0; i < 16; i++)
            v[i] = zipped[i];
    }
    SB_UNROLL(16)
    for (size_t j = 0; j < 16; j++)
        vst1q_u8(records + j * record_bytes, v[j]);
}

SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes) {
    uint8x16_t v[16];
    SB_UNROLL(16)
    for (size_t l = 0; l < 16; l++)
        v[l] = vsliq_n_u8(vld1q_u8(codes + starts[l]), vld1q_u8(codes + starts[l + 16]), 4);
    store_transposed(v, records, record_bytes);
    SB_UNROLL(16)
    for (size_t l = 0; l < 16; l++)
        v[l] = vsriq_n_u8(vld1q_u8(codes + starts[l + 16]), vld1q_u8(codes + starts[l]), 4);
    store_transposed(v, records + 16 * record_bytes, record_bytes);
}

SB_Q4_PANEL_VARIANTS(neon)
