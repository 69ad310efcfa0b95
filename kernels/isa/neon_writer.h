/* Appends whole vectors to an output, for the loops that NEON shares with x86. There is one way to store. */
#ifndef SB_KERNELS_ISA_NEON_WRITER_H
#define SB_KERNELS_ISA_NEON_WRITER_H

#include "kernels/isa/neon.h"

typedef struct {
    uint8_t *next;
} sb_writer;

SB_INLINE void sb_writer_put(sb_writer *out, uint8x16_t value) {
    vst1q_u8(out->next, value);
    out->next += 16;
}

SB_INLINE void sb_writer_finish(const sb_writer *out) {
    (void)out;
}

#define SB_WITH_WRITER(out, dst, bytes, store, loop)                                                         \
    do {                                                                                                     \
        (void)(store);                                                                                       \
        const sb_writer out = {dst};                                                                         \
        loop;                                                                                                \
    } while (0)

#endif
