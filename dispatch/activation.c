#include "dispatch/call.h"
#include "dispatch/epilogue.h"

sb_status sb_activation_table(sb_activation activation, sb_int_type type, sb_affine input, sb_affine output,
                              uint8_t table[SB_TABLE_BYTES]) {
    if ((unsigned)activation > SB_ACTIVATION_EXP)
        return SB_BAD_ACTIVATION;
    if (type != SB_INT8 && type != SB_UINT8)
        return SB_BAD_TYPE;
    SB_RETURN_IF_REFUSED(sb_check_affine(sb_bits_of(input.scale), input.zero_point, type, false));
    SB_RETURN_IF_REFUSED(sb_check_affine(sb_bits_of(output.scale), output.zero_point, type, true));
    SB_RETURN_IF_REFUSED(sb_check_buffer(table, SB_TABLE_BYTES));
    const sb_call call = sb_call_begin(SB_TABLE_BYTES);
    const bool built = sb_activation_table_for(sb_tiers())(activation, type, input, output, table);
    sb_call_end(call);
    return built ? SB_OK : SB_UNSUPPORTED;
}
