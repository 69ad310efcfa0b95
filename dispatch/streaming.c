#include "dispatch/streaming.h"

#include "dispatch/platform/cpu.h"

enum { LEAST_BYTES = 4 << 20, MOST_BYTES = 48 << 20 };

_Atomic size_t sb_streaming_floor = LEAST_BYTES;

static atomic_flag claimed = ATOMIC_FLAG_INIT;
static atomic_bool known;

void sb_force_streaming_threshold(size_t bytes) {
    atomic_store(&sb_streaming_floor, bytes);
    atomic_store(&known, true);
}

/* A caller that reads its output back gains from streaming only once little of that output would have stayed
 * in the last-level cache. The upper bound is for servers, which report a whole socket's cache. */
static size_t threshold_for(size_t cache_bytes) {
    const size_t bytes = cache_bytes + cache_bytes / 2;
    if (bytes == 0 || bytes > MOST_BYTES)
        return MOST_BYTES;
    return bytes < LEAST_BYTES ? LEAST_BYTES : bytes;
}

size_t sb_streaming_threshold(void) {
    if (!atomic_load(&known)) {
        /* libcpuid is not re-entrant. One thread asks it; the others do not wait. */
        if (atomic_flag_test_and_set(&claimed))
            return MOST_BYTES;
        sb_force_streaming_threshold(threshold_for(sb_cpu_describe().last_cache_bytes));
    }
    return atomic_load(&sb_streaming_floor);
}
