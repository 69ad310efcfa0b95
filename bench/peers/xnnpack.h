/* XNNPACK's elementwise operators, on one thread. */
#ifndef SB_BENCH_PEERS_XNNPACK_H
#define SB_BENCH_PEERS_XNNPACK_H

#include "bench/bench.h"

/* XNNPACK_TABLE is its sigmoid, which runs as a look-up in 256 bytes. XNNPACK_ADD takes its second operand
 * from right after the first. Only the int8 operators use `affine`. */
typedef enum {
    XNNPACK_QUANTIZE,
    XNNPACK_DEQUANTIZE,
    XNNPACK_TABLE,
    XNNPACK_F16_TO_F32,
    XNNPACK_F32_TO_F16,
    XNNPACK_ADD,
} xnnpack_operator;

/* The peer lasts until the next call, and has no `run` if XNNPACK is not built in. */
bench_peer xnnpack_peer(xnnpack_operator kind, const void *src, void *dst, size_t n, sb_affine affine);

#endif
