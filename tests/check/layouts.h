/* The q4_0 panel layouts that the checks and tests try. */
#ifndef SB_TESTS_CHECK_LAYOUTS_H
#define SB_TESTS_CHECK_LAYOUTS_H

#include <samebits.h>

enum { TRACT_LAYOUT_COUNT = 6 };

/* tract's six, then some that nobody uses. */
static const sb_panel_layout layouts[] = {
    {32, 16, false}, {32, 16, true}, {64, 16, false}, {64, 16, true},
    {4, 0, false},   {4, 0, true},   {32, 0, false},  {12, 3, true},
};

#define LAYOUT_FORMAT "%u rows, zip %u, scales %s"
#define LAYOUT_ARGUMENTS(layout)                                                                             \
    (unsigned)(layout).rows, (unsigned)(layout).zip, (layout).scales_last ? "last" : "first"

#endif
