#include "bench/peers/xnnpack.h"

#if SB_PEER_XNNPACK

#include <cpuinfo.h>
#include <math.h>
#include <xnnpack.h>

static xnn_operator_t current;

static void require(enum xnn_status status) {
    if (status != xnn_status_success)
        cli_fail("XNNPACK: status %d", status);
}

/* XNNPACK picks its kernels once, from cpuinfo's flags, so it follows SAMEBITS_MAX_TIER and not --tier. */
static void start(void) {
#if SB_BUILT_avx512
    if (cpuinfo_initialize() && !(sb_tiers() & SB_TIER_BIT(SB_TIER_avx512)))
        cpuinfo_isa.avx512f = false;
#endif
    require(xnn_initialize(NULL));
}

static void run(void *args) {
    (void)args;
    require(xnn_run_operator(current, NULL));
}

bench_peer xnnpack_peer(xnnpack_operator kind, const void *src, void *dst, size_t n, sb_affine affine) {
    const int8_t zero_point = (int8_t)affine.zero_point;
    start();
    if (current)
        xnn_delete_operator(current);
    switch (kind) {
    case XNNPACK_QUANTIZE:
        require(xnn_create_convert_nc_f32_qs8(n, n, n, affine.scale, zero_point, INT8_MIN, INT8_MAX, 0,
                                              &current));
        require(xnn_setup_convert_nc_f32_qs8(current, 1, src, dst, NULL));
        break;
    case XNNPACK_DEQUANTIZE:
        require(xnn_create_convert_nc_qs8_f32(n, n, n, affine.scale, zero_point, 0, &current));
        require(xnn_setup_convert_nc_qs8_f32(current, 1, src, dst, NULL));
        break;
    case XNNPACK_TABLE:
        require(xnn_create_sigmoid_nc_qs8(n, n, n, zero_point, affine.scale, INT8_MIN, 0x1p-8f, INT8_MIN,
                                          INT8_MAX, 0, &current));
        require(xnn_setup_sigmoid_nc_qs8(current, 1, src, dst, NULL));
        break;
    case XNNPACK_F16_TO_F32:
        require(xnn_create_convert_nc_f16_f32(n, n, n, 0, &current));
        require(xnn_setup_convert_nc_f16_f32(current, 1, src, dst, NULL));
        break;
    case XNNPACK_F32_TO_F16:
        require(xnn_create_convert_nc_f32_f16(n, n, n, 0, &current));
        require(xnn_setup_convert_nc_f32_f16(current, 1, src, dst, NULL));
        break;
    case XNNPACK_ADD:
        require(xnn_create_add_nd_f32(-INFINITY, INFINITY, 0, &current));
        require(xnn_setup_add_nd_f32(current, 1, &n, 1, &n, src, (const float *)src + n, dst, NULL));
        break;
    }
    return (bench_peer){"XNNPACK", run, NULL};
}

#else

bench_peer xnnpack_peer(xnnpack_operator kind, const void *src, void *dst, size_t n, sb_affine affine) {
    (void)kind, (void)src, (void)dst, (void)n, (void)affine;
    return (bench_peer){"XNNPACK", NULL, NULL};
}

#endif
