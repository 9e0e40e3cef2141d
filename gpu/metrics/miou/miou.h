#pragma once

#include "math/stored_numbers.h"
#include "plan/survey.h"

#include <vector>

namespace texel::detail {

/// A pixel's class: its whole number, or of several lanes a hash of theirs.
struct ClassRule {
    unsigned lanes;

    /// False for a fraction.
    TEXEL_SHARED bool operator()(const math::NumberRule& numbers, const math::Samples& samples,
                                 unsigned long long& key) const {
        bool isWhole = true;
        key = 0;
        for (int lane = 0; lane < 4; ++lane) {
            if ((lanes >> lane & 1) == 0)
                continue;
            const double number = numbers.lane(samples, lane);
            // A picture's levels may have been through floats.
            isWhole &= fabs(number - rint(number)) <= (numbers.isData ? 0 : 0.01) &&
                       fabs(number) <= (numbers.isFloat ? 0x1p62 : 0x1p64);
            const bool isWide =
                numbers.isData && (numbers.depth == Depth::I64 || numbers.depth == Depth::U64);
            key = key * 0x9e3779b97f4a7c15 + (isWide    ? samples.bits[lane]
                                              : isWhole ? std::uint64_t(std::int64_t(rint(number)))
                                                        : 0);
        }
        return isWhole;
    }
};

struct ClassCount {
    unsigned long long key;
    unsigned inA, inB, inBoth;
};

/// Empty where a value is a fraction, or there are more than so many classes.
std::optional<std::vector<ClassCount>> classesOnCuda(cuda::SurveyJob& job, ClassRule rule, std::size_t most);

} // namespace texel::detail
