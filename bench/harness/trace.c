/* Takes the place of timing.c in samebits-trace, which scripts/arm-model follows instruction by instruction.
 * It makes each row's call once as dispatch chooses, and once for each tier asked for. */
#include "bench/harness/state.h"

#include <stdio.h>

/* Runs before and after each call, and so delimits it in the emulator's log. */
static __attribute__((noinline)) void trace_mark(void) {
    __asm__ volatile("");
}

static void trace(const bench *b, const bench_row *row, const char *name, sb_tier_set tiers) {
    sb_force_tiers(tiers);
    if (row->prepare)
        row->prepare(row->args);
    printf("call\t%s\t%s\t%s\t%.0f\n", b->kernel, b->label, name,
           row->work > 0 ? row->work : (double)b->size.n);
    trace_mark();
    row->run(row->args);
    trace_mark();
}

void bench_run(bench *b, const bench_row *row) {
    const sb_tier_set allowed = sb_tiers();
    trace(b, row, "dispatch", allowed);
    for (sb_tier tier = 0; tier < SB_TIER_COUNT; tier++)
        if (b->options.tiers & b->kernel_tiers & SB_TIER_BIT(tier))
            trace(b, row, sb_tier_name(tier), sb_tiers_up_to(allowed, tier));
    sb_force_tiers(allowed);
    b->rows++;
}
