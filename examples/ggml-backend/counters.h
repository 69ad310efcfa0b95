/* What the backend has done since it was loaded. A host gets the function from
 * ggml_backend_reg_get_proc_address(ggml_backend_reg_by_name(BACKEND_NAME), COUNTERS_FUNCTION). */
#ifndef GGML_SAMEBITS_COUNTERS_H
#define GGML_SAMEBITS_COUNTERS_H

#include <stdint.h>

#define BACKEND_NAME "samebits"
#define COUNTERS_FUNCTION "ggml_backend_samebits_counters"

typedef struct {
    uint64_t products;
    uint64_t multiply_adds;
    uint64_t nanoseconds; /* that the first thread spent inside samebits */
} counters;

typedef counters counters_fn(void);

#endif
