/* Many threads make the library's first call at once. Run under ThreadSanitizer, which sees any race.
 *
 * Each thread starts with a different function, and one output is large enough to ask for the cache size. */
#include <samebits.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 16, N = 1 << 21, ROWS = 64, K = 256 };

static pthread_barrier_t start;
static float input[N];

typedef struct {
    int first_step;
    const char *tier;
    bool failed;
    uint16_t halves[N];
    uint8_t blocks[ROWS * K / SB_BLOCK_LENGTH * SB_Q4_0_BLOCK_BYTES];
    float product[ROWS];
} worker;

static bool multiply(worker *w) {
    void *scratch = malloc(sb_q4_0_matmul_scratch_size(1, K));
    const bool ok = sb_f32_to_q4_0(input, w->blocks, (size_t)ROWS * K) == SB_OK &&
                    sb_q4_0_matvec(w->blocks, input, w->product, ROWS, K, scratch) == SB_OK;
    free(scratch);
    return ok;
}

static void *work(void *argument) {
    worker *w = argument;
    sb_to_float_fn found;
    pthread_barrier_wait(&start);
    for (int step = w->first_step; step < w->first_step + 4; step++) {
        if (step % 4 == 0)
            sb_f32_to_f16(input, w->halves, N);
        else if (step % 4 == 1)
            w->tier = sb_active_tier();
        else if (step % 4 == 2)
            w->failed |= !multiply(w);
        else
            w->failed |= sb_find_to_float(SB_TYPE_F16, NULL, &found) != SB_OK;
    }
    return NULL;
}

int main(void) {
    static worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < N; i++)
        input[i] = (float)(i % 1021) / 64 - 8;
    pthread_barrier_init(&start, NULL, THREADS);
    for (int t = 0; t < THREADS; t++) {
        workers[t].first_step = t;
        if (pthread_create(&threads[t], NULL, work, &workers[t]) != 0)
            return EXIT_FAILURE;
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);

    for (const worker *w = workers; w < workers + THREADS; w++) {
        if (w->failed || w->tier != workers->tier ||
            memcmp(w->halves, workers->halves, sizeof w->halves) != 0 ||
            memcmp((const uint8_t *)w->product, (const uint8_t *)workers->product, sizeof w->product) != 0) {
            fprintf(stderr, "thread %d disagrees with thread 0\n", w->first_step);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
