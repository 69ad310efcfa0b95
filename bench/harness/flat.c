#include "bench/flat.h"

#include "bench/peers/ggml.h"

static size_t bytes_of(sb_type type, size_t n) {
    return type == SB_TYPE_Q4_0   ? sb_q4_0_size(n)
           : type == SB_TYPE_Q8_0 ? sb_q8_0_size(n)
                                  : n * (type == SB_TYPE_F32 ? 4 : 2);
}

static bool is_block_type(sb_type type) {
    return type == SB_TYPE_Q4_0 || type == SB_TYPE_Q8_0;
}

static void *allocate(bench *b, sb_type type, size_t n) {
    return is_block_type(type) ? bench_alloc(b, bytes_of(type, n), 1) : bench_alloc(b, n, bytes_of(type, 1));
}

typedef struct {
    flat_args args; /* first, so that a kernel's own functions can take the same pointer */
    const flat_kernel *kernel;
    sb_to_float_fn to_float;
    sb_from_float_fn from_float;
    void (*ggml)(const void *src, void *dst, int64_t n);
} flat_row;

static void look_up(void *args) {
    flat_row *row = args;
    const sb_status status = row->kernel->to == SB_TYPE_F32
                                 ? sb_find_to_float(row->kernel->from, NULL, &row->to_float)
                                 : sb_find_from_float(row->kernel->to, NULL, &row->from_float);
    if (status != SB_OK)
        cli_fail("lookup: %s", sb_status_string(status));
}

static void call_to_float(void *args) {
    const flat_row *row = args;
    row->to_float(row->args.src, row->args.dst, (int64_t)row->args.n);
}

static void call_from_float(void *args) {
    const flat_row *row = args;
    row->from_float(row->args.src, row->args.dst, (int64_t)row->args.n);
}

static void call_variant(void *args) {
    const flat_row *row = args;
    row->kernel->variant(row->args.src, row->args.dst, row->args.n, SB_STORE_CACHED);
}

static void call_quantiser(void *args) {
    const flat_row *row = args;
    row->kernel->quantiser(row->args.src, row->args.dst, row->args.n, SB_STORE_CACHED);
}

static void call_ggml(void *args) {
    const flat_row *row = args;
    row->ggml(row->args.src, row->args.dst, (int64_t)row->args.n);
}

static void time_row(bench *b, const flat_kernel *kernel, bench_size size, bool by_pointer) {
    void *src = allocate(b, kernel->from, size.n);
    bench_fill(b, src, size.n, kernel->from);
    flat_row row = {.args = {src, allocate(b, kernel->to, size.n), size.n}, .kernel = kernel};
    if (kernel->ggml)
        row.ggml = (void (*)(const void *, void *, int64_t))ggml_peer_function(kernel->ggml);
    const double *targets = size.offset && kernel->misaligned_targets[size.level] > 0
                                ? kernel->misaligned_targets
                                : kernel->targets;
    bench_row timed = {
        .run = !by_pointer                 ? kernel->call
               : kernel->to == SB_TYPE_F32 ? call_to_float
                                           : call_from_float,
        .prepare = by_pointer ? look_up : NULL,
        .bare = kernel->variant     ? call_variant
                : kernel->quantiser ? call_quantiser
                                    : NULL,
        .args = &row,
        .input = src,
        .output = row.args.dst,
        .input_bytes = bytes_of(kernel->from, size.n),
        .output_bytes = bytes_of(kernel->to, size.n),
        .peers = {{"ggml", row.ggml ? call_ggml : NULL, NULL}},
        .times_peer = targets[size.level],
    };
    if (kernel->add_peers)
        kernel->add_peers(&row.args, kernel->from, kernel->to, timed.peers + 1);
    bench_run(b, &timed);
}

void bench_flat(bench *b, const flat_kernel *kernel) {
    const size_t multiple = is_block_type(kernel->from) || is_block_type(kernel->to) ? SB_BLOCK_LENGTH : 1;
    const bool has_pointer = kernel->from == SB_TYPE_F32 || kernel->to == SB_TYPE_F32;
    for (bench_size size; bench_next_size(b, multiple, &size);) {
        if (bench_begin(b, size, "call"))
            time_row(b, kernel, size, false);
        if (has_pointer && bench_is_sweep(b) && bench_begin(b, size, "pointer"))
            time_row(b, kernel, size, true);
    }
}
