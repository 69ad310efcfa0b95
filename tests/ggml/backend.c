/* Drives the backend through ggml's scheduler with shapes that a model does not reach, and compares each
 * result with the library's own. */
#include <err.h>
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <samebits.h>
#include <stdio.h>
#include <string.h>

enum { K = 96, MAX_ROWS = 100, MAX_BATCH = 18, ROW_BYTES = K / SB_BLOCK_LENGTH * SB_Q4_0_BLOCK_BYTES };

/* How the activations reach the product. The backend declines PERMUTED, so ggml must get the weights back. */
typedef enum { PLAIN, STRIDED, STACKED, QUANTISED, PERMUTED, FORMS } form;

static float floats[MAX_ROWS * K];
static uint8_t blocks[MAX_ROWS * ROW_BYTES];

static struct ggml_tensor *activations(struct ggml_context *ctx, struct ggml_tensor *x, form f) {
    switch (f) {
    case STRIDED: {
        struct ggml_tensor *wide = ggml_pad(ctx, x, 7, 0, 0, 0);
        return ggml_view_2d(ctx, wide, K, x->ne[1], wide->nb[1], 0);
    }
    case STACKED:
        return ggml_reshape_3d(ctx, x, K, x->ne[1] / 2, 2);
    case QUANTISED:
        return ggml_cast(ctx, x, GGML_TYPE_Q8_0);
    case PERMUTED: {
        struct ggml_tensor *swapped =
            ggml_permute(ctx, ggml_reshape_3d(ctx, x, K, x->ne[1] / 2, 2), 0, 2, 1, 3);
        return ggml_permute(ctx, ggml_cont(ctx, swapped), 0, 2, 1, 3);
    }
    default:
        return x;
    }
}

static bool is_close(const float *got, const float *wanted, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(got[i] > wanted[i] - 0.1f && got[i] < wanted[i] + 0.1f))
            return false;
    return true;
}

static void check_product(ggml_backend_t *backends, size_t rows, size_t batch, form f) {
    const struct ggml_init_params params = {.mem_size = 1 << 20, .no_alloc = true};
    struct ggml_context *model = ggml_init(params), *ctx = ggml_init(params);
    struct ggml_tensor *weights = ggml_new_tensor_2d(model, GGML_TYPE_Q4_0, K, (int64_t)rows);
    ggml_backend_buffer_t buffer = ggml_backend_alloc_ctx_tensors(model, backends[0]);
    ggml_backend_buffer_set_usage(buffer, GGML_BACKEND_BUFFER_USAGE_WEIGHTS);
    ggml_backend_tensor_set(weights, blocks, 0, rows * ROW_BYTES);

    struct ggml_tensor *x = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, K, (int64_t)batch);
    ggml_set_input(x);
    struct ggml_tensor *given = activations(ctx, x, f), *y = ggml_mul_mat(ctx, weights, given);
    ggml_set_output(given);
    struct ggml_cgraph *graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, y);
    ggml_backend_sched_t scheduler =
        ggml_backend_sched_new(backends, NULL, 2, GGML_DEFAULT_GRAPH_SIZE, false, false);
    GGML_ASSERT(ggml_backend_sched_alloc_graph(scheduler, graph));
    ggml_backend_tensor_set(x, floats, 0, ggml_nbytes(x));
    GGML_ASSERT(ggml_backend_sched_graph_compute(scheduler, graph) == GGML_STATUS_SUCCESS);

    static float wanted[MAX_BATCH * MAX_ROWS];
    static char scratch[1 << 16];
    const sb_q4_0_product product = {.weights = blocks,
                                     .unpacked = true,
                                     .x_type = (sb_type)given->type,
                                     .x = f == QUANTISED ? given->data : floats,
                                     .x_stride_bytes = ggml_row_size(given->type, K),
                                     .y = wanted,
                                     .y_stride_bytes = rows * sizeof *wanted,
                                     .batch = batch,
                                     .rows = rows,
                                     .k = K,
                                     .scratch = scratch};
    GGML_ASSERT(sb_q4_0_matmul_scratch_size(batch, K) <= sizeof scratch &&
                sb_q4_0_product_run(&product) == SB_OK);
    const bool ours = ggml_backend_sched_get_tensor_backend(scheduler, y) == backends[0];
    if (f == PERMUTED ? ours || !is_close(y->data, wanted, batch * rows)
                      : !ours || memcmp(y->data, wanted, ggml_nbytes(y)) != 0)
        errx(1, "wrong result or backend for %zu rows, batch %zu, form %d", rows, batch, f);

    ggml_backend_sched_free(scheduler);
    ggml_backend_buffer_free(buffer);
    ggml_free(ctx);
    ggml_free(model);
}

int main(int argc, char **argv) {
    ggml_backend_reg_t reg = argc == 2 ? ggml_backend_load(argv[1]) : NULL;
    if (!reg)
        errx(2, "give the path of the backend");
    ggml_backend_t backends[] = {ggml_backend_dev_init(ggml_backend_reg_dev_get(reg, 0), NULL),
                                 ggml_backend_init_by_type(GGML_BACKEND_DEVICE_TYPE_CPU, NULL)};
    for (uint32_t i = 0, state = 1; i < MAX_ROWS * K; i++, state = state * 1664525 + 1013904223)
        floats[i] = (float)(state >> 8) * 0x1p-23f - 1;
    GGML_ASSERT(sb_f32_to_q4_0(floats, blocks, MAX_ROWS * K) == SB_OK);

    static const size_t row_counts[] = {1, 32, 33, MAX_ROWS}, batches[] = {4, 6, MAX_BATCH};
    for (int n_threads = 1; n_threads <= 7; n_threads += 2) {
        ((ggml_backend_set_n_threads_t)ggml_backend_reg_get_proc_address(reg, "ggml_backend_set_n_threads"))(
            backends[0], n_threads);
        for (size_t r = 0; r < sizeof row_counts / sizeof *row_counts; r++) {
            check_product(backends, row_counts[r], 1, PLAIN);
            for (size_t b = 0; b < sizeof batches / sizeof *batches; b++)
                for (form f = PLAIN; f < FORMS; f++)
                    check_product(backends, row_counts[r], batches[b], f);
        }
    }
    ggml_backend_free(backends[0]);
    ggml_backend_free(backends[1]);
    return 0;
}
