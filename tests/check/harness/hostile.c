#include "tests/check/harness/hostile.h"

/* The bits that each control flips in the default mode. */
static const sb_fp_mode controls[] = {
#if defined(__x86_64__)
    0x2000, 0x4000, /* rounding */
    0x8000,         /* FTZ */
    0x0040,         /* DAZ */
    0x1F80,         /* every trap enabled */
#elif defined(__aarch64__)
    1 << 22,
    1 << 23,           /* rounding */
    1 << 24 | 1 << 19, /* FZ and FZ16 */
    1 << 25,           /* DN */
    1 << 26,           /* AHP */
    0x9F07,            /* every trap enabled, and FIZ, AH and NEP; a core ignores those that it lacks */
#elif defined(FE_UPWARD) && defined(FE_DOWNWARD) && defined(FE_TOWARDZERO)
    FE_TOWARDZERO, FE_DOWNWARD, /* together they are FE_UPWARD on RISC-V and POWER */
#else
    0,
#endif
};

enum { CONTROL_COUNT = sizeof controls / sizeof controls[0] };

const size_t hostile_mode_count = (size_t)1 << CONTROL_COUNT;

sb_fp_mode hostile_mode(size_t index) {
    sb_fp_mode mode = SB_FP_DEFAULT;
    for (size_t control = 0; control < CONTROL_COUNT; control++)
        if (index >> control & 1)
            mode ^= controls[control];
    return mode;
}
