#include "bench/peers/casts.h"

#include "bench/peers/cast_adapters.h"
#include "bench/peers/onednn.h"
#include "bench/peers/xnnpack.h"

static const struct {
    const char *name;
    cast_adapter *avx2, *avx512; /* null if the peer is not built in */
    bool rounds_bf16;
} header_only[] = {
    {.name = "Highway", SB_IF(SB_PEER_HIGHWAY, .avx2 = highway_cast_avx2, .avx512 = highway_cast_avx512)},
    {.name = "NumKong",
     .rounds_bf16 = true,
     SB_IF(SB_PEER_NUMKONG, .avx2 = numkong_cast_avx2, .avx512 = numkong_cast_avx512)},
};

typedef struct {
    cast_adapter *adapter;
    flat_args args;
    sb_type from, to;
} cast;

static void run(void *args) {
    const cast *c = args;
    c->adapter(c->args.src, c->from, c->args.dst, c->to, c->args.n);
}

void add_cast_peers(flat_args *args, sb_type from, sb_type to, bench_peer *peers) {
    const bool widen = to == SB_TYPE_F32;
    if (from == SB_TYPE_F16 || to == SB_TYPE_F16)
        peers[0] = xnnpack_peer(widen ? XNNPACK_F16_TO_F32 : XNNPACK_F32_TO_F16, args->src, args->dst,
                                args->n, (sb_affine){0});
    else
        peers[0] = onednn_bf16_peer(args->src, args->dst, args->n, widen);

    /* The adapters are built for Haswell and for Ice Lake. */
    if (!(sb_tiers() & SB_TIER_BIT(SB_TIER_avx2)))
        return;
    const bool ice_lake = sb_tiers() & SB_TIER_BIT(SB_TIER_avx512gfni);
    static cast casts[COUNT_OF(header_only)];
    for (size_t i = 0; i < COUNT_OF(header_only); i++) {
        casts[i] = (cast){ice_lake ? header_only[i].avx512 : header_only[i].avx2, *args, from, to};
        if (casts[i].adapter && (to != SB_TYPE_BF16 || header_only[i].rounds_bf16))
            peers[1 + i] = (bench_peer){header_only[i].name, run, &casts[i]};
    }
}
