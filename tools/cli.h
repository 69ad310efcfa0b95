/* The command-line behaviour that samebits-check and samebits-bench have in common. */
#ifndef SB_TOOLS_CLI_H
#define SB_TOOLS_CLI_H

#include "dispatch/tier.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { EXIT_USAGE = 2 };

/* Keeps the program's name for messages, refuses a SAMEBITS_MAX_TIER that the library would ignore, and makes
 * the program fail if its output is lost. */
void cli_start(const char *program);

/* Prints one line to stderr and exits with EXIT_USAGE. */
_Noreturn void cli_fail(const char *format, ...) PRINTF_LIKE(1);

/* Memory, or an exit with a message. */
void *cli_require(void *allocation, size_t bytes);

/* A count such as 4096, 4Ki or 64Mi, given for `option`. */
uint64_t cli_count(const char *option, const char *text);

/* Comma-separated names of tiers that this process can run, or "all". */
sb_tier_set cli_tiers(const char *list);

/* Whether `name` matches one of the comma-separated shell patterns. A null list matches everything. */
bool cli_matches(const char *patterns, const char *name);

/* Refuses a list in which a pattern matches no kernel. */
void cli_require_kernels(const char *patterns);

/* The version, CPU, tier and vector length: as a line of text, or as the first members of a JSON object. */
void cli_print_machine(bool json);

#endif
