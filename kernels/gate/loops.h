/* The loops of every tier. A tier's file supplies the functions declared here. */
#ifndef SB_KERNELS_GATE_LOOPS_H
#define SB_KERNELS_GATE_LOOPS_H

#include "kernels/planes.h"
#include "kernels/registry.h"

enum { PRODUCTS_PLANE = 1 << 0, ROUNDED_PLANE = 1 << 1 };

typedef struct {
    const int32_t *a, *b;
    int64_t *products, *rounded;
} fx_job;

/* The entries are a copy, which no store can change, so they stay in registers. */
typedef struct {
    int32_t entries[SB_GATE_ENTRIES];
    const int32_t *amplitudes;
    int64_t *rows;
    size_t n;
} gate_job;

SB_INLINE size_t step_lanes(void);
SB_INLINE sb_planes_step fx_step, gate_step;

SB_INLINE void run_fx(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n,
                      sb_store store) {
    const fx_job job = {a, b, products, rounded};
    void *const planes[] = {products, rounded};
    sb_walk_planes(fx_step, &job, planes, 2, sizeof *products, step_lanes(), n, store);
}

SB_INLINE void run_gate(const int32_t *e, const int32_t *amplitudes, int64_t *rows, size_t n,
                        sb_store store) {
    const gate_job job = {{e[0], e[1], e[2], e[3], e[4], e[5], e[6], e[7]}, amplitudes, rows, n};
    void *const planes[] = {rows, rows + n, rows + 2 * n, rows + 3 * n};
    sb_walk_planes(gate_step, &job, planes, SB_GATE_ROWS, sizeof *rows, step_lanes(), n, store);
}

#endif
