#include "kernels/isa/portable.h"

#include "kernels/q4_panel/loops.h"

SB_INLINE void pack_codes(const uint8_t *codes, const size_t starts[32], uint8_t *records,
                          size_t record_bytes) {
    for (int shift = 0; shift < 8; shift += 4, records += 16 * record_bytes) {
        u8x16 v[16];
        SB_UNROLL(16)
        for (size_t l = 0; l < 16; l++) {
            const u16x8 low = ShiftRightSame(sb_load128(u16, codes + starts[l]), shift);
            const u16x8 high = ShiftLeftSame(sb_load128(u16, codes + starts[l + 16]), 4 - shift);
            v[l] = BitCast(u8, (low & Set(u16, 0x0F0F)) | (high & Set(u16, 0xF0F0)));
        }
        SB_UNROLL(4)
        for (size_t round = 0; round < 4; round++)
            sb_shuffle(v);
        SB_UNROLL(16)
        for (size_t j = 0; j < 16; j++)
            sb_store128(records + j * record_bytes, v[j]);
    }
}

SB_Q4_PANEL_VARIANTS(portable)
