/* XNNPACK's elementwise int8 operators, on one thread. */
#ifndef SB_BENCH_PEERS_XNNPACK_INT8_H
#define SB_BENCH_PEERS_XNNPACK_INT8_H

#include "bench/bench.h"

/* XNNPACK_TABLE is its sigmoid, which runs as a look-up in 256 bytes. */
typedef enum { XNNPACK_QUANTIZE, XNNPACK_DEQUANTIZE, XNNPACK_TABLE } xnnpack_int8_operator;

/* The peer lasts until the next call, and has no `run` if XNNPACK is not built in. */
bench_peer xnnpack_int8_peer(xnnpack_int8_operator kind, const void *src, void *dst, size_t n,
                             sb_affine affine);

#endif
