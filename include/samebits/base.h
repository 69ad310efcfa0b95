/* Version, status codes, element types and the tier in use. Include <samebits.h>. */
#ifndef SAMEBITS_BASE_H
#define SAMEBITS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SB_VERSION_MAJOR 0
#define SB_VERSION_MINOR 1
#define SB_VERSION_PATCH 0

#ifdef __cplusplus
#define SB_API extern "C" __attribute__((visibility("default")))
#else
#define SB_API extern __attribute__((visibility("default")))
#endif

/* Every enum is 32 bits wide, under -fshort-enums too. */
#define SB_32_BITS __attribute__((mode(SI)))

typedef enum SB_32_BITS {
    SB_OK = 0,

    /* The arguments were refused and the output is untouched. */
    SB_UNSUPPORTED = 1,   /* this build lacks the function */
    SB_NULL_POINTER = 2,  /* a null pointer where there is something to read or write */
    SB_SIZE_OVERFLOW = 3, /* a buffer would be larger than the address space allows */
    SB_PARTIAL_BLOCK = 4, /* n or k is not a multiple of 32 */
    SB_BAD_STRIDE = 5,    /* shorter than a row, or not a multiple of the element size */
    SB_BAD_LAYOUT = 6,
    SB_BAD_TYPE = 7,
    SB_BAD_RANGE = 8, /* a range of rows or columns is not inside the matrix */
    SB_UNKNOWN_TIER = 9,
    SB_TIER_UNAVAILABLE = 10, /* the CPU, the build or SAMEBITS_MAX_TIER rules the tier out */
    SB_BAD_SHIFT = 11,
    SB_BAD_ROUNDING = 12,
    SB_BAD_BOUNDS = 13,
    SB_BAD_SCALE = 14,
    SB_BAD_ZERO_POINT = 15,
    SB_BAD_AXIS = 20,
    SB_BAD_ACTIVATION = 21,

    /* The data was bad. The whole output is written, as the function's comment defines it. */
    SB_NOT_FINITE = 64,
    SB_SCALE_OVERFLOW = 65,
    SB_NOT_INTEGER = 66,
    SB_TOTAL_OVERFLOW = 67,
} sb_status;

/* Floating-point and block formats. The numbers are GGUF's, so an `enum ggml_type` can be cast. */
typedef enum SB_32_BITS {
    SB_TYPE_F32 = 0,
    SB_TYPE_F16 = 1,
    SB_TYPE_Q4_0 = 2,
    SB_TYPE_Q8_0 = 8,
    SB_TYPE_BF16 = 30,
} sb_type;

enum { SB_BLOCK_LENGTH = 32, SB_Q4_0_BLOCK_BYTES = 18, SB_Q8_0_BLOCK_BYTES = 34 };

/* The version of the library that is running, as "major.minor.patch". */
SB_API const char *sb_version(void);

/* A static sentence that names the cause. Never null. */
SB_API const char *sb_status_string(sb_status status);

/* The best tier in use, such as "avx2". A kernel with no variant in that tier takes its next best.
 *
 * SAMEBITS_MAX_TIER=<name> in the environment caps the choice. It is read once, at the first call that
 * needs a tier, and ignored unless it names a tier of this architecture. */
SB_API const char *sb_active_tier(void);

#endif
