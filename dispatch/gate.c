#include "dispatch/call.h"

void sb_fx(const int32_t *a, const int32_t *b, int64_t *products, int64_t *rounded, size_t n) {
    const sb_call call = sb_integer_call_begin(n * (sizeof *products + sizeof *rounded));
    sb_fx_for(sb_tiers())(a, b, products, rounded, n, call.store);
    sb_call_end(call);
}

void sb_gate_rows(const int32_t *entries, const int32_t *amplitudes, int64_t *rows, size_t n) {
    if (n == 0)
        return;
    const sb_call call = sb_integer_call_begin(n * SB_GATE_ROWS * sizeof *rows);
    sb_gate_rows_for(sb_tiers())(entries, amplitudes, rows, n, call.store);
    sb_call_end(call);
}
