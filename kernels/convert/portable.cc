#include "kernels/convert/portable.h"

#include "kernels/convert/loops.h"

SB_INLINE size_t lanes_of(sb_conversion conversion) {
    return conversion == SB_F16_TO_F16 ? 16 : 8;
}

SB_INLINE void convert_vector(const uint8_t *src, uint8_t *dst, size_t count, sb_store store,
                              sb_conversion conversion) {
    store_converted(sb_load256(u16, src, count * sb_src_bytes(conversion)), dst, count, store, conversion);
}

SB_CONVERT_VARIANTS(portable)
