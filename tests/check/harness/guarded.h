/* Memory between two unmapped pages, so that a stray access faults. */
#ifndef SB_TESTS_CHECK_GUARDED_H
#define SB_TESTS_CHECK_GUARDED_H

#include <stdbool.h>
#include <stdint.h>

enum { GUARDED_BYTES = (4 << 20) + (1 << 16) };

/* False where the platform cannot unmap a page; guarded_region then returns plain memory. */
extern const bool have_guard_pages;

/* GUARDED_BYTES of page-aligned memory, kept until the process ends. */
uint8_t *guarded_region(void);

/* Calls `report` with the signal's meaning if a kernel faults or traps, then exits with status 1. */
void on_fault(void (*report)(const char *cause));

#endif
