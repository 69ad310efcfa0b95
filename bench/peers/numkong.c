#include "bench/peers/cast_adapters.h"

#include <numkong/cast.h>

static nk_dtype_t dtype_of(sb_type type) {
    return type == SB_TYPE_F32 ? nk_f32_k : type == SB_TYPE_F16 ? nk_f16_k : nk_bf16_k;
}

void FOR_ISA(numkong_cast)(const void *src, sb_type from, void *dst, sb_type to, size_t n) {
    nk_cast(src, dtype_of(from), n, dst, dtype_of(to));
}
