#include "tests/check/check.h"

enum { SWEEP_CHUNK = 1 << 16 };

typedef void widen_fn(const uint16_t *src, float *dst, size_t n);
typedef void narrow_fn(const float *src, uint16_t *dst, size_t n);

static void run_widening(check *c, widen_fn *widen, const uint16_t *src, size_t n) {
    float *dst = check_output(c, "dst", n, sizeof *dst);
    check_describe(c, "n=%zu", n);
    check_elementwise(c, 1);
    while (check_next_run(c))
        widen(src, dst, n);
}

static void check_widening(check *c, widen_fn *widen) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        const size_t n = check_length(c);
        uint16_t *src = check_input(c, "src", n, sizeof *src);
        fill_edgy_f16(check_rng(c), src, n);
        run_widening(c, widen, src, n);
    }
    while (check_next_sweep(c, 1, "all 2^16 halves")) {
        uint16_t *src = check_input(c, "src", SWEEP_CHUNK, sizeof *src);
        for (size_t i = 0; i < SWEEP_CHUNK; i++)
            src[i] = (uint16_t)i;
        run_widening(c, widen, src, SWEEP_CHUNK);
    }
}

static void run_narrowing(check *c, narrow_fn *narrow, const void *src, size_t n) {
    uint16_t *dst = check_output(c, "dst", n, sizeof *dst);
    check_describe(c, "n=%zu", n);
    check_elementwise(c, 1);
    while (check_next_run(c))
        narrow(src, dst, n);
}

static void check_narrowing(check *c, narrow_fn *narrow) {
    while (check_next_case(c, CHECK_EVERY_LENGTH)) {
        const size_t n = check_length(c);
        uint32_t *src = check_input(c, "src", n, sizeof *src);
        fill_edgy_f32(check_rng(c), src, n);
        run_narrowing(c, narrow, src, n);
    }
    while (check_next_sweep(c, 1 << 16, "all 2^32 floats")) {
        uint32_t *src = check_input(c, "src", SWEEP_CHUNK, sizeof *src);
        const uint32_t first = (uint32_t)check_index(c) << 16;
        for (uint32_t i = 0; i < SWEEP_CHUNK; i++)
            src[i] = first + i;
        run_narrowing(c, narrow, src, SWEEP_CHUNK);
    }
}

void check_f16_to_f32(check *c) {
    check_widening(c, sb_f16_to_f32);
}

void check_bf16_to_f32(check *c) {
    check_widening(c, sb_bf16_to_f32);
}

void check_f32_to_f16(check *c) {
    check_narrowing(c, sb_f32_to_f16);
}

void check_f32_to_bf16(check *c) {
    check_narrowing(c, sb_f32_to_bf16);
}

static sb_status convert_2d(sb_conversion conversion, const void *src, size_t src_stride, void *dst,
                            size_t dst_stride, size_t rows, size_t cols) {
    switch (conversion) {
    case SB_F16_TO_F32:
        return sb_f16_to_f32_2d(src, src_stride, dst, dst_stride, rows, cols);
    case SB_F32_TO_F16:
        return sb_f32_to_f16_2d(src, src_stride, dst, dst_stride, rows, cols);
    case SB_BF16_TO_F32:
        return sb_bf16_to_f32_2d(src, src_stride, dst, dst_stride, rows, cols);
    default:
        return sb_f32_to_bf16_2d(src, src_stride, dst, dst_stride, rows, cols);
    }
}

void check_convert_2d(check *c) {
    static const char *const names[] = {[SB_F16_TO_F32] = "f16 to f32",
                                        [SB_F32_TO_F16] = "f32 to f16",
                                        [SB_BF16_TO_F32] = "bf16 to f32",
                                        [SB_F32_TO_BF16] = "f32 to bf16"};
    while (check_next_case(c, COUNT_OF(names) * 170)) {
        const sb_conversion conversion = (sb_conversion)(check_index(c) % COUNT_OF(names));
        const size_t width = check_index(c) / COUNT_OF(names);
        /* Every narrow width, then whole cache lines, then long rows. */
        const size_t cols = width <= 140   ? width
                            : width <= 160 ? (width - 140) * 32
                                           : random_below(check_rng(c), 1500);
        const size_t rows = random_below(check_rng(c), 6);
        const size_t src_bytes = sb_src_bytes(conversion);
        const size_t dst_bytes = sb_dst_bytes(conversion);
        const size_t src_stride = check_stride(c, cols * src_bytes, src_bytes);
        const size_t dst_stride = check_stride(c, cols * dst_bytes, dst_bytes);
        const size_t src_count = check_extent(rows, cols, src_stride, src_bytes);
        void *src = check_input(c, "src", src_count, src_bytes);
        void *dst = check_output(c, "dst", check_extent(rows, cols, dst_stride, dst_bytes), dst_bytes);
        (src_bytes == 2 ? fill_edgy_f16 : fill_edgy_f32)(check_rng(c), src, src_count);
        check_describe(c, "%s, %zu x %zu, strides %zu and %zu", names[conversion], rows, cols, src_stride,
                       dst_stride);
        while (check_next_run(c))
            check_ok(c, convert_2d(conversion, src, src_stride, dst, dst_stride, rows, cols));
    }
}
