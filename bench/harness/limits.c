/* What memory allows: a plain fill of a row's output, a plain read of its input, and both at once, in whole
 * cache lines and at the tier's vector width. They share no code with the kernels. */
#include "bench/harness/state.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* A move reads and writes in turns of TURN_BYTES, keeping level in both buffers. */
enum { LINE_BYTES = 64, TURN_BYTES = 256 };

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
#define STORE(width, at) (*(volatile vector##width *)(at) = (vector##width){1, 2, 3, 4})

#define DEFINE_MOVE(name, width, attributes, store)                                                          \
    attributes static void name(void *args) {                                                                \
        const bench_row *row = args;                                                                         \
        const lines in = lines_of(row->input, row->input_bytes);                                             \
        const lines out = lines_of(row->output, row->output_bytes);                                          \
        const size_t in_turns = (size_t)(in.end - in.first) / TURN_BYTES;                                    \
        const size_t out_turns = (size_t)(out.end - out.first) / TURN_BYTES;                                 \
        for (size_t i = 0, o = 0; i < in_turns || o < out_turns;) {                                          \
            if (i < in_turns && i * out_turns <= o * in_turns) {                                             \
                SB_UNROLL(16)                                                                                \
                for (size_t at = 0; at < TURN_BYTES; at += sizeof(vector##width))                            \
                    (void)*(const volatile vector##width *)(in.first + i * TURN_BYTES + at);                 \
                i++;                                                                                         \
            } else {                                                                                         \
                SB_UNROLL(16)                                                                                \
                for (size_t at = 0; at < TURN_BYTES; at += sizeof(vector##width))                            \
                    store(width, out.first + o * TURN_BYTES + at);                                           \
                o++;                                                                                         \
            }                                                                                                \
        }                                                                                                    \
    }

#define DEFINE_LIMITS(width, attributes)                                                                     \
    typedef uint32_t vector##width __attribute__((vector_size((width) / 8)));                                \
    attributes static void fill##width(void *args) {                                                         \
        const bench_row *row = args;                                                                         \
        const lines span = lines_of(row->output, row->output_bytes);                                         \
        SB_UNROLL(8)                                                                                         \
        for (uint8_t *at = span.first; at != span.end; at += sizeof(vector##width))                          \
            STORE(width, at);                                                                                \
    }                                                                                                        \
    attributes static void read##width(lines span) {                                                         \
        SB_UNROLL(8)                                                                                         \
        for (const uint8_t *at = span.first; at != span.end; at += sizeof(vector##width))                    \
            (void)*(const volatile vector##width *)at;                                                       \
    }                                                                                                        \
    DEFINE_MOVE(move##width, width, attributes, STORE)                                                       \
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

#define STREAM(width, at) _mm256_stream_si256((__m256i *)(at), _mm256_set1_epi32(1))
DEFINE_MOVE(stream_move, 256, __attribute__((target("avx2"))), STREAM)

__attribute__((target("avx2"))) static void stream_fill(void *args) {
    const bench_row *row = args;
    const lines span = lines_of(row->output, row->output_bytes);
    SB_UNROLL(4)
    for (uint8_t *at = span.first; at != span.end; at += sizeof(__m256i))
        STREAM(256, at);
    _mm_sfence();
}
#endif

memory_limits limits_for(sb_tier_set tiers) {
#ifdef __x86_64__
    if (tiers & SB_TIER_BIT(SB_TIER_avx512))
        return (memory_limits){fill512, stream_fill, read_input512, read_output512, move512, stream_move};
    if (tiers & SB_TIER_BIT(SB_TIER_avx2))
        return (memory_limits){fill256, stream_fill, read_input256, read_output256, move256, stream_move};
#endif
    (void)tiers;
    return (memory_limits){fill128, NULL, read_input128, read_output128, move128, move128};
}
