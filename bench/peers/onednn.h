/* oneDNN's reorders between plain arrays, on one thread. A peer lasts until the next call, and has no `run`
 * if oneDNN is not built in. */
#ifndef SB_BENCH_PEERS_ONEDNN_H
#define SB_BENCH_PEERS_ONEDNN_H

#include "bench/bench.h"

/* bf16 to f32, or back. */
bench_peer onednn_bf16_peer(const void *src, void *dst, size_t n, bool widen);

/* int32 to int8 with a scale. */
bench_peer onednn_requant_peer(const int32_t *src, int8_t *dst, size_t n, float scale);

#endif
