/* The specification of each sb_conversion, for the references that take one as an argument. */
#ifndef SB_KERNELS_CONVERT_ELEMENT_H
#define SB_KERNELS_CONVERT_ELEMENT_H

#include "kernels/convert/convert.h"
#include "kernels/floats.h"

SB_INLINE void sb_convert_element(const void *src, void *dst, sb_conversion conversion) {
    switch (conversion) {
    case SB_F16_TO_F32:
        *(float *)dst = sb_widen_f16(*(const uint16_t *)src);
        break;
    case SB_F32_TO_F16:
        *(uint16_t *)dst = sb_narrow_f16(*(const float *)src);
        break;
    case SB_BF16_TO_F32:
        *(float *)dst = sb_widen_bf16(*(const uint16_t *)src);
        break;
    case SB_F32_TO_BF16:
        *(uint16_t *)dst = sb_narrow_bf16(*(const float *)src);
        break;
    case SB_F32_TO_F32:
        memcpy(dst, src, sizeof(float));
        break;
    case SB_F16_TO_F16:
        memcpy(dst, src, sizeof(uint16_t));
        break;
    }
}

#endif
