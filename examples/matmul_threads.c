/* Usage: matmul_threads [THREADS]
 *
 * Multiplies on several threads, and shows that the bits are those of a single call.
 *
 *     cc -pthread matmul_threads.c $(pkg-config --cflags --libs samebits) */
#include <samebits.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1000, K = 576, BATCH = 19, MOST_THREADS = 64 };

typedef struct {
    const sb_q4_0_product *product;
    size_t index, count; /* this thread, of how many */
    sb_status status;
} share;

/* Where thread `index` of `count` starts, when `total` items go out in whole groups. */
static size_t share_start(size_t index, size_t count, size_t total, size_t group) {
    const size_t groups = (total + group - 1) / group;
    const size_t start = groups * index / count * group;
    return start < total ? start : total;
}

static void *prepare_share(void *argument) {
    share *s = argument;
    const size_t first = share_start(s->index, s->count, s->product->batch, 1);
    const size_t end = share_start(s->index + 1, s->count, s->product->batch, 1);
    s->status = sb_q4_0_product_prepare(s->product, first, end - first);
    return NULL;
}

static void *multiply_share(void *argument) {
    share *s = argument;
    const size_t first = share_start(s->index, s->count, s->product->rows, SB_Q4_0_ROW_GROUP);
    const size_t end = share_start(s->index + 1, s->count, s->product->rows, SB_Q4_0_ROW_GROUP);
    s->status = sb_q4_0_product_multiply(s->product, first, end - first);
    return NULL;
}

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "matmul_threads: %s\n", message);
    exit(EXIT_FAILURE);
}

static void require(sb_status status) {
    if (status != SB_OK)
        fail(sb_status_string(status));
}

/* Stands for an engine's thread pool: runs one step on every thread, and waits for them all. */
static void on_threads(void *(*step)(void *), const sb_q4_0_product *product, size_t count) {
    pthread_t threads[MOST_THREADS];
    share shares[MOST_THREADS];
    for (size_t i = 0; i < count; i++) {
        shares[i] = (share){product, i, count, SB_OK};
        if (pthread_create(&threads[i], NULL, step, &shares[i]) != 0)
            fail("cannot start a thread");
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < count; i++)
        require(shares[i].status);
}

/* Packed weights are fastest on a cache line. */
static void *allocate(size_t bytes) {
    void *memory = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (!memory)
        fail("out of memory");
    return memory;
}

static void make_up(float *values, size_t n, uint32_t seed) {
    for (size_t i = 0; i < n; i++) {
        seed = seed * 1664525 + 1013904223;
        values[i] = (float)(seed >> 8) * 0x1p-23f - 1;
    }
}

int main(int argc, char **argv) {
    char *rest = "";
    const size_t threads = argc > 1 ? strtoul(argv[1], &rest, 10) : 4;
    if (argc > 2 || *rest || threads < 1 || threads > MOST_THREADS)
        fail("usage: matmul_threads [THREADS], from 1 to 64");

    /* An engine would find these blocks in a GGUF file, and pack them once. */
    static float values[ROWS * K];
    static uint8_t blocks[ROWS * K / SB_BLOCK_LENGTH * SB_Q4_0_BLOCK_BYTES];
    make_up(values, ROWS * K, 1);
    require(sb_f32_to_q4_0(values, blocks, ROWS * K));
    void *packed = allocate(sb_q4_0_packed_size(ROWS, K));
    require(sb_q4_0_pack(blocks, packed, ROWS, K));

    static float x[BATCH * K], y[BATCH * ROWS], single[BATCH * ROWS];
    make_up(x, BATCH * K, 2);
    const sb_q4_0_product product = {.weights = packed,
                                     .x_type = SB_TYPE_F32,
                                     .x = x,
                                     .x_stride_bytes = K * sizeof *x,
                                     .y = y,
                                     .y_stride_bytes = ROWS * sizeof *y,
                                     .batch = BATCH,
                                     .rows = ROWS,
                                     .k = K,
                                     .scratch = allocate(sb_q4_0_matmul_scratch_size(BATCH, K))};
    on_threads(prepare_share, &product, threads);
    on_threads(multiply_share, &product, threads);

    require(sb_q4_0_matmul(packed, x, single, BATCH, ROWS, K, product.scratch));
    if (memcmp(y, single, sizeof y) != 0)
        fail("the threads' bits differ from a single call's");
    printf("%zu threads on %s give the bits of a single call; y[0] = %a\n", threads, sb_active_tier(), y[0]);
    free(product.scratch);
    free(packed);
    return EXIT_SUCCESS;
}
