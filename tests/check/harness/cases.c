#include "tests/check/harness/cases.h"

#include "dispatch/streaming.h"
#include "tests/check/harness/buffers.h"
#include "tests/check/harness/guarded.h"
#include "tests/check/harness/hostile.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    bool active, hostile, streaming;
    sb_tier tier;
    sb_fp_mode mode;
    uint64_t results; /* a hash of the values given to check_result */
    int64_t last_result;
} run;

struct check {
    const check_kernel *kernel;
    const check_options *options;
    check_outcome outcome;
    sb_tier_set allowed;

    size_t started; /* how many cases of the current loop have begun */
    size_t index;
    bool sweeping;
    rng random, offsets;
    char description[256];
    size_t outputs_per_input;
    buffer_set *buffers;

    run current, reference;
};

/* For the fault handler. */
static const check *running;

static void print_heading(const check *c) {
    fflush(stdout);
    fprintf(stderr, "FAIL %s on %s, case %zu: %s", c->kernel->name, sb_tier_name(c->current.tier), c->index,
            c->description);
    if (c->current.hostile)
        fprintf(stderr, ", floating-point mode %#" PRIx32 "%s", c->current.mode,
                c->current.streaming ? ", streaming" : "");
    fputc('\n', stderr);
}

static void report_fault(const char *cause) {
    sb_fp_set(SB_FP_DEFAULT);
    if (running && running->current.active)
        print_heading(running);
    fprintf(stderr, "  %s\n", cause);
}

/* True, after printing the heading, for a tier's first failure. */
static bool begin_failure(check *c) {
    const sb_tier_set tier = SB_TIER_BIT(c->current.tier);
    const bool first = !(c->outcome.failed & tier);
    c->outcome.failed |= tier;
    if (first)
        print_heading(c);
    return first;
}

static bool begin_case(check *c, size_t count, size_t placements) {
    if (c->started == count * placements) {
        c->started = 0;
        return false;
    }
    c->index = c->started / placements;
    /* Sweeps do not count as cases, so they leave the seeds and the digest alone. */
    const uint64_t serial = c->sweeping ? c->index : c->outcome.cases++;
    c->random.state = mix64(mix64(c->options->seed) + serial);
    c->offsets.state = ~c->random.state;
    c->description[0] = '\0';
    c->outputs_per_input = 0;
    c->buffers = buffers_reset((placement)(c->started++ % placements));
    return true;
}

bool check_next_case(check *c, size_t count) {
    c->sweeping = false;
    return begin_case(c, count, PLACEMENT_COUNT);
}

bool check_next_slice(check *c, size_t count, const char *domain) {
    if (!c->options->exhaustive)
        return false;
    c->sweeping = true;
    c->outcome.swept = domain;
    return begin_case(c, count, 1);
}

bool check_next_sweep(check *c, size_t count, const char *domain) {
    c->outcome.exhausted = c->options->exhaustive;
    return check_next_slice(c, count, domain);
}

size_t check_index(const check *c) {
    return c->index;
}

rng *check_rng(check *c) {
    return &c->random;
}

size_t check_length(check *c) {
    return c->index <= 530 ? c->index : 531 + random_below(&c->random, 5000);
}

size_t check_stride(check *c, size_t row_bytes, size_t element_bytes) {
    switch (random_below(&c->random, 3)) {
    case 0:
        return row_bytes;
    case 1:
        return row_bytes + (1 + random_below(&c->random, 20)) * element_bytes;
    default:
        return (row_bytes / 64 + 1) * 64;
    }
}

size_t check_extent(size_t rows, size_t cols, size_t stride_bytes, size_t element_bytes) {
    return rows == 0 || cols == 0 ? 0 : (rows - 1) * (stride_bytes / element_bytes) + cols;
}

void *check_input(check *c, const char *name, size_t count, size_t element_bytes) {
    return buffers_add(c->buffers, BUFFER_INPUT, name, count, element_bytes, &c->offsets);
}

void *check_output(check *c, const char *name, size_t count, size_t element_bytes) {
    return buffers_add(c->buffers, BUFFER_OUTPUT, name, count, element_bytes, &c->offsets);
}

void *check_scratch(check *c, size_t bytes) {
    return buffers_add(c->buffers, BUFFER_SCRATCH, "scratch", bytes, 1, &c->offsets);
}

void check_describe(check *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->description, sizeof c->description, format, arguments);
    va_end(arguments);
}

void check_elementwise(check *c, size_t outputs_per_input) {
    c->outputs_per_input = outputs_per_input;
}

void check_ok(check *c, sb_status status) {
    if (status != SB_OK && begin_failure(c))
        fprintf(stderr, "  refused: %s\n", sb_status_string(status));
}

void check_result(check *c, int64_t value) {
    c->current.results = mix64(c->current.results + 1) ^ (uint64_t)value;
    c->current.last_result = value;
}

void check_skip(check *c, const char *reason) {
    c->outcome.skipped = reason;
}

static void begin_run(check *c, sb_tier tier, bool hostile) {
    /* A call that streams always sets the mode. So only some hostile runs stream, and the others reach the
     * variants that claim not to need it. */
    const uint64_t draw = mix64(c->outcome.cases);
    c->current = (run){.active = true, .hostile = hostile, .streaming = hostile && draw >> 63, .tier = tier};
    c->outcome.ran |= SB_TIER_BIT(tier);
    sb_force_tiers(sb_tiers_up_to(c->allowed, tier));
    sb_force_streaming_threshold(c->current.streaming ? 0 : SIZE_MAX);
    if (hostile)
        sb_fp_set(hostile_mode((size_t)(draw % hostile_mode_count)));
    c->current.mode = sb_fp_get() & SB_FP_CONTROL_BITS;
}

static void end_run(check *c) {
    const sb_fp_mode mode = sb_fp_get() & SB_FP_CONTROL_BITS;
    sb_fp_set(SB_FP_DEFAULT);
    sb_force_tiers(c->allowed);
    c->current.active = false;

    if (c->current.tier == SB_TIER_scalar && !c->current.hostile) {
        c->reference = c->current;
        buffers_keep_as_expected(c->buffers);
        if (!c->sweeping)
            c->outcome.digest = buffers_digest(c->buffers, c->outcome.digest ^ c->current.results);
    }
    if (!buffers_as_expected(c->buffers) && begin_failure(c))
        buffers_print_difference(c->buffers, c->outputs_per_input);
    if (c->current.results != c->reference.results && begin_failure(c))
        fprintf(stderr, "  the results differ; the last is %" PRId64 ", and the reference's %" PRId64 "\n",
                c->current.last_result, c->reference.last_result);
    if (mode != c->current.mode && begin_failure(c))
        fprintf(stderr, "  the call left the floating-point mode at %#" PRIx32 "\n", mode);
}

bool check_next_run(check *c) {
    if (!c->current.active) {
        buffers_keep_as_initial(c->buffers);
        begin_run(c, SB_TIER_scalar, false);
        return true;
    }
    end_run(c);

    const sb_tier_set wanted = c->kernel->tiers & c->options->tiers;
    const sb_tier_set later = wanted & ~sb_tiers_up_to(wanted, c->current.tier);
    const bool repeat = !c->current.hostile && !c->sweeping && (wanted & SB_TIER_BIT(c->current.tier));
    if (!repeat && !later)
        return false;
    buffers_restore(c->buffers);
    begin_run(c, repeat ? c->current.tier : (sb_tier)__builtin_ctz(later), repeat);
    return true;
}

check_outcome run_cases(const check_kernel *kernel, const check_options *options) {
    check c = {.kernel = kernel, .options = options, .allowed = sb_tiers()};
    running = &c;
    on_fault(report_fault);
    kernel->cases(&c);
    running = NULL;
    return c.outcome;
}
