/* The adapters of the header-only peers. Each file is compiled twice, with PEER_ISA as avx2 and as avx512. */
#ifndef SB_BENCH_PEERS_CAST_ADAPTERS_H
#define SB_BENCH_PEERS_CAST_ADAPTERS_H

#include "kernels/kernel.h"

typedef void cast_adapter(const void *src, sb_type from, void *dst, sb_type to, size_t n);
SB_HIDDEN cast_adapter highway_cast_avx2, highway_cast_avx512, numkong_cast_avx2, numkong_cast_avx512;

#define FOR_ISA(name) PASTE_ISA(name, PEER_ISA)
#define PASTE_ISA(name, isa) PASTE_EXPANDED(name, isa)
#define PASTE_EXPANDED(name, isa) name##_##isa

#endif
