#include "tests/check/harness/guarded.h"

#include "tools/cli.h"

#include <stdlib.h>

/* At least a page on every platform. */
enum { GUARD_BYTES = 1 << 16 };

#ifdef __wasm__

const bool have_guard_pages = false;

uint8_t *guarded_region(void) {
    return cli_require(aligned_alloc(GUARD_BYTES, GUARDED_BYTES), GUARDED_BYTES);
}

void on_fault(void (*report)(const char *cause)) {
    (void)report;
}

#else
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

const bool have_guard_pages = true;

uint8_t *guarded_region(void) {
    uint8_t *mapping =
        mmap(NULL, GUARDED_BYTES + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + GUARD_BYTES, GUARDED_BYTES, PROT_READ | PROT_WRITE) != 0)
        cli_fail("cannot map memory between guard pages");
    return mapping + GUARD_BYTES;
}

static void (*report_fault)(const char *cause);

/* The signals are synchronous and come from a kernel, never from inside stdio, so the report may print. */
static void handle(int number) {
    report_fault(number == SIGILL   ? "illegal instruction"
                 : number == SIGFPE ? "arithmetic trap"
                                    : "access outside the buffers");
    _exit(EXIT_FAILURE);
}

void on_fault(void (*report)(const char *cause)) {
    report_fault = report;
    const struct sigaction action = {.sa_handler = handle};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
}

#endif
