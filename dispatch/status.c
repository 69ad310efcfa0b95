#include <samebits.h>

#define TEXT(token) #token
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *sb_version(void) {
    return VERSION_TEXT(SB_VERSION_MAJOR, SB_VERSION_MINOR, SB_VERSION_PATCH);
}

const char *sb_status_string(sb_status status) {
    switch (status) {
    case SB_OK:
        return "success";
    case SB_UNSUPPORTED:
        return "this build of samebits lacks the function, which needs SLEEF";
    case SB_NULL_POINTER:
        return "a pointer is null";
    case SB_SIZE_OVERFLOW:
        return "a size overflows the address space";
    case SB_PARTIAL_BLOCK:
        return "the length is not a multiple of the block length, 32";
    case SB_BAD_STRIDE:
        return "a stride is shorter than a row or not a multiple of the element size";
    case SB_BAD_LAYOUT:
        return "the panel layout is impossible, or not one that this function takes";
    case SB_BAD_TYPE:
        return "the type is not one that this function takes";
    case SB_BAD_RANGE:
        return "the range is not inside the matrix";
    case SB_UNKNOWN_TIER:
        return "this architecture has no tier of that name";
    case SB_TIER_UNAVAILABLE:
        return "the CPU, the build or SAMEBITS_MAX_TIER rules that tier out";
    case SB_BAD_SHIFT:
        return "the shift is above 63";
    case SB_BAD_ROUNDING:
        return "the rounding is unknown";
    case SB_BAD_BOUNDS:
        return "the bounds are crossed or leave no value of the output type";
    case SB_BAD_SCALE:
        return "the scale is negative, not finite or out of range";
    case SB_BAD_ZERO_POINT:
        return "the zero point does not fit the quantised type";
    case SB_BAD_AXIS:
        return "the axis is unknown, or is per tensor although there are per-channel arrays";
    case SB_BAD_ACTIVATION:
        return "the activation function is unknown";
    case SB_NOT_FINITE:
        return "the input holds a NaN or an infinity";
    case SB_SCALE_OVERFLOW:
        return "a block's scale overflows f16";
    case SB_NOT_INTEGER:
        return "a limb coefficient is not an integer";
    case SB_TOTAL_OVERFLOW:
        return "a recombined total does not fit int64";
    }
    return "unknown status";
}
