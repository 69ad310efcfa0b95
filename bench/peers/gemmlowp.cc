#include "bench/peers/gemmlowp.h"

#include <algorithm>
#include <gemmlowp/fixedpoint/fixedpoint.h>

namespace {

template <bool shifts_left, typename Lanes> Lanes scaled(Lanes t, sb_rescale rescale) {
    const int right = static_cast<int>(rescale.shift) - 31;
    if (shifts_left)
        t = gemmlowp::ShiftLeft(t, -right);
    t = gemmlowp::SaturatingRoundingDoublingHighMul(t, gemmlowp::Dup<Lanes>(rescale.multiplier));
    if (!shifts_left)
        t = gemmlowp::RoundingDivideByPOT(t, right);
    return gemmlowp::Add(t, gemmlowp::Dup<Lanes>(rescale.post));
}

template <bool shifts_left> void requant(const int32_t *src, int8_t *dst, size_t n, sb_rescale rescale) {
    const auto eight = [&](size_t i) {
        return scaled<shifts_left>(_mm256_loadu_si256(reinterpret_cast<const __m256i *>(src + i)), rescale);
    };
    size_t i = 0;
    for (; n - i >= 32; i += 32) {
        const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(eight(i), eight(i + 8)),
                                                 _mm256_packs_epi32(eight(i + 16), eight(i + 24)));
        _mm256_storeu_si256(reinterpret_cast<__m256i *>(dst + i),
                            _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
    for (; i < n; i++)
        dst[i] = static_cast<int8_t>(std::clamp(scaled<shifts_left>(src[i], rescale), INT8_MIN, INT8_MAX));
}

} // namespace

void gemmlowp_requant_avx2(const int32_t *src, int8_t *dst, size_t n, sb_rescale rescale) {
    (rescale.shift < 31 ? requant<true> : requant<false>)(src, dst, n, rescale);
}
