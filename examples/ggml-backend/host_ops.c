/* Prints a digest of what ggml's CPU backend makes of fixed inputs, for each operation that a transformer
 * needs besides the weights' products. Run against two builds of ggml, it shows which depend on the
 * instruction set. */
#include <ggml-cpu.h>
#include <inttypes.h>
#include <stdio.h>

enum { WIDTH = 576, HEAD = 64, HEADS = 9, TOKENS = 64, PAST = 256 };

static struct ggml_context *ctx;

/* Multiples of 2^-21 in [-4, 4), the same on every machine. */
static struct ggml_tensor *input(enum ggml_type type, int64_t ne0, int64_t ne1, int64_t ne2) {
    static uint32_t state;
    struct ggml_tensor *floats = ggml_new_tensor_3d(ctx, GGML_TYPE_F32, ne0, ne1, ne2);
    for (int64_t i = 0; i < ggml_nelements(floats); i++) {
        state = state * 1664525 + 1013904223;
        ggml_get_data_f32(floats)[i] = (float)(state >> 8) * 0x1p-21f - 4;
    }
    struct ggml_tensor *tensor = ggml_new_tensor_3d(ctx, type, ne0, ne1, ne2);
    ggml_quantize_chunk(type, floats->data, tensor->data, 0, ne1 * ne2, ne0, NULL);
    return tensor;
}

static void report(const char *name, struct ggml_tensor *result) {
    struct ggml_cgraph *graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, result);
    GGML_ASSERT(ggml_graph_compute_with_ctx(ctx, graph, 1) == GGML_STATUS_SUCCESS);
    uint64_t digest = 0xCBF29CE484222325; /* FNV-1a */
    for (size_t i = 0; i < ggml_nbytes(result); i++)
        digest = (digest ^ ((const uint8_t *)result->data)[i]) * 0x100000001B3;
    printf("%s\t%016" PRIx64 "\n", name, digest);
}

int main(void) {
    ggml_cpu_init();
    ctx = ggml_init((struct ggml_init_params){.mem_size = 64 << 20});
    printf("ggml's builds\t%s\n", ggml_cpu_has_avx512() ? "AVX-512"
                                  : ggml_cpu_has_avx2() ? "AVX2"
                                                        : "no AVX2");

    struct ggml_tensor *x = input(GGML_TYPE_F32, WIDTH, TOKENS, 1);
    struct ggml_tensor *y = input(GGML_TYPE_F32, WIDTH, TOKENS, 1);
    struct ggml_tensor *keys = input(GGML_TYPE_F16, HEAD, PAST, HEADS);
    struct ggml_tensor *values = input(GGML_TYPE_F16, HEAD, PAST, HEADS);
    struct ggml_tensor *query = input(GGML_TYPE_F32, HEAD, 1, HEADS);
    struct ggml_tensor *queries = input(GGML_TYPE_F32, HEAD, TOKENS, HEADS);
    struct ggml_tensor *indices = ggml_new_tensor_1d(ctx, GGML_TYPE_I32, TOKENS);
    for (int i = 0; i < TOKENS; i++)
        ggml_set_i32_1d(indices, i, i);

    report("GET_ROWS of Q4_0", ggml_get_rows(ctx, input(GGML_TYPE_Q4_0, WIDTH, TOKENS, 1), indices));
    report("SET_ROWS to F16", ggml_set_rows(ctx, input(GGML_TYPE_F16, WIDTH, TOKENS, 1), x, indices));
    report("ADD", ggml_add(ctx, x, y));
    report("MUL", ggml_mul(ctx, x, y));
    report("RMS_NORM", ggml_rms_norm(ctx, x, 1e-5f));
    report("NORM", ggml_norm(ctx, x, 1e-5f));
    report("ROPE", ggml_rope(ctx, ggml_reshape_3d(ctx, x, HEAD, HEADS, TOKENS), indices, HEAD, 0));
    report("SWIGLU", ggml_swiglu_split(ctx, x, y));
    report("GELU", ggml_gelu(ctx, x));
    report("SOFT_MAX", ggml_soft_max(ctx, x));
    report("FLASH_ATTN_EXT, one token", ggml_flash_attn_ext(ctx, query, keys, values, NULL, 0.125f, 0, 0));
    report("FLASH_ATTN_EXT, a batch", ggml_flash_attn_ext(ctx, queries, keys, values, NULL, 0.125f, 0, 0));
    report("MUL_MAT of F16", ggml_mul_mat(ctx, keys, queries));
    report("MUL_MAT of F32", ggml_mul_mat(ctx, x, y));
    report("MUL_MAT of Q6_K",
           ggml_mul_mat(ctx, input(GGML_TYPE_Q6_K, 512, 64, 1), input(GGML_TYPE_F32, 512, 1, 1)));
    ggml_free(ctx);
    return 0;
}
