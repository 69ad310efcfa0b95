/* The only object that needs SLEEF. Its cinz_ functions use no fused multiply-add and give the same bits on
 * every CPU. Between them is plain IEEE arithmetic, and with |x| below 2^136 none of it makes a NaN. */
#include "kernels/registry.h"

#if SB_HAVE_SLEEF

#include <math.h>
#include <sleef.h>

static double sigmoid(double x) {
    return 1 / (1 + Sleef_cinz_expd1_u10purec(-x));
}

/* Both GELUs are in forms that do not cancel for negative x. */
static double evaluate(sb_activation activation, double x) {
    const double sqrt_half = 0x1.6a09e667f3bcdp-1, sqrt_8_over_pi = 0x1.9884533d43651p+0;
    switch (activation) {
    case SB_ACTIVATION_SIGMOID:
        return sigmoid(x);
    case SB_ACTIVATION_TANH:
        return Sleef_cinz_tanhd1_u10purec(x);
    case SB_ACTIVATION_GELU:
        return 0.5 * x * Sleef_cinz_erfcd1_u15purec(-x * sqrt_half);
    case SB_ACTIVATION_GELU_TANH:
        return x * sigmoid(sqrt_8_over_pi * (x + 0.044715 * x * x * x));
    case SB_ACTIVATION_SILU:
        return x * sigmoid(x);
    default:
        return Sleef_cinz_expd1_u10purec(x);
    }
}

bool sb_activation_table_scalar(sb_activation activation, sb_int_type type, sb_affine input, sb_affine output,
                                uint8_t *table) {
    const sb_bounds range = sb_int_range(type);
    for (int32_t q = range.min; q <= range.max; q++) {
        const double x = (double)(q - input.zero_point) * input.scale;
        const double code = rint(evaluate(activation, x) / output.scale) + output.zero_point;
        table[(uint8_t)q] = (uint8_t)(int32_t)fmin(fmax(code, range.min), range.max);
    }
    return true;
}

#else

bool sb_activation_table_scalar(sb_activation activation, sb_int_type type, sb_affine input, sb_affine output,
                                uint8_t *table) {
    (void)activation, (void)type, (void)input, (void)output, (void)table;
    return false;
}

#endif
