/* The buffers of one case: where they sit, what they held, and what the reference left in them. */
#ifndef SB_TESTS_CHECK_BUFFERS_H
#define SB_TESTS_CHECK_BUFFERS_H

#include "tools/random.h"

#include <stdbool.h>

typedef enum { ENDS_AT_GUARD, STARTS_AT_GUARD, AT_RANDOM_OFFSET, PLACEMENT_COUNT } placement;
typedef enum { BUFFER_INPUT, BUFFER_OUTPUT, BUFFER_SCRATCH } buffer_role;
typedef struct buffer_set buffer_set;

/* Empties the process's one set, whose memory is reused. */
buffer_set *buffers_reset(placement where);
void *buffers_add(buffer_set *set, buffer_role role, const char *name, size_t count, size_t element_bytes,
                  rng *offsets);

void buffers_keep_as_initial(buffer_set *set);
void buffers_restore(buffer_set *set);
void buffers_keep_as_expected(buffer_set *set);

/* Whether the outputs hold what is expected and the bytes around all buffers are untouched. */
bool buffers_as_expected(const buffer_set *set);
void buffers_print_difference(const buffer_set *set, size_t outputs_per_input);

/* Folds the outputs into a running digest. */
uint64_t buffers_digest(const buffer_set *set, uint64_t digest);

#endif
