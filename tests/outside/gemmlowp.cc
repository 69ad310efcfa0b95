// SB_ROUND_GEMMLOWP against gemmlowp's own headers, on the tier that dispatch picks.
#include <samebits.h>

#include <algorithm>
#include <cstdio>
#include <gemmlowp/fixedpoint/fixedpoint.h>
#include <random>
#include <vector>

namespace {

std::mt19937_64 generator(1);

int32_t random_signed(unsigned bits) {
    return static_cast<int32_t>(static_cast<int64_t>(generator()) >> (64 - bits));
}

// gemmlowp's output stage, as TFLite's MultiplyByQuantizedMultiplier composes it.
int32_t theirs(int32_t t, int32_t multiplier, int shift) {
    const int left = std::max(31 - shift, 0), right = std::max(shift - 31, 0);
    const int32_t high =
        gemmlowp::SaturatingRoundingDoublingHighMul(gemmlowp::ShiftLeft(t, left), multiplier);
    return gemmlowp::RoundingDivideByPOT(high, right);
}

// Inputs of every width that survives gemmlowp's left shift, with trailing zeros so that ties occur.
int32_t random_input(int shift) {
    const unsigned bits = 1 + generator() % std::min(shift + 1, 32);
    const int32_t value = random_signed(bits);
    return generator() % 2 ? value : static_cast<int32_t>(value & ~0u << generator() % bits);
}

// Not INT32_MIN, whose square gemmlowp saturates early.
int32_t random_multiplier(int line) {
    const int32_t power = 1 << generator() % 31;
    return line % 4 == 0 ? power : line % 4 == 1 ? -power : std::max(random_signed(32), -INT32_MAX);
}

} // namespace

int main() {
    std::vector<int32_t> src(211), wide(src.size());
    std::vector<uint8_t> narrow(src.size());
    size_t cases = 0;
    // gemmlowp shifts by at most 30 to the left and 31 to the right.
    for (int shift = 1; shift <= 62; shift++) {
        for (int line = 0; line < 100; line++) {
            const sb_rescale rescale = {random_multiplier(line), random_signed(8),
                                        static_cast<uint32_t>(shift), SB_ROUND_GEMMLOWP};
            std::generate(src.begin(), src.end(), [&] { return random_input(shift); });
            if (sb_requant_i32(src.data(), wide.data(), src.size(), rescale) != SB_OK ||
                sb_requant_u8(src.data(), narrow.data(), src.size(), rescale) != SB_OK)
                return 1;
            for (size_t i = 0; i < src.size(); i++, cases++) {
                const int64_t y = int64_t{theirs(src[i], rescale.multiplier, shift)} + rescale.post;
                if (wide[i] != std::clamp<int64_t>(y, INT32_MIN, INT32_MAX) ||
                    narrow[i] != std::clamp<int64_t>(y, 0, UINT8_MAX)) {
                    std::printf("t=%d m=%d s=%d post=%d: gemmlowp gives %lld, samebits %d and %d\n", src[i],
                                rescale.multiplier, shift, rescale.post, static_cast<long long>(y), wide[i],
                                narrow[i]);
                    return 1;
                }
            }
        }
    }
    std::printf("%zu cases agree with gemmlowp on %s\n", cases, sb_active_tier());
}
