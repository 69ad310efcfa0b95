// The loop that a user of Highway would write around its conversions.
#include "bench/peers/cast_adapters.h"

#include <hwy/highway.h>

namespace {
namespace hn = hwy::HWY_NAMESPACE;

template <class From, class To, class D> void step(D to, const From *src, To *dst) {
    const auto value = hn::LoadU(hn::Rebind<From, D>(), src);
    if constexpr (sizeof(To) > sizeof(From))
        hn::StoreU(hn::PromoteTo(to, value), to, dst);
    else
        hn::StoreU(hn::DemoteTo(to, value), to, dst);
}

template <class From, class To> void convert(const void *from, void *to, size_t n) {
    const auto *src = static_cast<const From *>(from);
    auto *dst = static_cast<To *>(to);
    const hn::Rebind<To, hn::ScalableTag<float>> whole;
    size_t i = 0;
    for (; n - i >= hn::Lanes(whole); i += hn::Lanes(whole))
        step(whole, src + i, dst + i);
    for (; i < n; i++)
        step(hn::CappedTag<To, 1>(), src + i, dst + i);
}
} // namespace

// Highway's f32 to bf16 truncates, which is another operation, so it is no peer.
void FOR_ISA(highway_cast)(const void *src, sb_type from, void *dst, sb_type to, size_t n) {
    if (from == SB_TYPE_F16)
        convert<hwy::float16_t, float>(src, dst, n);
    else if (from == SB_TYPE_BF16)
        convert<hwy::bfloat16_t, float>(src, dst, n);
    else if (to == SB_TYPE_F16)
        convert<float, hwy::float16_t>(src, dst, n);
}
