/* Runs the products of a graph. The threads are OpenMP's, as the CPU backend's are, so the two backends take
 * turns on one team and neither spins while the other works. */
#include "backend.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    struct ggml_backend backend;
    int n_threads;
    char *scratch;
    size_t scratch_bytes;
} context;

static _Atomic uint64_t total_products, total_multiply_adds, total_nanoseconds;

counters read_counters(void) {
    return (counters){total_products, total_multiply_adds, total_nanoseconds};
}

/* Whether all of a tensor's rows, over its three outer dimensions, are one stride apart. */
static bool has_even_rows(const struct ggml_tensor *t) {
    return ggml_is_contiguous_rows(t) && t->nb[1] >= ggml_row_size(t->type, t->ne[0]) &&
           (t->ne[2] == 1 || t->nb[2] == t->nb[1] * (size_t)t->ne[1]) &&
           (t->ne[3] == 1 || t->nb[3] == t->nb[1] * (size_t)(t->ne[1] * t->ne[2]));
}

/* The loader asks before the weights exist, with an empty buffer of the default type. */
bool is_our_product(const struct ggml_tensor *op) {
    if (op->op != GGML_OP_MUL_MAT)
        return false;
    const struct ggml_tensor *weights = op->src[0], *x = op->src[1];
    return weights->buffer && weights->buffer->buft->device == &device && is_packable(weights) &&
           (x->type == GGML_TYPE_F32 || x->type == GGML_TYPE_Q8_0) && has_even_rows(x);
}

static sb_q4_0_product describe(const struct ggml_tensor *node, void *scratch) {
    const struct ggml_tensor *weights = node->src[0], *x = node->src[1];
    return (sb_q4_0_product){.weights = weights->data,
                             .x_type = (sb_type)x->type,
                             .x = x->data,
                             .x_stride_bytes = x->nb[1],
                             .y = node->data,
                             .y_stride_bytes = node->nb[1],
                             .batch = (size_t)ggml_nrows(x),
                             .rows = (size_t)weights->ne[1],
                             .k = (size_t)weights->ne[0],
                             .scratch = scratch};
}

typedef struct {
    size_t first, count;
} range;

/* The calling thread's part of `total` items, cut at multiples of `unit`. */
static range my_share(size_t total, size_t unit) {
    const size_t thread = (size_t)omp_get_thread_num(), n_threads = (size_t)omp_get_num_threads();
    const size_t units = (total + unit - 1) / unit;
    const size_t first = units * thread / n_threads * unit, end = units * (thread + 1) / n_threads * unit;
    return (range){first, (end < total ? end : total) - first};
}

/* A NaN activation is the model's business, and makes NaN outputs as it does in ggml. */
static bool is_refusal(sb_status status) {
    return status != SB_OK && status != SB_NOT_FINITE && status != SB_SCALE_OVERFLOW;
}

/* One thread's part of products that have the same activations. With `own_bytes` of scratch to itself, a
 * thread prepares them all and waits for nobody; with 0, the threads prepare them together. */
static sb_status run_share(struct ggml_tensor *const *nodes, int count, char *scratch, size_t own_bytes) {
    scratch += (size_t)omp_get_thread_num() * own_bytes;
    const sb_q4_0_product first = describe(nodes[0], scratch);
    const range vectors = own_bytes ? (range){0, first.batch} : my_share(first.batch, 1);
    sb_status status = sb_q4_0_product_prepare(&first, vectors.first, vectors.count);
    if (!own_bytes) {
#pragma omp barrier
    }
    for (int i = 0; i < count && !is_refusal(status); i++) {
        const sb_q4_0_product product = describe(nodes[i], scratch);
        const range rows = my_share(product.rows, SB_Q4_0_ROW_GROUP);
        status = sb_q4_0_product_multiply(&product, rows.first, rows.count);
    }
    return status;
}

static bool reserve_scratch(context *c, size_t bytes) {
    if (bytes > c->scratch_bytes) {
        free(c->scratch);
        c->scratch = aligned_alloc(CACHE_LINE, bytes);
        c->scratch_bytes = c->scratch ? bytes : 0;
    }
    return bytes <= c->scratch_bytes;
}

static enum ggml_status run_products(context *c, struct ggml_tensor *const *nodes, int count) {
    const sb_q4_0_product first = describe(nodes[0], NULL);
    const size_t bytes = GGML_PAD(sb_q4_0_matmul_scratch_size(first.batch, first.k), CACHE_LINE);
    /* Preparing a few vectors again costs less than a barrier. */
    const size_t own_bytes = first.batch <= 4 ? bytes : 0;
    if (!reserve_scratch(c, own_bytes ? own_bytes * (size_t)c->n_threads : bytes))
        return GGML_STATUS_ALLOC_FAILED;

    _Atomic sb_status refusal = SB_OK;
#pragma omp parallel num_threads(c->n_threads)
    {
        const double start = omp_get_wtime();
        const sb_status status = run_share(nodes, count, c->scratch, own_bytes);
        if (is_refusal(status))
            refusal = status;
        if (omp_get_thread_num() == 0)
            total_nanoseconds += (uint64_t)((omp_get_wtime() - start) * 1e9);
    }
    if (refusal != SB_OK) {
        fprintf(stderr, "samebits: %s: %s\n", nodes[0]->name, sb_status_string(refusal));
        return GGML_STATUS_FAILED;
    }
    total_products += (uint64_t)count;
    for (int i = 0; i < count; i++)
        total_multiply_adds += (uint64_t)ggml_nelements(nodes[i]) * first.k;
    return GGML_STATUS_SUCCESS;
}

/* Besides our products, the scheduler passes only views, which need no work. */
static bool needs_work(const struct ggml_tensor *node) {
    return node->op == GGML_OP_MUL_MAT && node->flags & GGML_TENSOR_FLAG_COMPUTE && !ggml_is_empty(node);
}

static enum ggml_status compute_graph(ggml_backend_t backend, struct ggml_cgraph *graph) {
    struct ggml_tensor **nodes = ggml_graph_nodes(graph);
    const int n_nodes = ggml_graph_n_nodes(graph);
    enum ggml_status status = GGML_STATUS_SUCCESS;
    for (int first = 0, end; first < n_nodes && status == GGML_STATUS_SUCCESS; first = end) {
        end = first + 1;
        if (!needs_work(nodes[first]))
            continue;
        while (end < n_nodes && needs_work(nodes[end]) && nodes[end]->src[1] == nodes[first]->src[1])
            end++;
        status = run_products(backend->context, nodes + first, end - first);
    }
    return status;
}

static const char *backend_name(ggml_backend_t backend) {
    (void)backend;
    return BACKEND_NAME;
}

static void free_backend(ggml_backend_t backend) {
    context *c = backend->context;
    free(c->scratch);
    free(c);
}

void set_n_threads(ggml_backend_t backend, int n_threads) {
    ((context *)backend->context)->n_threads = n_threads > 0 ? n_threads : GGML_DEFAULT_N_THREADS;
}

ggml_backend_t new_backend(ggml_backend_dev_t dev, const char *params) {
    (void)params;
    static ggml_guid guid = {0x6b, 0x1d, 0xe2, 0x57, 0x93, 0x0c, 0x4f, 0xa8,
                             0xb1, 0x74, 0x3e, 0xc9, 0x25, 0xd0, 0x8a, 0x46};
    context *c = malloc(sizeof *c);
    if (!c)
        return NULL;
    *c = (context){
        .backend = {.guid = &guid,
                    .iface = {.get_name = backend_name, .free = free_backend, .graph_compute = compute_graph},
                    .device = dev,
                    .context = c},
        .n_threads = GGML_DEFAULT_N_THREADS};
    return &c->backend;
}
