#include "bench/peers/onednn.h"

#if SB_PEER_ONEDNN

#include <dnnl.h>
#include <dnnl_debug.h>
#include <omp.h>

static dnnl_engine_t engine;
static dnnl_stream_t stream;
static dnnl_primitive_t reorder;
static dnnl_exec_arg_t buffers[] = {{DNNL_ARG_FROM, NULL}, {DNNL_ARG_TO, NULL}};

static void require(dnnl_status_t status) {
    if (status != dnnl_success)
        cli_fail("oneDNN: %s", dnnl_status2str(status));
}

/* oneDNN fixes its instruction set at the first use, so it follows SAMEBITS_MAX_TIER and not --tier. */
static void start(void) {
    omp_set_num_threads(1);
    if (SB_BUILT_avx512 && !(sb_tiers() & SB_TIER_BIT(SB_TIER_avx512)))
        require(dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx2));
    require(dnnl_engine_create(&engine, dnnl_cpu, 0));
    require(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
}

static dnnl_memory_desc_t wrap(dnnl_memory_t *memory, const void *data, size_t n, dnnl_data_type_t type) {
    dnnl_memory_desc_t layout;
    require(dnnl_memory_desc_init_by_tag(&layout, 1, (dnnl_dims_t){(dnnl_dim_t)n}, type, dnnl_a));
    dnnl_memory_destroy(*memory);
    require(dnnl_memory_create(memory, &layout, engine, (void *)data));
    return layout;
}

static void run(void *args) {
    (void)args;
    require(dnnl_primitive_execute(reorder, stream, COUNT_OF(buffers), buffers));
}

static bench_peer reorder_peer(const void *src, dnnl_data_type_t src_type, void *dst,
                               dnnl_data_type_t dst_type, size_t n, float scale) {
    if (!engine)
        start();
    const dnnl_memory_desc_t from = wrap(&buffers[0].memory, src, n, src_type);
    const dnnl_memory_desc_t to = wrap(&buffers[1].memory, dst, n, dst_type);
    dnnl_primitive_attr_t attributes;
    dnnl_primitive_desc_t description;
    require(dnnl_primitive_attr_create(&attributes));
    require(dnnl_primitive_attr_set_output_scales(attributes, 1, 0, &scale));
    require(dnnl_reorder_primitive_desc_create(&description, &from, engine, &to, engine, attributes));
    dnnl_primitive_destroy(reorder);
    require(dnnl_primitive_create(&reorder, description));
    dnnl_primitive_desc_destroy(description);
    dnnl_primitive_attr_destroy(attributes);
    return (bench_peer){"oneDNN", run, NULL};
}

bench_peer onednn_requant_peer(const int32_t *src, int8_t *dst, size_t n, float scale) {
    return reorder_peer(src, dnnl_s32, dst, dnnl_s8, n, scale);
}

bench_peer onednn_bf16_peer(const void *src, void *dst, size_t n, bool widen) {
    return reorder_peer(src, widen ? dnnl_bf16 : dnnl_f32, dst, widen ? dnnl_f32 : dnnl_bf16, n, 1);
}

#else

bench_peer onednn_bf16_peer(const void *src, void *dst, size_t n, bool widen) {
    (void)src, (void)dst, (void)n, (void)widen;
    return (bench_peer){"oneDNN", NULL, NULL};
}

bench_peer onednn_requant_peer(const int32_t *src, int8_t *dst, size_t n, float scale) {
    (void)src, (void)dst, (void)n, (void)scale;
    return (bench_peer){"oneDNN", NULL, NULL};
}

#endif
