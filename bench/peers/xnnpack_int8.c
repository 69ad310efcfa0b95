#include "bench/peers/xnnpack_int8.h"

#if SB_PEER_XNNPACK

#include <xnnpack.h>

static xnn_operator_t current;

static void require(enum xnn_status status) {
    if (status != xnn_status_success)
        cli_fail("XNNPACK: status %d", status);
}

static void run(void *args) {
    (void)args;
    require(xnn_run_operator(current, NULL));
}

bench_peer xnnpack_int8_peer(xnnpack_int8_operator kind, const void *src, void *dst, size_t n,
                             sb_affine affine) {
    const int8_t zero_point = (int8_t)affine.zero_point;
    require(xnn_initialize(NULL));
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
    }
    return (bench_peer){"XNNPACK", run, NULL};
}

#else

bench_peer xnnpack_int8_peer(xnnpack_int8_operator kind, const void *src, void *dst, size_t n,
                             sb_affine affine) {
    (void)kind, (void)src, (void)dst, (void)n, (void)affine;
    return (bench_peer){"XNNPACK", NULL, NULL};
}

#endif
