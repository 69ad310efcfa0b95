/* The step of quantize.h, by two products that bracket the quotient.
 *
 * Take the floats 4 units in the last place either side of fl(1 / scale). That is more than the reciprocal
 * and fl(v / scale) can be off together, so fl(v / scale) lies between v times the one and v times the other.
 * A fused multiply-add of SB_ROUNDER rounds each exact product to an integer, and if the two are equal, that
 * is the answer. They differ near a tie, for a NaN, and for a finite magnitude from 2^22. Two equal
 * infinities have bits that saturate the right way.
 *
 * A tier defines, on the bits of floats,
 *
 *   round_product(v, r)         fma(v, r, SB_ROUNDER), and
 *   all_equal(a0, a1, ..., d1)  whether each of four pairs is equal as floats in every lane. */
#ifndef SB_KERNELS_AFFINE_BRACKET_H
#define SB_KERNELS_AFFINE_BRACKET_H

enum { BRACKET_ULPS = 4 };

SB_INLINE float reciprocal_of(float scale) {
    return 1 / scale;
}

SB_INLINE bool multiply_four(const int32_t *src, uint8_t *dst, float reciprocal, int32_t zero_point,
                             sb_store store, sb_recipe recipe) {
    const int32_t bits = (int32_t)sb_bits_of(reciprocal);
    const vector below = splat(bits - BRACKET_ULPS), above = splat(bits + BRACKET_ULPS);
    const vector post = splat(zero_point - SB_ROUNDER);
    const size_t n = lanes();
    const vector a = load_lanes(src, n), b = load_lanes(src + n, n);
    const vector c = load_lanes(src + 2 * n, n), d = load_lanes(src + 3 * n, n);
    const vector ya = round_product(a, below), yb = round_product(b, below);
    const vector yc = round_product(c, below), yd = round_product(d, below);
    if (SB_UNLIKELY(!all_equal(ya, round_product(a, above), yb, round_product(b, above), yc,
                               round_product(c, above), yd, round_product(d, above))))
        return false;
    store_run(dst, add_lanes(ya, post), add_lanes(yb, post), add_lanes(yc, post), add_lanes(yd, post), store,
              recipe);
    return true;
}

#endif
