/* Sizes, filters, buffers and input data. */
#include "bench/harness/state.h"
#include "dispatch/arguments.h"
#include "kernels/floats.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Buffers start at different offsets within a page, or loads and stores 4 KiB apart would alias. */
enum { PAGE_BYTES = 4096, STAGGER_BYTES = 1088, DRAWN_ELEMENTS = 1 << 18 };

bool bench_next_size(bench *b, size_t multiple, bench_size *size) {
    size_t previous = 0;
    for (size_t i = 0; i < b->options.size_count; i++) {
        *size = b->options.sizes[i];
        const size_t asked = size->n;
        size->n = sb_divide_up(asked, multiple) * multiple;
        /* Short sizes may round up to the same row. */
        const bool repeated = size->n == previous && b->options.sizes[i - 1].n != asked;
        previous = size->n;
        if (i >= b->next_size && !repeated) {
            b->next_size = i + 1;
            return true;
        }
    }
    b->next_size = 0;
    return false;
}

void release_allocations(bench *b) {
    while (b->allocation_count > 0)
        free(b->allocations[--b->allocation_count]);
}

static bool size_was_given(const bench_options *options, size_t n) {
    for (size_t i = 0; i < options->size_count; i++)
        if (options->sizes[i].n == n)
            return true;
    return false;
}

bool bench_begin(bench *b, bench_size size, const char *format, ...) {
    release_allocations(b);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(b->label, sizeof b->label, format, arguments);
    va_end(arguments);

    const bool own_shape = b->next_size == 0;
    if (own_shape && b->options.sizes_given && !size_was_given(&b->options, size.n))
        return false;
    if (!cli_matches(b->options.cases, b->label))
        return false;
    b->size = size;
    b->random.state = 1;
    report_progress(b);
    return true;
}

bool bench_is_sweep(const bench *b) {
    return b->options.sweep || b->options.cases;
}

bool bench_is_quick(const bench *b) {
    return b->options.quick;
}

rng *bench_rng(bench *b) {
    return &b->random;
}

void *bench_alloc(bench *b, size_t count, size_t element_bytes) {
    if (b->allocation_count == MAX_ALLOCATIONS)
        cli_fail("a row of %s has too many buffers", b->kernel);
    const size_t alignment = sb_min_size(element_bytes & -element_bytes, 8);
    const size_t offset = b->allocation_count * STAGGER_BYTES % PAGE_BYTES +
                          sb_divide_up(b->size.offset, alignment) * alignment;
    const size_t bytes = sb_size_add(sb_size_mul(count, element_bytes), offset);
    void *memory = NULL;
    if (posix_memalign(&memory, PAGE_BYTES, bytes) != 0)
        cli_fail("cannot allocate %zu elements for %s", count, b->kernel);
    b->allocations[b->allocation_count++] = memory;
    return (uint8_t *)memset(memory, 0, bytes) + offset;
}

void bench_repeat(void *buffer, size_t filled_bytes, size_t bytes) {
    for (size_t at = filled_bytes; at < bytes; at += filled_bytes)
        memcpy((uint8_t *)buffer + at, buffer, sb_min_size(filled_bytes, bytes - at));
}

/* A value, or a block's scale, in the bits of `type`. */
static uint32_t draw(bench *b, sb_type type) {
    float value;
    fill_typical_f32(&b->random, &value, 1);
    if (b->options.data == DATA_ZEROS)
        value = 0;
    else if (b->options.data == DATA_SUBNORMALS)
        value *= type == SB_TYPE_F32 || type == SB_TYPE_BF16 ? 0x1p-126f : 0x1p-14f;
    return type == SB_TYPE_F32    ? sb_bits_of(value)
           : type == SB_TYPE_BF16 ? sb_narrow_bf16(value)
                                  : sb_narrow_f16(value);
}

void bench_fill(bench *b, void *dst, size_t n, sb_type type) {
    const size_t value_bytes = type == SB_TYPE_F32 ? 4 : 2;
    const size_t unit_bytes = type == SB_TYPE_Q4_0   ? SB_Q4_0_BLOCK_BYTES
                              : type == SB_TYPE_Q8_0 ? SB_Q8_0_BLOCK_BYTES
                                                     : value_bytes;
    const size_t units = unit_bytes == value_bytes ? n : n / SB_BLOCK_LENGTH;
    const size_t drawn = sb_min_size(units, DRAWN_ELEMENTS);
    for (size_t i = 0; i < drawn; i++) {
        uint8_t *unit = (uint8_t *)dst + i * unit_bytes;
        const uint32_t bits = draw(b, type);
        memcpy(unit, &bits, value_bytes);
        random_bytes(&b->random, unit + value_bytes, unit_bytes - value_bytes);
    }
    bench_repeat(dst, drawn * unit_bytes, units * unit_bytes);
}
