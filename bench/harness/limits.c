/* What memory allows: a plain fill of a row's output and a plain read of its input, in whole cache lines and
 * at the tier's vector width. They share no code with the kernels. */
#include "bench/harness/state.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { LINE_BYTES = 64 };

/* The whole cache lines within a buffer. */
typedef struct {
    uint8_t *first, *end;
} lines;

static lines lines_of(const void *buffer, size_t bytes) {
    const size_t head = sb_min_size(-(uintptr_t)buffer % LINE_BYTES, bytes);
    uint8_t *first = (uint8_t *)buffer + head;
    return (lines){first, first + (bytes - head) / LINE_BYTES * LINE_BYTES};
}

/* The accesses are volatile, so the compiler neither drops them nor calls memset. */
#define DEFINE_LIMITS(width, attributes)                                                                     \
    typedef uint32_t vector##width __attribute__((vector_size((width) / 8)));                                \
    attributes static void fill##width(void *args) {                                                         \
        const bench_row *row = args;                                                                         \
        const lines span = lines_of(row->output, row->output_bytes);                                         \
        SB_UNROLL(8)                                                                                         \
        for (uint8_t *at = span.first; at != span.end; at += sizeof(vector##width))                          \
            *(volatile vector##width *)at = (vector##width){1, 2, 3, 4};                                     \
    }                                                                                                        \
    attributes static void read##width(lines span) {                                                         \
        SB_UNROLL(8)                                                                                         \
        for (const uint8_t *at = span.first; at != span.end; at += sizeof(vector##width))                    \
            (void)*(const volatile vector##width *)at;                                                       \
    }                                                                                                        \
    static void read_input##width(void *args) {                                                              \
        const bench_row *row = args;                                                                         \
        read##width(lines_of(row->input, row->input_bytes));                                                 \
    }                                                                                                        \
    static void read_output##width(void *args) {                                                             \
        const bench_row *row = args;                                                                         \
        read##width(lines_of(row->output, row->output_bytes));                                               \
    }

DEFINE_LIMITS(128, )

#ifdef __x86_64__
DEFINE_LIMITS(256, __attribute__((target("avx2"))))
DEFINE_LIMITS(512, __attribute__((target("avx512f"))))

__attribute__((target("avx2"))) static void stream_fill(void *args) {
    const bench_row *row = args;
    const lines span = lines_of(row->output, row->output_bytes);
    SB_UNROLL(4)
    for (uint8_t *at = span.first; at != span.end; at += sizeof(__m256i))
        _mm256_stream_si256((__m256i *)at, _mm256_set1_epi32(1));
    _mm_sfence();
}
#endif

memory_limits limits_for(sb_tier_set tiers) {
#ifdef __x86_64__
    if (tiers & SB_TIER_BIT(SB_TIER_avx512))
        return (memory_limits){fill512, stream_fill, read_input512, read_output512};
    if (tiers & SB_TIER_BIT(SB_TIER_avx2))
        return (memory_limits){fill256, stream_fill, read_input256, read_output256};
#endif
    (void)tiers;
    return (memory_limits){fill128, NULL, read_input128, read_output128};
}
