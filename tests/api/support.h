#ifndef SB_TESTS_API_SUPPORT_H
#define SB_TESTS_API_SUPPORT_H

#include "dispatch/tier.h"
#include "kernels/floats.h"
#include "tools/random.h"

#include <criterion/criterion.h>

/* Steps the library through every tier that this CPU can run, each in every floating-point mode, and then
 * puts both back. The body should compare bits, not floats: traps may be enabled.
 *
 *     FOR_EACH_HOST(host) { ...; cr_assert_eq(got, want, "on %s", host.name); } */
typedef struct {
    size_t position;
    sb_tier_set allowed;
    char name[48];
} host_loop;
bool next_host(host_loop *host);
#define FOR_EACH_HOST(host) for (host_loop host = {0}; next_host(&(host));)

/* Long enough for a value to visit every lane of a whole vector, an unrolled loop and a tail. */
enum { EVERY_POSITION = 64 + 32 + 16 + 15 };

#define assert_status(call, expected)                                                                        \
    do {                                                                                                     \
        const sb_status status_ = (call);                                                                    \
        cr_assert_eq(status_, expected, "%s: %s", #call, sb_status_string(status_));                         \
    } while (0)

/* For showing that a refused call wrote nothing. */
void poison(void *buffer, size_t bytes);
bool is_poisoned(const void *buffer, size_t bytes);

#endif
