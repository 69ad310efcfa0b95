/* The f16 and bf16 conversions of XNNPACK, oneDNN, Highway and NumKong. */
#ifndef SB_BENCH_PEERS_CASTS_H
#define SB_BENCH_PEERS_CASTS_H

#include "bench/flat.h"

/* Fills in up to three peers, for the instruction set that SAMEBITS_MAX_TIER allows. */
void add_cast_peers(flat_args *args, sb_type from, sb_type to, bench_peer *peers);

#endif
