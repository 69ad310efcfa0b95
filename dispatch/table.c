#include "dispatch/call.h"

void sb_apply_table(const void *src, void *dst, size_t n, const uint8_t table[SB_TABLE_BYTES]) {
    if (n == 0)
        return;
    const sb_call call = sb_integer_call_begin(n);
    sb_apply_table_for(sb_tiers())(src, dst, n, table, call.store);
    sb_call_end(call);
}
