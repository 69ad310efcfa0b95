#include "kernels/limb/total/sve.h"
#include "kernels/limb8/loops.h"

SB_INLINE size_t float_lanes(void) {
    return svcntw();
}

/* Splitting. A limb has 8 bits, so its bf16 is the top half of its f32. */

SB_INLINE svint32_t limb_of(svint32_t values, uint32_t j) {
    const svint32_t shifted = j == 0 ? values : svasr_n_s32_x(svptrue_b8(), values, 8 * j);
    return j == 3 ? shifted : svand_n_s32_x(svptrue_b8(), shifted, 0xFF);
}

SB_INLINE svuint16_t to_bf16(svint32_t first, svint32_t second) {
    return svuzp2_u16(svreinterpret_u16_f32(svcvt_f32_s32_x(svptrue_b8(), first)),
                      svreinterpret_u16_f32(svcvt_f32_s32_x(svptrue_b8(), second)));
}

/* A row is four 64-bit lanes, one for each component, and row s of the product's lane is e_s to e_(s-3). It
 * is cut from e3 e2 e1 e0 by a shift left or right; the shift that does not apply is 64 or more, and gives
 * zero. */
SB_INLINE void weight_rows(int32_t entry, size_t component, uint16_t *weights) {
    enum { LANES = SB_LIMB8_SUMS * SB_GATE_COMPONENTS };
    const svbool_t all = svptrue_b8();
    const svint32_t limbs = svand_s32_x(all, svasr_s32_x(all, svdup_n_s32(entry), svdupq_n_u32(24, 16, 8, 0)),
                                        svdupq_n_s32(-1, 0xFF, 0xFF, 0xFF));
    const svuint64_t middle = svreinterpret_u64_u16(to_bf16(limbs, limbs));
    for (size_t first = 0; first < LANES; first += svcntd()) {
        const svuint64_t lane = svindex_u64(first, 1);
        const svbool_t used = svcmpeq_n_u64(all, svand_n_u64_x(all, lane, 3), component);
        const svuint64_t sixteen_s = svlsl_n_u64_x(all, svand_n_u64_x(all, lane, ~UINT64_C(3)), 2);
        const svuint64_t slid = svorr_u64_z(used, svlsl_u64_x(all, middle, svsub_n_u64_x(all, sixteen_s, 48)),
                                            svlsr_u64_x(all, middle, svsubr_n_u64_x(all, sixteen_s, 48)));
        svst1_u16(svwhilelt_b16_u64(4 * first, UINT64_C(4) * LANES), weights + 4 * first,
                  svreinterpret_u16_u64(slid));
    }
}

SB_INLINE void expand_step(const void *job, unsigned wanted, size_t i, size_t count, sb_store store) {
    const expand_job *component = job;
    const bool whole = count == 2 * svcntw();
    const svint32_t first =
        svld1_s32(whole ? svptrue_b8() : svwhilelt_b32_u64(0, count), component->amplitudes + i);
    const svint32_t second = svld1_vnum_s32(whole ? svptrue_b8() : svwhilelt_b32_u64(svcntw(), count),
                                            component->amplitudes + i, 1);
    SB_UNROLL(4)
    for (uint32_t j = 0; j < SB_LIMB8_LIMBS; j++)
        if (wanted >> j & 1)
            sb_store_u16(sb_first_b16(count), component->limbs + j * component->n + i,
                         to_bf16(limb_of(first, j), limb_of(second, j)), store);
}

/* The matrix product */

SB_INLINE unsigned nonzero_weights(const uint16_t *weights) {
    const svbool_t eight = svptrue_pat_b16(SV_VL8);
    const svuint16_t bits = svlsl_u16_x(eight, svdup_n_u16(1), svindex_u16(0, 1));
    const svbool_t first = svcmpne_n_u16(eight, svand_n_u16_x(eight, svld1_u16(eight, weights), 0x7FFF), 0);
    const svbool_t second =
        svcmpne_n_u16(eight, svand_n_u16_x(eight, svld1_u16(eight, weights + 8), 0x7FFF), 0);
    return svorv_u16(first, bits) | (unsigned)svorv_u16(second, bits) << 8;
}

/* Adds a term to vectors v and v + 1. Widening is a zip with zeros. */
SB_INLINE void add_term(svfloat32_t *first, svfloat32_t *second, svfloat32_t weight, svbool_t active,
                        const uint16_t *limbs, int64_t v) {
    const svuint16_t halves = svld1_vnum_u16(active, limbs, v / 2);
    *first =
        svmla_f32_m(svptrue_b8(), *first, weight, svreinterpret_f32_u16(svzip1_u16(svdup_n_u16(0), halves)));
    *second =
        svmla_f32_m(svptrue_b8(), *second, weight, svreinterpret_f32_u16(svzip2_u16(svdup_n_u16(0), halves)));
}

SB_INLINE void store_sums(float *dst, size_t v, svfloat32_t sums, size_t count, sb_store store) {
    sb_store_u32(sb_first_b32(count), dst + v * svcntw(), svreinterpret_u32_f32(sb_canonical_f32(sums)),
                 store);
}

/* SVE vectors cannot form an array. */
SB_INLINE void multiply_vectors(const product_row *row, size_t i, size_t vectors, size_t count,
                                sb_store store) {
    const svbool_t active = vectors > 1 ? svptrue_b8() : svwhilelt_b16_u64(0, count);
    svfloat32_t s0 = svdup_n_f32(0), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    for (unsigned terms = row->terms; terms; terms &= terms - 1) {
        const size_t k = (size_t)__builtin_ctz(terms);
        const svfloat32_t weight =
            svreinterpret_f32_u16(svzip1_u16(svdup_n_u16(0), svdup_n_u16(row->weights[k])));
        const uint16_t *limbs = limbs_of_term(row, k, i);
        add_term(&s0, &s1, weight, active, limbs, 0);
        if (vectors > 2)
            add_term(&s2, &s3, weight, active, limbs, 2);
        if (vectors > 4) {
            add_term(&s4, &s5, weight, active, limbs, 4);
            add_term(&s6, &s7, weight, active, limbs, 6);
        }
    }
    float *dst = row->coefficients + i;
    store_sums(dst, 0, s0, count, store);
    if (vectors > 1)
        store_sums(dst, 1, s1, count, store);
    if (vectors > 2) {
        store_sums(dst, 2, s2, count, store);
        store_sums(dst, 3, s3, count, store);
    }
    if (vectors > 4) {
        store_sums(dst, 4, s4, count, store);
        store_sums(dst, 5, s5, count, store);
        store_sums(dst, 6, s6, count, store);
        store_sums(dst, 7, s7, count, store);
    }
}

/* Recombination */

/* Horner's rule: sum * 256 plus a coefficient, for the first or the second half of the columns. */
SB_INLINE svint64_t push(svint64_t sum, svint32_t coefficients, bool upper) {
    return svadd_s64_x(svptrue_b8(), svlsl_n_s64_x(svptrue_b8(), sum, 8),
                       upper ? svunpkhi_s64(coefficients) : svunpklo_s64(coefficients));
}

SB_INLINE void store_totals(const recombine_job *product, svint64_t low, svint64_t high, svbool_t integers,
                            size_t i, size_t count, sb_store store) {
    product->faults->overflow |= svptest_any(svptrue_b8(), sb_total_overflows(low, high));
    sb_store_s64(sb_first_b64(count), product->products + i,
                 svsel_s64(integers, sb_join_halves(low, high), svdup_n_s64(SB_LIMB_BAD_TOTAL)), store);
}

/* The conversion saturates, so 2^31 survives the round trip and needs a test of its own. */
SB_INLINE void recombine_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *product = job;
    const svbool_t all = svptrue_b32();
    svbool_t integers = all;
    svint32_t largest = svdup_n_s32(0);
    svint64_t low0 = svdup_n_s64(0), low1 = low0, high0 = low0, high1 = low0;
    SB_UNROLL(7)
    for (size_t s = SB_LIMB8_SUMS; s-- > 0;) {
        const svfloat32_t value = svld1_f32(sb_first_b32(count), product->coefficients + s * product->n + i);
        const svint32_t coefficients = svcvt_s32_f32_x(all, value);
        integers = svcmpeq_f32(integers, value, svcvt_f32_s32_x(all, coefficients));
        largest = svmax_s32_x(all, largest, coefficients);
        if (s >= SB_LIMB8_LIMBS) {
            high0 = push(high0, coefficients, false);
            high1 = push(high1, coefficients, true);
        } else {
            low0 = push(low0, coefficients, false);
            low1 = push(low1, coefficients, true);
        }
    }
    integers = svcmpne_n_s32(integers, largest, INT32_MAX);
    product->faults->not_integer |= svptest_any(all, svnot_b_z(all, integers));
    store_totals(product, low0, high0, svunpklo_b(integers), i, sb_min_size(count, svcntd()), store);
    if (count > svcntd())
        store_totals(product, low1, high1, svunpkhi_b(integers), i + svcntd(), count - svcntd(), store);
}

SB_LIMB8_VARIANTS(sve)
