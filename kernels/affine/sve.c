#include "kernels/requant/lanes/sve.h"

#include "kernels/affine/affine.h"

/* The bits of the scale, and the zero point. */
typedef svint32x2_t constants;

SB_INLINE constants derive(vector m, vector s, vector post, sb_recipe recipe) {
    (void)s, (void)recipe;
    return svcreate2_s32(m, post);
}

/* Arm's conversion saturates and gives 0 for a NaN, so it needs no clamp before it. */
SB_INLINE vector compute(vector t, constants k, sb_recipe recipe) {
    const svbool_t all = svptrue_b8();
    const svfloat32_t scale = svreinterpret_f32_s32(svget2_s32(k, 0));
    const svfloat32_t scaled = recipe.form == SB_FORM_DIVIDE
                                   ? svdiv_f32_x(all, svreinterpret_f32_s32(t), scale)
                                   : svmul_f32_x(all, svcvt_f32_s32_x(all, t), scale);
    return svqadd_s32(svcvt_s32_f32_x(all, svrintn_f32_x(all, scaled)), svget2_s32(k, 1));
}

SB_INLINE vector round_product(vector v, vector r) {
    return svreinterpret_s32_f32(svmad_f32_x(svptrue_b8(), svreinterpret_f32_s32(v), svreinterpret_f32_s32(r),
                                             svreinterpret_f32_s32(splat(SB_ROUNDER))));
}

SB_INLINE svbool_t still_equal(svbool_t equal, vector a, vector b) {
    return svcmpeq_f32(equal, svreinterpret_f32_s32(a), svreinterpret_f32_s32(b));
}

SB_INLINE bool all_equal(vector a0, vector a1, vector b0, vector b1, vector c0, vector c1, vector d0,
                         vector d1) {
    const svbool_t all = svptrue_b32();
    const svbool_t equal =
        still_equal(still_equal(still_equal(still_equal(all, a0, a1), b0, b1), c0, c1), d0, d1);
    return !svptest_any(all, svnot_b_z(all, equal));
}

SB_INLINE size_t dequantize_lanes(void) {
    return svcntw();
}

/* One XOR flips the byte and makes it the low bits of 2^23. */
SB_INLINE void dequantize_vector(const uint8_t *src, float *dst, size_t count, sb_byte_scale scale,
                                 sb_store store) {
    const svbool_t all = svptrue_b8(), active = sb_first_b32(count);
    const vector q = sveor_s32_x(all, svld1ub_s32(active, src), splat(SB_TWO_TO_23 | scale.flip));
    const svfloat32_t steps = svsub_f32_x(all, svreinterpret_f32_s32(q),
                                          svreinterpret_f32_s32(splat(SB_TWO_TO_23 | scale.zero_point)));
    sb_store_u32(active, dst, svreinterpret_u32_f32(svmul_n_f32_x(all, steps, scale.scale)), store);
}

#include "kernels/affine/bracket.h"
#include "kernels/affine/variants.h"

SB_AFFINE_VARIANTS(sve)
