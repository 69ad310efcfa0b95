#include "tools/random.h"

#include <string.h>

uint64_t mix64(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

uint64_t random_u64(rng *r) {
    r->state += 0x9E3779B97F4A7C15u;
    return mix64(r->state);
}

size_t random_below(rng *r, size_t bound) {
    return (size_t)(random_u64(r) % bound);
}

void random_bytes(rng *r, void *dst, size_t bytes) {
    for (size_t i = 0; i < bytes; i += 8) {
        const uint64_t word = random_u64(r);
        memcpy((uint8_t *)dst + i, &word, bytes - i < 8 ? bytes - i : 8);
    }
}

uint32_t edgy_f32(rng *r) {
    static const uint32_t edges[] = {
        0x00000000, 0x00000001, 0x00400000, 0x007FFFFF, 0x00800000,             /* zero and the subnormals */
        0x33000000, 0x33000001, 0x33800000, 0x33C00000, 0x387FDFFF, 0x387FE000, /* f16's subnormals */
        0x3F000000, 0x3F800000, 0x3F808001, 0x3F818000, 0x3FFFFFFF, 0x45000000, /* ties and carries */
        0x477FEFFF, 0x477FF000, 0x7F7F8000, 0x7F7FFFFF, 0x7F800000,             /* overflow */
        0x7F800001, 0x7FA00000, 0x7FC00000, 0x7FFFFFFF,                         /* NaNs */
    };
    const uint64_t draw = random_u64(r);
    const uint32_t bits = (uint32_t)(draw >> 32);
    const uint32_t sign = bits & 0x80000000u;
    const uint32_t near_f16_range = (bits & 0x807FFFFFu) | (uint32_t)(100 + (draw >> 8 & 0xFF) % 45) << 23;
    switch (draw % 8) {
    case 0:
    case 1:
        return sign | RANDOM_PICK(r, edges);
    case 2: /* a tie for f16, or next to one */
        return (near_f16_range & ~0x1FFFu) + 0xFFF + bits % 3;
    case 3: /* the same for bf16 */
        return (bits & ~0xFFFFu) + 0x7FFF + bits % 3;
    case 4:
    case 5:
        return near_f16_range;
    default:
        return bits;
    }
}

uint16_t edgy_f16(rng *r) {
    static const uint16_t edges[] = {0x0000, 0x0001, 0x03FF, 0x0400, 0x3C00, 0x7BFF,
                                     0x7C00, 0x7C01, 0x7E00, 0x7F80, 0x7F81, 0x7FFF};
    const uint64_t draw = random_u64(r);
    const uint16_t bits = (uint16_t)(draw >> 32);
    return draw % 4 == 0 ? (uint16_t)((bits & 0x8000) | RANDOM_PICK(r, edges)) : bits;
}

int32_t edgy_i32(rng *r) {
    static const int32_t edges[] = {
        0, 1, -1, INT32_MAX, INT32_MAX - 1, INT32_MIN, INT32_MIN + 1, 1 << 30, -(1 << 30)};
    const uint64_t draw = random_u64(r);
    const int32_t bits = (int32_t)(draw >> 32);
    if (draw % 8 == 0)
        return RANDOM_PICK(r, edges);
    return draw % 8 == 1 ? bits : bits >> (draw >> 8 & 31);
}

void fill_edgy_f32(rng *r, void *dst, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const uint32_t bits = edgy_f32(r);
        memcpy((uint8_t *)dst + i * sizeof bits, &bits, sizeof bits);
    }
}

void fill_edgy_f16(rng *r, void *dst, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const uint16_t bits = edgy_f16(r);
        memcpy((uint8_t *)dst + i * sizeof bits, &bits, sizeof bits);
    }
}

void fill_edgy_i32(rng *r, int32_t *dst, size_t n) {
    for (size_t i = 0; i < n; i++)
        dst[i] = edgy_i32(r);
}

void fill_typical_f32(rng *r, float *dst, size_t n) {
    for (size_t i = 0; i < n; i++) {
        /* The sum of three 21-bit uniforms is exact in f32, so no rounding mode can change it. */
        const uint64_t draw = random_u64(r);
        const int32_t sum = (int32_t)((draw & 0x1FFFFF) + (draw >> 21 & 0x1FFFFF) + (draw >> 42 & 0x1FFFFF));
        dst[i] = (float)(sum - (3 << 20)) * 0x1p-22f;
    }
}
