/* What the SIMD variants share, whatever their loops look like. */
#ifndef SB_KERNELS_DEQUANT_COMMON_H
#define SB_KERNELS_DEQUANT_COMMON_H

#include "kernels/floats.h"
#include "kernels/registry.h"

/* Only a scale that is not finite can give a NaN, so all others skip the step that makes NaNs canonical. */
SB_INLINE bool scale_is_finite(uint16_t scale) {
    return (~scale & SB_F16_INFINITY) != 0;
}

SB_INLINE size_t value_bytes(sb_type type) {
    return type == SB_TYPE_F32 ? sizeof(float) : sizeof(uint16_t);
}

/* Defines the family's four variants for a tier that has from_blocks and from_panel. */
#define SB_DEQUANT_VARIANTS(tier)                                                                            \
    void sb_q4_0_to_f32_##tier(const void *src, void *dst, size_t n, sb_store store) {                       \
        from_blocks((const uint8_t *)src, (uint8_t *)dst, n, store, SB_TYPE_F32);                            \
    }                                                                                                        \
    void sb_q4_0_to_f16_##tier(const void *src, void *dst, size_t n, sb_store store) {                       \
        from_blocks((const uint8_t *)src, (uint8_t *)dst, n, store, SB_TYPE_F16);                            \
    }                                                                                                        \
    void sb_q4_0_panel_to_f32_##tier(const void *src, void *dst, size_t k, sb_panel_layout layout,           \
                                     sb_store store) {                                                       \
        from_panel((const uint8_t *)src, (uint8_t *)dst, k, layout, store, SB_TYPE_F32);                     \
    }                                                                                                        \
    void sb_q4_0_panel_to_f16_##tier(const void *src, void *dst, size_t k, sb_panel_layout layout,           \
                                     sb_store store) {                                                       \
        from_panel((const uint8_t *)src, (uint8_t *)dst, k, layout, store, SB_TYPE_F16);                     \
    }

#endif
