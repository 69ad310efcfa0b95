/* The x86 tiers' loop for input that comes from memory. It is part of loops.h, and the tier supplies the two
 * functions declared here.
 *
 * In cache it pays to find scales well ahead of the codes. But that reads the input twice and out of order,
 * and the hardware prefetcher then loses the stream. So this loop reads each line once, in order, and works
 * on a copy. */
#ifndef SB_KERNELS_QUANT_STREAMING_H
#define SB_KERNELS_QUANT_STREAMING_H

/* Each moves one cache line's worth; dst is aligned. The load is volatile, so that it keeps its place. */
SB_INLINE void load_line(const float *src, float *dst);
SB_INLINE void stream_line(const uint8_t *src, uint8_t *dst);

/* A batch of blocks of either type is a whole number of cache lines. */
enum {
    BATCH_BLOCKS = 32,
    GROUP_BLOCKS = SB_QUANT_STREAM_GROUP,
    LINE_FLOATS = SB_CACHE_LINE / sizeof(float),
    STREAM_AHEAD_BYTES = 8192
};

SB_INLINE bool quantise_group(const float *src, uint8_t *dst, sb_type type) {
    _Alignas(SB_CACHE_LINE) float copy[GROUP_BLOCKS * SB_BLOCK_LENGTH];
    SB_UNROLL(16)
    for (size_t i = 0; i < (size_t)GROUP_BLOCKS * SB_BLOCK_LENGTH; i += LINE_FLOATS) {
        sb_prefetch(src + i, STREAM_AHEAD_BYTES);
        load_line(src + i, copy + i);
    }
    ring r;
    const bool bad = scale_blocks(copy, 0, GROUP_BLOCKS, &r, type);
    for (size_t b = 0; b < GROUP_BLOCKS; b += ENCODE_BLOCKS)
        write_blocks(copy, dst, b, ENCODE_BLOCKS, &r, type);
    return bad;
}

/* A batch is assembled on the stack, at the offset `skew` within a line that it has in dst, and streamed
 * while the next one is computed. The unfinished line at its end starts the next. */
SB_INLINE bool stream_batches_of(const float *src, uint8_t *dst, size_t batches, sb_type type) {
    _Alignas(SB_CACHE_LINE) uint8_t stages[2][BATCH_BLOCKS * SB_Q8_0_BLOCK_BYTES + SB_CACHE_LINE] = {{0}};
    const size_t batch_bytes = BATCH_BLOCKS * block_bytes_of(type);
    const size_t skew = (uintptr_t)dst % SB_CACHE_LINE;
    bool bad = false;
    size_t at = SB_CACHE_LINE; /* the very first line is not all ours */
    for (size_t batch = 0; batch < batches; batch++) {
        uint8_t *const stage = stages[batch % 2];
        const uint8_t *const finished = stages[1 - batch % 2];
        memcpy(stage, finished + batch_bytes, SB_CACHE_LINE);
        for (size_t b = 0; b < BATCH_BLOCKS;
             b += GROUP_BLOCKS, src += (size_t)GROUP_BLOCKS * SB_BLOCK_LENGTH) {
            bad |= quantise_group(src, stage + skew + b * block_bytes_of(type), type);
            for (; batch > 0 && at < (b + GROUP_BLOCKS) * block_bytes_of(type); at += SB_CACHE_LINE)
                stream_line(finished + at, dst + ((batch - 1) * batch_bytes + at - skew));
        }
        if (batch == 0)
            memcpy(dst, stage + skew, SB_CACHE_LINE - skew);
        else
            at = 0;
    }
    memcpy(dst + ((batches - 1) * batch_bytes + at - skew), stages[(batches - 1) % 2] + at,
           batch_bytes + skew - at);
    return bad;
}

static __attribute__((noinline)) bool stream_batches(const float *src, uint8_t *dst, size_t batches,
                                                     sb_type type) {
    return type == SB_TYPE_Q4_0 ? stream_batches_of(src, dst, batches, SB_TYPE_Q4_0)
                                : stream_batches_of(src, dst, batches, SB_TYPE_Q8_0);
}

#endif
