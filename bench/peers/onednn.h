/* oneDNN's reorders between plain arrays, on one thread. */
#ifndef SB_BENCH_PEERS_ONEDNN_H
#define SB_BENCH_PEERS_ONEDNN_H

#include "bench/bench.h"

/* int32 to int8 with a scale. The peer lasts until the next call, and has no `run` if oneDNN is not built in.
 */
bench_peer onednn_requant_peer(const int32_t *src, int8_t *dst, size_t n, float scale);

#endif
