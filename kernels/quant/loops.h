/* The loops of every vector tier. A tier's file defines the constants below before it includes this one, and
 * then supplies the three functions declared here.
 *
 *   SCALE_BLOCKS     blocks whose scales share one vector, and so one division: 4, 8 or 16
 *   ENCODE_BLOCKS    blocks whose codes are narrowed together
 *   ALIGN_LANES      floats to which dequantisation aligns its stores; 1 where that gains nothing
 *
 * A tier that streams also defines the macro SB_QUANT_STREAM_GROUP, the blocks that streaming.h takes at
 * once.
 *
 * Vector code may write anything for a block whose scale is not finite in f16. Such blocks are errors, and
 * are done again from the specification once the loop has ended.
 *
 * Extremes are found on the bits, as integers, which no NaN can slip through:
 *
 *   q8_0   the greatest magnitude.
 *   q4_0   the signed maximum, which is the greatest positive value if there is one, and the unsigned one,
 *          which is the most negative value if there is one. Clamp the first at zero and flip the sign bit of
 *          the second; the greater as a signed integer then names the extreme. If they are equal and not
 *          zero, position decides: break_ties. */
#ifndef SB_KERNELS_QUANT_LOOPS_H
#define SB_KERNELS_QUANT_LOOPS_H

#include "kernels/quant/block.h"
#include "kernels/registry.h"
#include "kernels/walk.h"

/* For `count` blocks, a constant power of two up to SCALE_BLOCKS: each one's factor 1 / d and f16 scale. It
 * may write SCALE_BLOCKS of each. True if a scale is not finite. */
SB_INLINE bool find_scales(const float *src, size_t count, float *factors, uint16_t *scales, sb_type type);

/* The codes of `count` blocks, which is the constant 1 or ENCODE_BLOCKS. */
SB_INLINE void encode(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type);

/* 32 values that start `shift` values into a q8_0 block and go on into the next. shift < ALIGN_LANES. */
SB_INLINE void decode(const uint8_t *block, float *dst, size_t shift, sb_store store);

/* The least magnitude that rounds to an f16 infinity. */
#define SB_F16_OVERFLOW 65520.0f

/* Setting this bit of a float below 128 turns rounding to nearest even into rounding ties away from zero. A
 * tie has the bit clear and moves outwards; the float just inside a tie has it set already and stays. */
enum { SB_TIE_BREAKER = 1 };

/* How the bits of floats are compared. */
typedef enum { AS_SIGNED, AS_UNSIGNED, AS_MAGNITUDE } comparison;

SB_INLINE size_t block_bytes_of(sb_type type) {
    return type == SB_TYPE_Q4_0 ? SB_Q4_0_BLOCK_BYTES : SB_Q8_0_BLOCK_BYTES;
}

/* Bit b of `tied` says that block b holds both extremes[b] and its negation. The first of them wins. This is
 * no rare case: with the 8 significant bits of bf16 weights, it comes up in one block of about a hundred. */
SB_INLINE void break_ties(const float *src, float *extremes, unsigned tied) {
    for (; tied != 0; tied &= tied - 1) {
        const size_t b = (size_t)__builtin_ctz(tied);
        const float *value = src + b * SB_BLOCK_LENGTH;
        while (sb_magnitude_bits(*value) != sb_magnitude_bits(extremes[b]))
            value++;
        extremes[b] = *value;
    }
}

static __attribute__((cold, noinline)) sb_status requantise_bad_blocks(const float *src, uint8_t *dst,
                                                                       size_t n, sb_type type) {
    uint16_t greatest = 0;
    for (size_t i = 0; i < n; i += SB_BLOCK_LENGTH, dst += block_bytes_of(type)) {
        if (sb_scale_magnitude(dst) < SB_F16_INFINITY)
            continue;
        (type == SB_TYPE_Q4_0 ? sb_quantise_q4_0_block : sb_quantise_q8_0_block)(src + i, dst);
        if (sb_scale_magnitude(dst) > greatest)
            greatest = sb_scale_magnitude(dst);
    }
    return sb_status_of_scale(greatest);
}

/* Scales are found a stage or two before the codes that need them, so that no code waits for a reduction or a
 * division. Block b's are at b % RING_BLOCKS in between. */
enum {
    STAGE_BLOCKS = 16,
    LEAD_BLOCKS = 2 * STAGE_BLOCKS,
    RING_BLOCKS = 4 * STAGE_BLOCKS,
    PREFETCH_BLOCKS = 32
};

typedef struct {
    _Alignas(SB_CACHE_LINE) float factors[RING_BLOCKS + SCALE_BLOCKS];
    uint16_t scales[RING_BLOCKS + SCALE_BLOCKS];
} ring;

SB_INLINE bool scale_blocks(const float *src, size_t first, size_t count, ring *r, sb_type type) {
    bool bad = false;
    for (size_t b = 0; b < count; b += SCALE_BLOCKS)
        bad |= find_scales(src + (first + b) * SB_BLOCK_LENGTH, sb_min_size(count, SCALE_BLOCKS),
                           r->factors + first % RING_BLOCKS + b, r->scales + first % RING_BLOCKS + b, type);
    return bad;
}

SB_INLINE void write_blocks(const float *src, uint8_t *dst, size_t first, size_t count, const ring *r,
                            sb_type type) {
    dst += first * block_bytes_of(type);
    encode(src + first * SB_BLOCK_LENGTH, dst, count, r->factors + first % RING_BLOCKS, type);
    SB_UNROLL(4)
    for (size_t b = 0; b < count; b++)
        memcpy(dst + b * block_bytes_of(type), r->scales + first % RING_BLOCKS + b, SB_SCALE_BYTES);
}

SB_INLINE void prefetch_blocks(const float *src, size_t count) {
    SB_UNROLL(8)
    for (size_t i = 0; i < count * SB_BLOCK_LENGTH; i += SB_CACHE_LINE / sizeof *src)
        __builtin_prefetch(src + i);
}

SB_INLINE bool quantise_blocks(const float *src, uint8_t *dst, size_t n_blocks, sb_type type) {
    ring r;
    bool bad = false;
    size_t scaled = 0, written = 0;
    for (; n_blocks - scaled >= STAGE_BLOCKS; scaled += STAGE_BLOCKS) {
        bad |= scale_blocks(src, scaled, STAGE_BLOCKS, &r, type);
        if (scaled < LEAD_BLOCKS)
            continue;
        const size_t ahead = sb_min_size(LEAD_BLOCKS + PREFETCH_BLOCKS, n_blocks - scaled);
        for (size_t b = 0; b < STAGE_BLOCKS; b += ENCODE_BLOCKS, written += ENCODE_BLOCKS) {
            prefetch_blocks(src + (written + ahead) * SB_BLOCK_LENGTH, ENCODE_BLOCKS);
            write_blocks(src, dst, written, ENCODE_BLOCKS, &r, type);
        }
    }
    SB_UNROLL(4)
    for (int log = 3; log >= 0; log--) {
        if (n_blocks >> log & 1) {
            bad |= scale_blocks(src, scaled, (size_t)1 << log, &r, type);
            scaled += (size_t)1 << log;
        }
    }
    for (; n_blocks - written >= ENCODE_BLOCKS; written += ENCODE_BLOCKS)
        write_blocks(src, dst, written, ENCODE_BLOCKS, &r, type);
    for (; written < n_blocks; written++)
        write_blocks(src, dst, written, 1, &r, type);
    return bad;
}

#ifdef SB_QUANT_STREAM_GROUP
#include "kernels/quant/streaming.h"
#endif

SB_INLINE sb_status quantise(const float *src, uint8_t *dst, size_t n, sb_store store, sb_type type) {
    bool bad = false;
    size_t done = 0;
    (void)store;
    if (SB_UNLIKELY(n == 0))
        return SB_OK;
#ifdef SB_QUANT_STREAM_GROUP
    if (SB_UNLIKELY(store == SB_STORE_STREAMING) && n / SB_BLOCK_LENGTH >= BATCH_BLOCKS) {
        done = n / SB_BLOCK_LENGTH / BATCH_BLOCKS * BATCH_BLOCKS;
        bad = stream_batches(src, dst, done / BATCH_BLOCKS, type);
    }
#endif
    /* A constant count leaves no loop, which halves the cost of a single block. */
    bad |= n == SB_BLOCK_LENGTH
               ? quantise_blocks(src, dst, 1, type)
               : quantise_blocks(src + done * SB_BLOCK_LENGTH, dst + done * block_bytes_of(type),
                                 n / SB_BLOCK_LENGTH - done, type);
    return SB_UNLIKELY(bad) ? requantise_bad_blocks(src, dst, n, type) : SB_OK;
}

/* On the bits, because zero times infinity would trap in a variant that runs in the caller's mode. */
static __attribute__((cold, noinline)) void redecode_bad_blocks(const uint8_t *src, float *dst, size_t n) {
    for (size_t i = 0; i < n; i += SB_BLOCK_LENGTH, src += SB_Q8_0_BLOCK_BYTES) {
        if (sb_scale_magnitude(src) < SB_F16_INFINITY)
            continue;
        for (size_t j = 0; j < SB_BLOCK_LENGTH; j++) {
            const uint32_t code = src[SB_SCALE_BYTES + j],
                           sign = (uint32_t)(sb_read_u16(src) >> 15) ^ code >> 7;
            const bool is_nan = code == 0 || sb_scale_magnitude(src) > SB_F16_INFINITY;
            dst[i + j] = sb_float_of(is_nan ? (uint32_t)SB_F32_NAN : sign << 31 | SB_F32_INFINITY);
        }
    }
}

/* True if a scale is not finite: only an exponent of all ones carries into bit 15. */
SB_INLINE bool decode_blocks(const uint8_t *src, float *dst, size_t n_blocks, size_t shift, sb_store store) {
    unsigned carries = 0;
    SB_UNROLL(2)
    for (size_t b = 0; b < n_blocks; b++, src += SB_Q8_0_BLOCK_BYTES, dst += SB_BLOCK_LENGTH) {
        carries |= (sb_read_u16(src) & SB_F16_INFINITY) + 0x400;
        decode(src, dst + shift, shift, store);
    }
    return carries & 0x8000;
}

SB_INLINE void dequantise(const uint8_t *src, float *dst, size_t n, sb_store store) {
    const size_t n_blocks = n / SB_BLOCK_LENGTH;
    const size_t shift = sb_elements_to_align(dst, sizeof *dst, ALIGN_LANES);
    bool bad;
    if (n < SB_ALIGN_FROM_VECTORS * ALIGN_LANES || (shift == 0 && store == SB_STORE_CACHED)) {
        bad = decode_blocks(src, dst, n_blocks, 0, SB_STORE_CACHED);
    } else {
        /* The first and last blocks are written whole, and overlap the aligned run between them. */
        const size_t last = n_blocks - 1;
        decode(src, dst, 0, SB_STORE_CACHED);
        bad = store == SB_STORE_STREAMING ? decode_blocks(src, dst, last, shift, SB_STORE_STREAMING)
                                          : decode_blocks(src, dst, last, shift, SB_STORE_CACHED);
        bad |= decode_blocks(src + last * SB_Q8_0_BLOCK_BYTES, dst + last * SB_BLOCK_LENGTH, 1, 0,
                             SB_STORE_CACHED);
    }
    if (SB_UNLIKELY(bad))
        redecode_bad_blocks(src, dst, n);
}

/* Defines the family's three variants for a tier. */
#define SB_QUANT_VARIANTS(tier)                                                                              \
    sb_status sb_f32_to_q4_0_##tier(const float *src, void *dst, size_t n, sb_store store) {                 \
        return quantise(src, (uint8_t *)dst, n, store, SB_TYPE_Q4_0);                                        \
    }                                                                                                        \
    sb_status sb_f32_to_q8_0_##tier(const float *src, void *dst, size_t n, sb_store store) {                 \
        return quantise(src, (uint8_t *)dst, n, store, SB_TYPE_Q8_0);                                        \
    }                                                                                                        \
    void sb_q8_0_to_f32_##tier(const void *src, void *dst, size_t n, sb_store store) {                       \
        dequantise((const uint8_t *)src, (float *)dst, n, store);                                            \
    }

#endif
