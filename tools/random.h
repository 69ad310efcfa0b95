/* Seeded inputs that are the same on every machine.
 *
 * C leaves the order of a call's arguments and of most operands open, and compilers differ. Draw one value
 * per statement, or the digests will differ too. */
#ifndef SB_TOOLS_RANDOM_H
#define SB_TOOLS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* any seed will do */
} rng;

/* A bijection in which every input bit affects every output bit: the SplitMix64 finaliser. */
uint64_t mix64(uint64_t value);

uint64_t random_u64(rng *r);
size_t random_below(rng *r, size_t bound);
void random_bytes(rng *r, void *dst, size_t bytes);

/* Bit patterns rich in zeros, subnormals, ties, extremes, infinities and NaNs. */
uint32_t edgy_f32(rng *r);
uint16_t edgy_f16(rng *r);

/* Integers of every width and sign, with the extremes and their neighbours. */
int32_t edgy_i32(rng *r);

void fill_edgy_f32(rng *r, void *dst, size_t n);
void fill_edgy_f16(rng *r, void *dst, size_t n);
void fill_edgy_i32(rng *r, int32_t *dst, size_t n);

/* Bell-shaped values within (-1, 1), as weights and activations are. */
void fill_typical_f32(rng *r, float *dst, size_t n);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define RANDOM_PICK(r, array) ((array)[random_below(r, COUNT_OF(array))])

#endif
