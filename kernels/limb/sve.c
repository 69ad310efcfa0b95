#include "kernels/limb/total/sve.h"
#include "kernels/limb/loops.h"

/* Expansion */

/* For each element of y, which limb of b it is; 255 is beyond any vector, and a lookup gives zero there. */
#define LIMB(j) ((j) >= 0 && (j) < 8 ? (j) : 255)
#define ROW(s)                                                                                               \
    LIMB(s), LIMB((s) - 1), LIMB((s) - 2), LIMB((s) - 3), LIMB((s) - 4), LIMB((s) - 5), LIMB((s) - 6),       \
        LIMB((s) - 7)
static const uint8_t y_limbs[SB_LIMB_PAIR_ELEMENTS] = {ROW(0),  ROW(1),  ROW(2),  ROW(3),  ROW(4),
                                                       ROW(5),  ROW(6),  ROW(7),  ROW(8),  ROW(9),
                                                       ROW(10), ROW(11), ROW(12), ROW(13), ROW(14)};

/* Lane i holds limb (first + i) % 8. */
SB_INLINE svint32_t split(int32_t value, uint32_t first) {
    const svbool_t all = svptrue_b8();
    const svuint32_t shifts = svand_n_u32_x(all, svindex_u32(4 * first, 4), 28);
    const svint32_t masks = svsel_s32(svcmpeq_n_u32(all, shifts, 28), svdup_n_s32(-1), svdup_n_s32(15));
    return svand_s32_x(all, svasr_s32_x(all, svdup_n_s32(value), shifts), masks);
}

/* Lane i holds limb i % 8. */
SB_INLINE svfloat16_t split_f16(int32_t value) {
    return svcvt_f16_s16_x(svptrue_b8(), svuzp1_s16(svreinterpret_s16_s32(split(value, 0)),
                                                    svreinterpret_s16_s32(split(value, (uint32_t)svcntw()))));
}

/* A step is whole rows, or at 128 bits half a row of int32. */
SB_INLINE void expand_pair(int32_t a, int32_t b, uint8_t *x, uint8_t *y, limb_type type) {
    if (type == LIMB_F16) {
        const svfloat16_t x_rows = split_f16(a), limbs = split_f16(b);
        for (size_t e = 0; e < SB_LIMB_PAIR_ELEMENTS; e += svcnth()) {
            const svbool_t active = svwhilelt_b16_u64(e, SB_LIMB_PAIR_ELEMENTS);
            svst1_f16(active, (float16_t *)x + e, x_rows);
            svst1_f16(active, (float16_t *)y + e, svtbl_f16(limbs, svld1ub_u16(active, y_limbs + e)));
        }
    } else if (svcntw() < SB_LIMB_TERMS) {
        const svbool_t all = svptrue_b8();
        const svint32_t x_low = split(a, 0), x_high = split(a, 4), low = split(b, 0), high = split(b, 4);
        for (size_t e = 0; e < SB_LIMB_PAIR_ELEMENTS; e += 4) {
            const svuint32_t limbs = svld1ub_u32(all, y_limbs + e);
            svst1_s32(all, (int32_t *)x + e, e % SB_LIMB_TERMS ? x_high : x_low);
            svst1_s32(all, (int32_t *)y + e,
                      svorr_s32_x(all, svtbl_s32(low, limbs), svtbl_s32(high, svsub_n_u32_x(all, limbs, 4))));
        }
    } else {
        const svint32_t x_rows = split(a, 0), limbs = split(b, 0);
        for (size_t e = 0; e < SB_LIMB_PAIR_ELEMENTS; e += svcntw() / SB_LIMB_TERMS * SB_LIMB_TERMS) {
            const svbool_t active = svwhilelt_b32_u64(e, SB_LIMB_PAIR_ELEMENTS);
            svst1_s32(active, (int32_t *)x + e, x_rows);
            svst1_s32(active, (int32_t *)y + e, svtbl_s32(limbs, svld1ub_u32(active, y_limbs + e)));
        }
    }
}

/* The multiply-sum. A step's terms lie end to end in its vectors, and each round adds neighbours. */

SB_INLINE svfloat32_t add_neighbours_f32(svfloat32_t a, svfloat32_t b) {
    return svadd_f32_x(svptrue_b8(), svuzp1_f32(a, b), svuzp2_f32(a, b));
}

SB_INLINE svuint32_t add_neighbours_u32(svuint32_t a, svuint32_t b) {
    return svadd_u32_x(svptrue_b8(), svuzp1_u32(a, b), svuzp2_u32(a, b));
}

SB_INLINE size_t sums_per_step(void) {
    return svcntw();
}

/* The first round for vector v of a step. A conversion takes the even halves, and the products are exact. */
SB_INLINE svfloat32_t two_terms_f16(const mulsum_job *sums, size_t i, size_t count, int64_t v) {
    const svbool_t all = svptrue_b8();
    const svbool_t active =
        count == svcntw() ? all : svwhilelt_b16_u64((uint64_t)v * svcnth(), count * SB_LIMB_TERMS);
    const svfloat16_t x = svld1_vnum_f16(active, (const float16_t *)sums->x + i * SB_LIMB_TERMS, v);
    const svfloat16_t y = svld1_vnum_f16(active, (const float16_t *)sums->y + i * SB_LIMB_TERMS, v);
    return svmla_f32_x(all, svmul_f32_x(all, svcvt_f32_f16_x(all, x), svcvt_f32_f16_x(all, y)),
                       svcvt_f32_f16_x(all, svtrn2_f16(x, x)), svcvt_f32_f16_x(all, svtrn2_f16(y, y)));
}

SB_INLINE void mulsum_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    (void)store;
    const mulsum_job *sums = job;
    const svfloat32_t z = add_neighbours_f32(
        add_neighbours_f32(two_terms_f16(sums, i, count, 0), two_terms_f16(sums, i, count, 1)),
        add_neighbours_f32(two_terms_f16(sums, i, count, 2), two_terms_f16(sums, i, count, 3)));
    svst1h_u32(sb_first_b32(count), (uint16_t *)sums->z + i,
               svreinterpret_u32_f16(svcvt_f16_f32_x(svptrue_b8(), sb_canonical_f32(z))));
}

SB_INLINE svuint32_t products_i32(const mulsum_job *sums, size_t i, size_t count, int64_t v) {
    const svbool_t all = svptrue_b8();
    const svbool_t active =
        count == svcntw() ? all : svwhilelt_b32_u64((uint64_t)v * svcntw(), count * SB_LIMB_TERMS);
    return svmul_u32_x(all, svld1_vnum_u32(active, (const uint32_t *)sums->x + i * SB_LIMB_TERMS, v),
                       svld1_vnum_u32(active, (const uint32_t *)sums->y + i * SB_LIMB_TERMS, v));
}

SB_INLINE svuint32_t four_terms_i32(const mulsum_job *sums, size_t i, size_t count, int64_t v) {
    return add_neighbours_u32(
        add_neighbours_u32(products_i32(sums, i, count, v), products_i32(sums, i, count, v + 1)),
        add_neighbours_u32(products_i32(sums, i, count, v + 2), products_i32(sums, i, count, v + 3)));
}

SB_INLINE void mulsum_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const mulsum_job *sums = job;
    sb_store_u32(sb_first_b32(count), sums->z + i * 4,
                 add_neighbours_u32(four_terms_i32(sums, i, count, 0), four_terms_i32(sums, i, count, 4)),
                 store);
}

/* Recombination. Each 64-bit lane gathers from a pair of its own, so nothing is added across lanes. */

/* Horner's rule: sum * 256, plus the low int32 of the lane, plus 16 times the high one. */
SB_INLINE svint64_t push_two(svint64_t sum, svint64_t two) {
    const svbool_t all = svptrue_b8();
    const svint64_t upper = svadd_s64_x(all, svlsl_n_s64_x(all, sum, 4), svasr_n_s64_x(all, two, 32));
    return svadd_s64_x(all, svlsl_n_s64_x(all, upper, 4), svextw_s64_x(all, two));
}

SB_INLINE size_t pairs_per_step(void) {
    return svcntd();
}

/* Eight bytes of each pair, from coefficient s on. */
SB_INLINE svint64_t gather(const recombine_job *pairs, size_t i, size_t count, size_t s, limb_type type) {
    return svld1_gather_u64offset_s64(sb_first_b64(count),
                                      (const void *)(pairs->z + (i * SB_LIMB_SUMS + s) * type),
                                      svindex_u64(0, (uint64_t)SB_LIMB_SUMS * type));
}

SB_INLINE void store_totals(const recombine_job *pairs, svint64_t low, svint64_t high, svbool_t spoiled,
                            size_t i, size_t count, sb_store store) {
    pairs->faults->overflow |= svptest_any(svptrue_b8(), sb_total_overflows(low, high));
    sb_store_s64(sb_first_b64(count), pairs->products + i,
                 svsel_s64(spoiled, svdup_n_s64(SB_LIMB_BAD_TOTAL), sb_join_halves(low, high)), store);
}

/* Appends four f16 coefficients. Rounding leaves +0 behind only for an integer; an infinity leaves a NaN.
 * The even ones plus 16 times the odd ones are below 2^21, and are two digits in base 256. */
SB_INLINE svint64_t push_four_f16(svint64_t sum, svint64_t four, svint64_t *left_over) {
    const svbool_t all = svptrue_b8();
    const svfloat16_t values = svreinterpret_f16_s64(four);
    *left_over = svorr_s64_x(all, *left_over,
                             svreinterpret_s64_f16(svsub_f16_x(all, values, svrintz_f16_x(all, values))));
    const svint64_t digits = svreinterpret_s64_s32(
        svadd_s32_x(all, svcvt_s32_f16_x(all, values),
                    svlsl_n_s32_x(all, svcvt_s32_f16_x(all, svtrn2_f16(values, values)), 4)));
    const svint64_t upper = svadd_s64_x(all, svlsl_n_s64_x(all, sum, 8), svasr_n_s64_x(all, digits, 32));
    return svadd_s64_x(all, svlsl_n_s64_x(all, upper, 8), svextw_s64_x(all, digits));
}

/* The last gather of a pair starts one coefficient early, and shifts that one out. */
SB_INLINE svint64_t gather_last(const recombine_job *pairs, size_t i, size_t count, limb_type type) {
    const svuint64_t last = svreinterpret_u64_s64(gather(pairs, i, count, SB_LIMB_SUMS - 8 / type, type));
    return svreinterpret_s64_u64(svlsr_n_u64_x(svptrue_b8(), last, (uint64_t)8 * type));
}

SB_INLINE void recombine_f16_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = job;
    svint64_t left_over = svdup_n_s64(0);
    svint64_t low = push_four_f16(svdup_n_s64(0), gather(pairs, i, count, 4, LIMB_F16), &left_over);
    svint64_t high = push_four_f16(svdup_n_s64(0), gather_last(pairs, i, count, LIMB_F16), &left_over);
    low = push_four_f16(low, gather(pairs, i, count, 0, LIMB_F16), &left_over);
    high = push_four_f16(high, gather(pairs, i, count, 8, LIMB_F16), &left_over);
    const svbool_t spoiled = svcmpne_n_s64(svptrue_b8(), left_over, 0);
    pairs->faults->not_integer |= svptest_any(svptrue_b8(), spoiled);
    store_totals(pairs, low, high, spoiled, i, count, store);
}

SB_INLINE void recombine_i32_step(const void *job, size_t i, size_t count, sb_store store) {
    const recombine_job *pairs = job;
    svint64_t low = push_two(svdup_n_s64(0), gather(pairs, i, count, 6, LIMB_I32));
    svint64_t high = push_two(svdup_n_s64(0), gather_last(pairs, i, count, LIMB_I32));
    SB_UNROLL(3)
    for (size_t s = 6; s > 0; s -= 2) {
        low = push_two(low, gather(pairs, i, count, s - 2, LIMB_I32));
        high = push_two(high, gather(pairs, i, count, s + 6, LIMB_I32));
    }
    store_totals(pairs, low, high, svpfalse_b(), i, count, store);
}

void sb_limb_expand_f16_sve(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    (void)store;
    expand_pairs(pairs, x, y, n_pairs, LIMB_F16);
}

void sb_limb_expand_i32_sve(const int32_t *pairs, void *x, void *y, size_t n_pairs, sb_store store) {
    (void)store;
    expand_pairs(pairs, x, y, n_pairs, LIMB_I32);
}

SB_LIMB_VARIANTS(sve)
