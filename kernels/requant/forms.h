/* The algebra behind every tier's integer step.
 *
 * With p = t * m, each rounding is (p + c) >> s for one of two constants c. One bit of p picks between them:
 * bit s, the parity of the floor, or bit 63, the sign. p lies in [2^31 - 2^62, 2^62]. */
#ifndef SB_KERNELS_REQUANT_FORMS_H
#define SB_KERNELS_REQUANT_FORMS_H

#include "kernels/requant/tile.h"

/* A rounding, for any shift. With a shift by 64 giving 0, and n = (s << 25) & nudge:
 *
 *   the bit is clear:  c = (if_clear >> (64 - s)) + n
 *   the bit is set:    c = (if_set   >> (64 - s)) - n
 *   the bit is the sign of p << ((63 - s) & by_parity).
 *
 * At s = 63, p + c can pass 2^63. A rule with `carry` therefore uses c - 2^s there and adds 1 after the
 * shift; the wide form does so at every s. */
typedef struct {
    uint64_t if_clear, if_set; /* c / 2^s, as a 64-bit fraction */
    uint64_t nudge;            /* 2^30 for gemmlowp, where it takes effect from s = 32 */
    uint64_t by_parity;        /* 63 or 0 */
    uint64_t carry;            /* 1 if if_clear is a half or more */
} sb_rounding_rule;

#define SB_HALF ((uint64_t)1 << 63)

SB_INLINE sb_rounding_rule sb_rule_of(sb_rounding rounding) {
    static const sb_rounding_rule rules[] = {
        {SB_HALF - 1, SB_HALF, 0, 63, 0},    /* half even */
        {SB_HALF, SB_HALF - 1, 0, 63, 1},    /* half odd */
        {SB_HALF, SB_HALF, 0, 0, 1},         /* half up */
        {SB_HALF - 1, SB_HALF - 1, 0, 0, 0}, /* half down */
        {SB_HALF, SB_HALF - 1, 0, 0, 1},     /* half away */
        {SB_HALF - 1, SB_HALF, 0, 0, 0},     /* half toward zero */
        {0, 0, 0, 0, 0},                     /* floor */
        {UINT64_MAX, UINT64_MAX, 0, 0, 1},   /* ceil */
        {0, UINT64_MAX, 0, 0, 0},            /* toward zero */
        {SB_HALF, SB_HALF, 1 << 30, 0, 1},   /* gemmlowp */
    };
    return rules[rounding];
}

/* The instruction sequences. All but the first finish in 32-bit lanes: from s = 32 the result comes from the
 * high word of p + c alone and is at most 2^30 in magnitude, so a post below 2^29 cannot overflow it. */
typedef enum {
    SB_FORM_WIDE,     /* any parameters, in 64-bit lanes */
    SB_FORM_HIGH,     /* any rounding; s from 32 to 62 */
    SB_FORM_HALF_UP,  /* s from 33 to 62, where the low word of c is zero and cannot carry */
    SB_FORM_GEMMLOWP, /* a case of SB_FORM_HIGH that a rounding doubling multiply shortens */
} sb_requant_form;

SB_INLINE sb_requant_form sb_form_of(sb_rounding rounding, uint32_t shift, int32_t post) {
    if (shift < 32 || shift > 62 || post < -(1 << 29) || post >= 1 << 29)
        return SB_FORM_WIDE;
    if (rounding == SB_ROUND_HALF_UP && shift > 32)
        return SB_FORM_HALF_UP;
    return rounding == SB_ROUND_GEMMLOWP ? SB_FORM_GEMMLOWP : SB_FORM_HIGH;
}

/* A form that serves two channels of one rounding: each form covers the parameters of the later ones. */
SB_INLINE sb_requant_form sb_common_form(sb_requant_form a, sb_requant_form b) {
    return a < b ? a : b;
}

#endif
