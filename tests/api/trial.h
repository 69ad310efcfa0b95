/* Random arguments for the property test, each of which is now and then invalid. */
#ifndef SB_TESTS_API_TRIAL_H
#define SB_TESTS_API_TRIAL_H

#include "tests/api/support.h"

enum { TRIAL_BYTES = 192 << 10 };

typedef struct {
    rng random;
    bool invalid; /* an argument was drawn that must be refused */
    bool empty;   /* a count of zero was drawn, which excuses the others */
    const uint8_t *inputs;
    uint8_t *output, *scratch; /* TRIAL_BYTES each */
} trial;

/* Makes one call with arguments from the trial. A function that cannot fail counts as SB_OK. */
typedef sb_status trial_call(trial *t);

extern trial_call *const trial_calls[];
extern const size_t trial_call_count;

static inline size_t draw(trial *t, size_t bound) {
    return random_below(&t->random, bound);
}

/* Whether to make this argument the invalid one. */
static inline bool spoil(trial *t) {
    if (t->invalid || draw(t, 24) != 0)
        return false;
    t->invalid = true;
    return true;
}

/* Random bytes, and a place in the output, for elements of this size. */
static inline const void *any_input(trial *t, size_t element_bytes) {
    return t->inputs + draw(t, 64) * element_bytes;
}

static inline void *any_output(trial *t, size_t element_bytes) {
    return t->output + draw(t, 64) * element_bytes;
}

static inline const void *input(trial *t, size_t element_bytes) {
    return spoil(t) ? NULL : any_input(t, element_bytes);
}

static inline void *output(trial *t, size_t element_bytes) {
    return spoil(t) ? NULL : any_output(t, element_bytes);
}

static inline size_t any_count(trial *t, size_t most) {
    const size_t n = draw(t, most + 1);
    t->empty |= n == 0;
    return n;
}

static inline size_t count(trial *t, size_t most) {
    return spoil(t) ? (draw(t, 2) ? SIZE_MAX : SIZE_MAX / 2 + 1 + draw(t, 8)) : any_count(t, most);
}

static inline size_t block_count(trial *t, size_t most_blocks) {
    if (spoil(t))
        return draw(t, 2) ? SIZE_MAX - 31 : 1 + draw(t, 31) + SB_BLOCK_LENGTH * draw(t, most_blocks);
    return any_count(t, most_blocks) * SB_BLOCK_LENGTH;
}

/* An invalid one is too short, or no multiple of the element size. */
static inline size_t stride(trial *t, size_t cols, size_t element_bytes) {
    if (spoil(t))
        return element_bytes > 1 && draw(t, 2) ? cols * element_bytes + 1 : (cols - 1) * element_bytes;
    return (cols + (draw(t, 2) ? 0 : draw(t, 20))) * element_bytes;
}

/* One of the `n` values from `first`, or one just outside them. */
static inline int choice(trial *t, int first, int n) {
    if (spoil(t))
        return draw(t, 2) ? first - 1 : first + n;
    return first + (int)draw(t, (size_t)n);
}

#endif
