/* A block is 32 values whatever the vector length, so a step takes the first `lanes` of a vector: 16 from 512
 * bits up, 8 from 256, and otherwise 4. Only permutes that do not depend on the length are used. */
#include "kernels/isa/sve.h"

enum { SCALE_BLOCKS = 16, ENCODE_BLOCKS = 2, ALIGN_LANES = 1 };
#include "kernels/quant/loops.h"

SB_INLINE svuint32_t greater(svuint32_t a, svuint32_t b, comparison how) {
    if (how == AS_UNSIGNED)
        return svmax_u32_x(svptrue_b8(), a, b);
    return svreinterpret_u32_s32(
        svmax_s32_x(svptrue_b8(), svreinterpret_s32_u32(a), svreinterpret_s32_u32(b)));
}

SB_INLINE svuint32_t load_bits(const float *src, size_t lanes, comparison how) {
    const svuint32_t bits = svreinterpret_u32_f32(svld1_f32(sb_fixed_b32(lanes), src));
    return how == AS_MAGNITUDE ? svand_n_u32_x(svptrue_b8(), bits, SB_F32_MAGNITUDE) : bits;
}

SB_INLINE svuint32_t fold_block(const float *src, size_t lanes, comparison how) {
    svuint32_t maxima = load_bits(src, lanes, how);
    SB_UNROLL(8)
    for (size_t j = lanes; j < SB_BLOCK_LENGTH; j += lanes)
        maxima = greater(maxima, load_bits(src + j, lanes, how), how);
    return maxima;
}

/* Even lanes belong to the first block and odd lanes to the second. */
SB_INLINE svuint64_t fold_two_blocks(const float *src, size_t count, size_t lanes, comparison how) {
    const svuint32_t a = fold_block(src, lanes, how);
    const svuint32_t b = count > 1 ? fold_block(src + 32, lanes, how) : a;
    return svreinterpret_u64_u32(greater(svtrn1_u32(a, b), svtrn2_u32(a, b), how));
}

/* Lane b of the first four is the maximum of block b % count. */
SB_INLINE svuint32_t fold_four_blocks(const float *src, size_t count, size_t lanes, comparison how) {
    const svuint64_t a = fold_two_blocks(src, count, lanes, how);
    const svuint64_t b = count > 2 ? fold_two_blocks(src + 64, 2, lanes, how) : a;
    svuint32_t maxima =
        greater(svreinterpret_u32_u64(svtrn1_u64(a, b)), svreinterpret_u32_u64(svtrn2_u64(a, b)), how);
    if (lanes == 16)
        maxima = greater(maxima, svext_u32(maxima, maxima, 8), how);
    return lanes >= 8 ? greater(maxima, svext_u32(maxima, maxima, 4), how) : maxima;
}

SB_INLINE svuint32_t fold_eight_blocks(const float *src, size_t count, size_t lanes, comparison how) {
    const svuint32_t low = fold_four_blocks(src, count, lanes, how);
    return count > 4 ? svsplice_u32(sb_fixed_b32(4), low, fold_four_blocks(src + 128, 4, lanes, how)) : low;
}

SB_INLINE svuint32_t block_maxima(const float *src, size_t count, size_t lanes, comparison how) {
    const svuint32_t low = fold_eight_blocks(src, count, lanes, how);
    return count > 8 ? svsplice_u32(sb_fixed_b32(8), low, fold_eight_blocks(src + 256, 8, lanes, how)) : low;
}

SB_INLINE svfloat32_t signed_extremes(svbool_t blocks, const float *src, size_t count, size_t lanes) {
    const svint32_t positive =
        svmax_n_s32_x(blocks, svreinterpret_s32_u32(block_maxima(src, count, lanes, AS_SIGNED)), 0);
    const svint32_t negative = svreinterpret_s32_u32(block_maxima(src, count, lanes, AS_UNSIGNED));
    const svint32_t flipped = sveor_n_s32_x(blocks, negative, INT32_MIN);
    const svfloat32_t extremes =
        svreinterpret_f32_s32(svsel_s32(svcmpgt_s32(blocks, flipped, positive), negative, positive));
    const svbool_t tied = svcmpeq_s32(svcmpne_n_s32(blocks, positive, 0), flipped, positive);
    if (!SB_UNLIKELY(svptest_any(blocks, tied)))
        return extremes;
    float values[SCALE_BLOCKS];
    svst1_f32(blocks, values, extremes);
    break_ties(src, values, svorv_u32(tied, svlsl_u32_x(blocks, svdup_n_u32(1), svindex_u32(0, 1))));
    return svld1_f32(blocks, values);
}

/* For at most `lanes` blocks. */
SB_INLINE bool vector_of_scales(const float *src, size_t count, float *factors, uint16_t *scales,
                                sb_type type, size_t lanes) {
    const svbool_t blocks = svwhilelt_b32_u64(0, count);
    const svfloat32_t d =
        type == SB_TYPE_Q4_0
            ? svmul_n_f32_x(blocks, signed_extremes(blocks, src, count, lanes), -0.125f)
            : svdiv_n_f32_x(blocks, svreinterpret_f32_u32(block_maxima(src, count, lanes, AS_MAGNITUDE)),
                            127);
    svst1_f32(blocks, factors, svdivr_n_f32_z(svacgt_n_f32(blocks, d, SB_TOO_SMALL_TO_INVERT), d, 1));
    svst1h_u32(blocks, scales, svreinterpret_u32_f16(svcvt_f16_f32_x(blocks, d)));
    return svptest_any(blocks, svnot_b_z(blocks, svaclt_n_f32(blocks, d, SB_F16_OVERFLOW)));
}

SB_INLINE bool find_scales_with(const float *src, size_t count, float *factors, uint16_t *scales,
                                sb_type type, size_t lanes) {
    bool bad = false;
    SB_UNROLL(1)
    for (size_t b = 0; b < count; b += lanes)
        bad |= vector_of_scales(src + b * SB_BLOCK_LENGTH, sb_min_size(count, lanes), factors + b, scales + b,
                                type, lanes);
    return bad;
}

SB_INLINE bool find_scales(const float *src, size_t count, float *factors, uint16_t *scales, sb_type type) {
    return SB_WITH_LANES(svcntw(), find_scales_with, src, count, factors, scales, type);
}

/* The low byte of each lane is its code. */
SB_INLINE svuint32_t codes_of(svbool_t active, const float *src, svfloat32_t factor, sb_type type) {
    const svbool_t all = svptrue_b8();
    const svfloat32_t scaled = svmul_f32_x(all, svld1_f32(active, src), factor);
    if (type == SB_TYPE_Q4_0)
        return svmin_n_u32_x(all, svcvt_u32_f32_x(all, svadd_n_f32_x(all, scaled, 8.5f)), 15);
    /* The last place of 1.5 * 2^23 is worth 1, so the addition rounds to an integer. */
    const svuint32_t nudged = svorr_n_u32_x(all, svreinterpret_u32_f32(scaled), SB_TIE_BREAKER);
    return svreinterpret_u32_f32(svadd_n_f32_x(all, svreinterpret_f32_u32(nudged), 0x1.8p23f));
}

SB_INLINE void encode_with(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type,
                           size_t lanes) {
    const svbool_t active = sb_fixed_b32(lanes);
    SB_UNROLL(2)
    for (size_t b = 0; b < count; b++, src += SB_BLOCK_LENGTH, dst += block_bytes_of(type)) {
        const svfloat32_t factor = svdup_n_f32(factors[b]);
        SB_UNROLL(4)
        for (size_t j = 0; j < 16; j += lanes) {
            const svuint32_t low = codes_of(active, src + j, factor, type);
            const svuint32_t high = codes_of(active, src + j + 16, factor, type);
            uint8_t *codes = dst + SB_SCALE_BYTES + j;
            if (type == SB_TYPE_Q4_0) {
                svst1b_u32(active, codes,
                           svorr_u32_x(svptrue_b8(), low, svlsl_n_u32_x(svptrue_b8(), high, 4)));
            } else {
                svst1b_u32(active, codes, low);
                svst1b_u32(active, codes + 16, high);
            }
        }
    }
}

SB_INLINE void encode(const float *src, uint8_t *dst, size_t count, const float *factors, sb_type type) {
    SB_WITH_LANES(svcntw(), encode_with, src, dst, count, factors, type);
}

SB_INLINE void decode_with(const uint8_t *block, float *dst, sb_store store, size_t lanes) {
    const svbool_t all = svptrue_b8(), active = sb_fixed_b32(lanes);
    const svfloat32_t d = svcvt_f32_f16_x(all, svreinterpret_f16_u16(svdup_n_u16(sb_read_u16(block))));
    SB_UNROLL(8)
    for (size_t j = 0; j < SB_BLOCK_LENGTH; j += lanes) {
        /* The byte becomes 2^23 + 128 + code. Unlike a conversion, these steps run on every vector pipe. */
        const svuint32_t biased =
            sveor_n_u32_x(all, svld1ub_u32(active, block + SB_SCALE_BYTES + j), 0x4B000080);
        const svfloat32_t codes = svsub_n_f32_x(all, svreinterpret_f32_u32(biased), 0x1p23f + 128);
        sb_store_u32(active, dst + j, svreinterpret_u32_f32(svmul_f32_x(all, codes, d)), store);
    }
}

SB_INLINE void decode(const uint8_t *block, float *dst, size_t shift, sb_store store) {
    (void)shift;
    SB_WITH_LANES(svcntw(), decode_with, block, dst, store);
}

SB_QUANT_VARIANTS(sve)
