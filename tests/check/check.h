/* How a kernel describes its cases to samebits-check:
 *
 *     void check_f16_to_f32(check *c) {
 *         while (check_next_case(c, CHECK_EVERY_LENGTH)) {
 *             const size_t n = check_length(c);
 *             uint16_t *src = check_input(c, "src", n, sizeof *src);
 *             float *dst = check_output(c, "dst", n, sizeof *dst);
 *             fill_edgy_f16(check_rng(c), src, n);
 *             check_describe(c, "n=%zu", n);
 *             while (check_next_run(c))
 *                 sb_f16_to_f32(src, dst, n);
 *         }
 *     }
 *
 * The inner loop makes the public call: first on the reference, then on each tier, once plainly and once in a
 * hostile floating-point mode, often with streaming stores forced. Each run must leave the reference's bytes.
 *
 * A kernel's digest covers the outputs of its cases. It is published, so the cases must be the same on every
 * machine, and once released they must not change. */
#ifndef SB_TESTS_CHECK_H
#define SB_TESTS_CHECK_H

#include "tools/cli.h"
#include "tools/random.h"

typedef struct check check;

#define FOR_EACH_TIER(tier, set)                                                                             \
    for (sb_tier tier = 0; (tier) < SB_TIER_COUNT; (tier)++)                                                 \
        if ((set) & SB_TIER_BIT(tier))

#define SB_KERNEL(name, ...) void check_##name(check *c);
#include "kernels/registry.def"
#undef SB_KERNEL

/* Steps through cases 0 to count - 1. Each comes three times, with new data: its buffers end at a guard page,
 * start at one, and sit at random offsets. A kernel may have several of these loops. */
bool check_next_case(check *c, size_t count);

/* Steps through `count` chunks that together hold every input that one element can have: `domain`, such as
 * "all 2^32 floats". They run only with --exhaustive, once on each tier, and are not part of the digest. */
bool check_next_sweep(check *c, size_t count, const char *domain);

/* The same for a slice of a domain that is too large, so that the kernel does not count as exhausted. */
bool check_next_slice(check *c, size_t count, const char *domain);

/* The number of the current case or chunk, and its generator. */
size_t check_index(const check *c);
rng *check_rng(check *c);

/* For a loop of CHECK_EVERY_LENGTH cases: each length up to four 2048-bit vectors of 16-bit lanes and a
 * little more, then random ones long enough to be aligned and streamed. */
enum { CHECK_EVERY_LENGTH = 560 };
size_t check_length(check *c);

/* Buffers of `count` elements that last for the case; at most 16, of at most 4 MiB each. An element whose
 * size is not 2, 4 or 8 gets no alignment. An output starts as a pattern; what it holds at the first run is
 * put back before each later one, so it can also be an in-place input. Scratch is guarded and not compared.
 */
void *check_input(check *c, const char *name, size_t count, size_t element_bytes);
void *check_output(check *c, const char *name, size_t count, size_t element_bytes);
void *check_scratch(check *c, size_t bytes);

/* The arguments, for the report of a failure. */
void check_describe(check *c, const char *format, ...) PRINTF_LIKE(2);

/* Says that output element i comes from input element i / outputs_per_input, so that a report can show that
 * element. Otherwise it shows how each input starts. */
void check_elementwise(check *c, size_t outputs_per_input);

/* The loop's body must hold nothing but calls into the library and the two functions below. */
bool check_next_run(check *c);

/* Fails the run unless the status is SB_OK. */
void check_ok(check *c, sb_status status);

/* A result, such as a status for bad data, to compare and digest along with the outputs. */
void check_result(check *c, int64_t value);

/* Reports the kernel as skipped because this build lacks what it needs. */
void check_skip(check *c, const char *reason);

/* A stride of at least `row_bytes`: tight, padded by a few elements, or a multiple of a cache line. */
size_t check_stride(check *c, size_t row_bytes, size_t element_bytes);

/* The elements from the start of a strided matrix to the end of its last row. */
size_t check_extent(size_t rows, size_t cols, size_t stride_bytes, size_t element_bytes);

#endif
