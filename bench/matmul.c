/* Products are timed from f32, so both sides quantise the activations. A row's n is its number of weights. */
#include "bench/bench.h"
#include "bench/peers/ggml_matmul.h"
#include "dispatch/arguments.h"

enum { RANGE_ROWS = 128 };

typedef enum { HEADLINE, USUAL, SWEEP } prominence;

typedef struct {
    size_t rows, k, batch;
    prominence shown;
    double times_peer, share_of_limit;
} shape;

static const shape packed_shapes[] = {
    {1536, 576, 1, HEADLINE, 2.5, 0},
    {65536, 4096, 1, USUAL, 1.7, 0.9}, /* from memory */
    {4096, 4096, 64, HEADLINE, 2.5, 0},
    /* Batches that are no whole number of tiles, and one that outgrows the L2 cache. */
    {1536, 576, 2, USUAL, 0, 0},
    {1536, 576, 3, USUAL, 0, 0},
    {1536, 576, 4, SWEEP, 0, 0},
    {1536, 576, 5, USUAL, 0, 0},
    {1536, 576, 7, SWEEP, 0, 0},
    {1536, 576, 17, USUAL, 0, 0},
    {1536, 576, 64, SWEEP, 0, 0},
    {1536, 576, 512, USUAL, 0, 0},
    {1024, 4096, 512, SWEEP, 0, 0},
    /* A last panel that is narrow. */
    {1537, 576, 1, USUAL, 0, 0},
    {1567, 576, 17, USUAL, 0, 0},
    {100, 576, 5, SWEEP, 0, 0},
    /* Weights in the L1 cache, in the L3 cache, and from memory for a small batch. */
    {64, 576, 1, SWEEP, 0, 0},
    {64, 576, 12, SWEEP, 0, 0},
    {4096, 4096, 1, SWEEP, 0, 0},
    {65536, 4096, 4, SWEEP, 0, 0},
};

static const shape unpacked_shapes[] = {
    {1536, 576, 1, HEADLINE, 1.3, 0}, {256, 4096, 1, USUAL, 1.3, 0}, {1537, 576, 1, SWEEP, 0, 0},
    {64, 576, 1, SWEEP, 0, 0},        {65536, 4096, 1, SWEEP, 0, 0},
};

static size_t gguf_bytes(size_t rows, size_t k) {
    return rows * (k / SB_BLOCK_LENGTH) * SB_Q4_0_BLOCK_BYTES;
}

static void *draw(bench *b, size_t n, sb_type type) {
    void *data = type == SB_TYPE_F32 ? bench_alloc(b, n, sizeof(float)) : bench_alloc(b, gguf_bytes(1, n), 1);
    bench_fill(b, data, n, type);
    return data;
}

static bool begin(bench *b, shape s) {
    if (s.shown > (bench_is_sweep(b) ? SWEEP : bench_is_quick(b) ? HEADLINE : USUAL))
        return false;
    const bench_size size = {.n = s.rows * s.k, .level = BENCH_OTHER};
    return bench_begin(b, size, "%zux%zu batch %zu", s.rows, s.k, s.batch);
}

static void call_matmul(void *args) {
    const sb_q4_0_product *p = args;
    sb_q4_0_matmul(p->weights, p->x, p->y, p->batch, p->rows, p->k, p->scratch);
}

static void call_matvec(void *args) {
    const sb_q4_0_product *p = args;
    sb_q4_0_matvec(p->weights, p->x, p->y, p->rows, p->k, p->scratch);
}

static void call_described(void *args) {
    sb_q4_0_product_run(args);
}

/* As the threads of a caller would, but on one. */
static void call_in_ranges(void *args) {
    const sb_q4_0_product *p = args;
    sb_q4_0_product_prepare(p, 0, p->batch);
    for (size_t row = 0; row < p->rows; row += RANGE_ROWS)
        sb_q4_0_product_multiply(p, row, sb_min_size(p->rows - row, RANGE_ROWS));
}

static void time_product(bench *b, shape s, bench_fn *call) {
    const bool unpacked = call == call_matvec;
    /* ggml would not repack ragged rows at all. It gets the next whole group, which is its faster way. */
    const size_t ggml_rows = unpacked ? s.rows : sb_divide_up(s.rows, GGML_GROUP_ROWS) * GGML_GROUP_ROWS;
    const void *blocks = draw(b, ggml_rows * s.k, SB_TYPE_Q4_0);
    sb_q4_0_product ours = {.weights = blocks, .batch = s.batch, .rows = s.rows, .k = s.k};
    ours.x_type = SB_TYPE_F32;
    ours.x_stride_bytes = s.k * sizeof(float);
    ours.y_stride_bytes = s.rows * sizeof *ours.y;
    ours.x = draw(b, s.batch * s.k, SB_TYPE_F32);
    ours.y = bench_alloc(b, s.batch * ggml_rows, sizeof *ours.y);
    ours.scratch = bench_alloc(b, sb_q4_0_matmul_scratch_size(s.batch, s.k), 1);
    ggml_product theirs = {ggml_matmul_find(), blocks, ours.x, ours.y, s.batch, ggml_rows, s.k, ours.scratch};

    bench_fn *peer = theirs.kernels.dot ? ggml_dot_product : NULL;
    if (!unpacked) {
        void *packed = bench_alloc(b, sb_q4_0_packed_size(s.rows, s.k), 1);
        sb_q4_0_pack(blocks, packed, s.rows, s.k);
        ours.weights = packed;
        peer = theirs.kernels.gemv ? ggml_repacked_product : NULL;
    }
    if (peer == ggml_repacked_product) {
        void *repacked = bench_alloc(b, gguf_bytes(ggml_rows, s.k), 1);
        ggml_repack(blocks, repacked, ggml_rows, s.k);
        theirs.weights = repacked;
    }
    bench_run(b, &(bench_row){.run = call,
                              .args = &ours,
                              .input = ours.weights,
                              .output = ours.y,
                              .input_bytes = gguf_bytes(s.rows, s.k),
                              .output_bytes = s.batch * s.rows * sizeof *ours.y,
                              .work = (double)s.batch * (double)s.rows * (double)s.k,
                              .unit = "multiply-adds",
                              .peers = {{"ggml", peer, &theirs}},
                              .times_peer = s.times_peer,
                              .share_of_limit = s.share_of_limit});
}

void bench_q4_0_matmul(bench *b) {
    for (size_t i = 0; i < COUNT_OF(packed_shapes); i++)
        if (begin(b, packed_shapes[i]))
            time_product(b, packed_shapes[i], call_matmul);
    for (size_t batch = 1; batch <= 16 && bench_is_sweep(b); batch *= 16) {
        const shape s = {1536, 576, batch, SWEEP, 0, 0};
        const bench_size size = {.n = s.rows * s.k, .level = BENCH_OTHER};
        if (bench_begin(b, size, "%zux%zu batch %zu run", s.rows, s.k, batch))
            time_product(b, s, call_described);
        if (bench_begin(b, size, "%zux%zu batch %zu ranges", s.rows, s.k, batch))
            time_product(b, s, call_in_ranges);
    }
}

void bench_q4_0_matvec(bench *b) {
    for (size_t i = 0; i < COUNT_OF(unpacked_shapes); i++)
        if (begin(b, unpacked_shapes[i]))
            time_product(b, unpacked_shapes[i], call_matvec);
}

/* The steps before a product. */
typedef struct {
    const void *src;
    void *dst;
    size_t rows, k;
} step_args;

static void call_pack(void *args) {
    const step_args *a = args;
    sb_q4_0_pack(a->src, a->dst, a->rows, a->k);
}

static void call_unpack(void *args) {
    const step_args *a = args;
    sb_q4_0_unpack(a->src, a->dst, a->rows, a->k);
}

static void call_prepare(void *args) {
    const step_args *a = args;
    const sb_q4_0_product product = {.x_type = SB_TYPE_F32,
                                     .x = a->src,
                                     .x_stride_bytes = a->k * sizeof(float),
                                     .batch = a->rows,
                                     .k = a->k,
                                     .scratch = a->dst};
    sb_q4_0_product_prepare(&product, 0, product.batch);
}

/* Any bytes are valid packed weights, so unpacking can start from GGUF blocks too. */
static void time_step(bench *b, bench_fn *call, sb_type from, size_t rows, size_t k) {
    if (bench_is_quick(b) ||
        !bench_begin(b, (bench_size){.n = rows * k, .level = BENCH_OTHER}, "%zux%zu", rows, k))
        return;
    const bool weights = from == SB_TYPE_Q4_0;
    const size_t output_bytes = weights ? gguf_bytes(rows, k) : sb_q4_0_matmul_scratch_size(rows, k);
    step_args args = {draw(b, rows * k, from), NULL, rows, k};
    args.dst = bench_alloc(b, output_bytes, 1);
    bench_run(b, &(bench_row){.run = call,
                              .args = &args,
                              .input = args.src,
                              .output = args.dst,
                              .input_bytes = weights ? output_bytes : rows * k * sizeof(float),
                              .output_bytes = output_bytes});
}

void bench_q4_0_pack(bench *b) {
    time_step(b, call_pack, SB_TYPE_Q4_0, 4096, 4096);
    if (bench_is_sweep(b))
        time_step(b, call_pack, SB_TYPE_Q4_0, 64, 576);
}

void bench_q4_0_unpack(bench *b) {
    time_step(b, call_unpack, SB_TYPE_Q4_0, 4096, 4096);
}

void bench_q4_0_prepare(bench *b) {
    time_step(b, call_prepare, SB_TYPE_F32, 16, 4096);
    if (bench_is_sweep(b))
        time_step(b, call_prepare, SB_TYPE_F32, 1, 4096);
}
