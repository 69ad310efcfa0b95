#include "tests/check/harness/buffers.h"

#include "tests/check/harness/guarded.h"
#include "tools/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A margin is one 2048-bit vector, on each side that has no guard page. */
enum { MAX_BUFFERS = 16, MARGIN_BYTES = 256, PATTERN = 0xA5, SHOWN_BYTES = 192 };

typedef struct {
    uint8_t *region, *initial, *expected;
    const char *name;
    buffer_role role;
    uint8_t *data;
    size_t bytes, element_bytes;
    size_t margin_before, margin_after;
} buffer;

struct buffer_set {
    buffer buffers[MAX_BUFFERS];
    size_t count;
    placement where;
};

buffer_set *buffers_reset(placement where) {
    static buffer_set set;
    set.count = 0;
    set.where = where;
    return &set;
}

static bool is_word(size_t element_bytes) {
    return element_bytes == 2 || element_bytes == 4 || element_bytes == 8;
}

void *buffers_add(buffer_set *set, buffer_role role, const char *name, size_t count, size_t element_bytes,
                  rng *offsets) {
    if (set->count == MAX_BUFFERS || count > (GUARDED_BYTES - 3 * MARGIN_BYTES) / element_bytes)
        cli_fail("a case needs more memory for '%s' than the harness has", name);
    buffer *b = &set->buffers[set->count++];
    if (!b->region) {
        b->region = guarded_region();
        b->initial = cli_require(malloc(GUARDED_BYTES), GUARDED_BYTES);
        b->expected = cli_require(malloc(GUARDED_BYTES), GUARDED_BYTES);
    }
    b->name = name;
    b->role = role;
    b->bytes = count * element_bytes;
    b->element_bytes = element_bytes;
    b->margin_before = set->where == STARTS_AT_GUARD ? 0 : MARGIN_BYTES;
    b->margin_after = set->where == ENDS_AT_GUARD ? 0 : MARGIN_BYTES;
    b->data = b->region + (set->where == ENDS_AT_GUARD ? GUARDED_BYTES - b->bytes : b->margin_before);
    if (set->where == AT_RANDOM_OFFSET) {
        /* malloc's alignment gets a fair share. */
        const size_t alignment = random_below(offsets, 4) == 0 ? 16
                                 : is_word(element_bytes)      ? element_bytes
                                                               : 1;
        b->data += random_below(offsets, 64 / alignment) * alignment;
    }
    memset(b->data - b->margin_before, PATTERN, b->margin_before + b->bytes + b->margin_after);
    return b->data;
}

void buffers_keep_as_initial(buffer_set *set) {
    for (buffer *b = set->buffers; b < set->buffers + set->count; b++)
        if (b->role != BUFFER_INPUT)
            memcpy(b->initial, b->data, b->bytes);
}

void buffers_restore(buffer_set *set) {
    for (buffer *b = set->buffers; b < set->buffers + set->count; b++) {
        if (b->role == BUFFER_INPUT)
            continue;
        memset(b->data - b->margin_before, PATTERN, b->margin_before);
        memcpy(b->data, b->initial, b->bytes);
        memset(b->data + b->bytes, PATTERN, b->margin_after);
    }
}

void buffers_keep_as_expected(buffer_set *set) {
    for (buffer *b = set->buffers; b < set->buffers + set->count; b++)
        if (b->role == BUFFER_OUTPUT)
            memcpy(b->expected, b->data, b->bytes);
}

static bool holds_pattern(const uint8_t *bytes, size_t count) {
    return count == 0 || (bytes[0] == PATTERN && memcmp(bytes, bytes + 1, count - 1) == 0);
}

static bool margins_intact(const buffer *b) {
    return holds_pattern(b->data - b->margin_before, b->margin_before) &&
           holds_pattern(b->data + b->bytes, b->margin_after);
}

static const buffer *first_wrong(const buffer_set *set) {
    for (const buffer *b = set->buffers; b < set->buffers + set->count; b++) {
        if (b->role != BUFFER_INPUT && !margins_intact(b))
            return b;
        if (b->role == BUFFER_OUTPUT && memcmp(b->data, b->expected, b->bytes) != 0)
            return b;
    }
    return NULL;
}

bool buffers_as_expected(const buffer_set *set) {
    return !first_wrong(set);
}

static void print_elements(const char *label, const buffer *b, const uint8_t *data, size_t first,
                           size_t count) {
    fprintf(stderr, "  %-9s %s[%zu]:", label, b->name, first);
    const size_t word_bytes = is_word(b->element_bytes) ? b->element_bytes : 1;
    const size_t end = sb_min_size((first + count) * b->element_bytes, b->bytes);
    for (size_t at = first * b->element_bytes; at < end; at += word_bytes) {
        uint64_t word = 0;
        memcpy(&word, data + at, word_bytes);
        fprintf(stderr, " %0*" PRIX64, (int)(2 * word_bytes), word);
    }
    fputc('\n', stderr);
}

void buffers_print_difference(const buffer_set *set, size_t outputs_per_input) {
    const buffer *wrong = first_wrong(set);
    if (!margins_intact(wrong)) {
        fprintf(stderr, "  write outside %s\n", wrong->name);
        return;
    }
    size_t at = 0;
    while (wrong->data[at] == wrong->expected[at])
        at++;
    const size_t element = at / wrong->element_bytes;
    for (const buffer *b = set->buffers; b < set->buffers + set->count; b++) {
        const bool in_place = b == wrong && !holds_pattern(b->initial, b->bytes);
        if (b->role != BUFFER_INPUT && !in_place)
            continue;
        const uint8_t *input = in_place ? b->initial : b->data;
        if (outputs_per_input)
            print_elements("input", b, input, element / outputs_per_input, 1);
        else
            print_elements("input", b, input, 0, 1 + SHOWN_BYTES / b->element_bytes);
    }
    print_elements("reference", wrong, wrong->expected, element, 1);
    print_elements("got", wrong, wrong->data, element, 1);
}

uint64_t buffers_digest(const buffer_set *set, uint64_t digest) {
    for (const buffer *b = set->buffers; b < set->buffers + set->count; b++) {
        if (b->role != BUFFER_OUTPUT)
            continue;
        digest = mix64(digest + b->bytes + 1);
        size_t at = 0;
        for (uint64_t word; b->bytes - at >= sizeof word; at += sizeof word) {
            memcpy(&word, b->data + at, sizeof word);
            digest = mix64(digest ^ word);
        }
        for (; at < b->bytes; at++)
            digest = mix64(digest ^ b->data[at]);
    }
    return digest;
}
