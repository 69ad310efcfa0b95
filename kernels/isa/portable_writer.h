/* Appends whole vectors to an output of any alignment, for block kernels. */
#ifndef SB_KERNELS_ISA_PORTABLE_WRITER_H
#define SB_KERNELS_ISA_PORTABLE_WRITER_H

#include "kernels/isa/portable.h"

struct sb_writer {
    uint8_t *next;
    sb_store store;
};

template <class V> SB_INLINE void sb_writer_put(sb_writer *out, V value) {
    sb_store128(out->next, value, 16, out->store);
    out->next += 16;
}

SB_INLINE void sb_writer_finish(const sb_writer *) {}

/* Runs `loop`, compiled once for each way of storing, with the writer `out` at `dst`. */
#define SB_WITH_WRITER(out, dst, bytes, store, loop)                                                         \
    do {                                                                                                     \
        if (HWY_ARCH_X86 && (store) == SB_STORE_STREAMING && (uintptr_t)(dst) % 16 == 0) {                   \
            const sb_writer out = {(uint8_t *)(dst), SB_STORE_STREAMING};                                    \
            loop;                                                                                            \
        } else {                                                                                             \
            const sb_writer out = {(uint8_t *)(dst), SB_STORE_CACHED};                                       \
            loop;                                                                                            \
        }                                                                                                    \
    } while (0)

#endif
