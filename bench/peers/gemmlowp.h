/* gemmlowp's output stage on its AVX2 fixed-point functions. */
#ifndef SB_BENCH_PEERS_GEMMLOWP_H
#define SB_BENCH_PEERS_GEMMLOWP_H

#include "kernels/kernel.h"
#include "samebits_config.h"

/* It has one rounding, so it ignores the one in `rescale`. The shift is from 1 to 62. */
typedef void gemmlowp_fn(const int32_t *src, int8_t *dst, size_t n, sb_rescale rescale);

#if SB_PEER_GEMMLOWP
SB_HIDDEN gemmlowp_fn gemmlowp_requant_avx2;
#endif

/* Null if it is not built or this CPU cannot run it. */
static inline gemmlowp_fn *gemmlowp_peer(void) {
#if SB_PEER_GEMMLOWP
    if (__builtin_cpu_supports("avx2"))
        return gemmlowp_requant_avx2;
#endif
    return NULL;
}

#endif
