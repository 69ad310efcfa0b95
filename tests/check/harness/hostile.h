/* The floating-point modes that another library may have left behind. */
#ifndef SB_TESTS_CHECK_HOSTILE_H
#define SB_TESTS_CHECK_HOSTILE_H

#include "dispatch/platform/fp_mode.h"

#include <stddef.h>

/* Modes 0 to hostile_mode_count - 1 are every combination of the controls, the default included. */
extern const size_t hostile_mode_count;
sb_fp_mode hostile_mode(size_t index);

#endif
