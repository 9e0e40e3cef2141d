#pragma once

#include "base/depths.h"
#include "plan/survey.h"

#include <climits>
#include <limits>

namespace texel::detail {

/// Which samples of an image have no value.
struct NoData {
    /// NaN, which equals nothing, where the image declares none.
    double number;

    explicit NoData(const Format& format) : number(format.noData.value_or(NAN)) {}
};

struct TallyRule {
    NoData noData;
    /// Sums are taken from here, for each channel, so that a small spread is not lost beside a large mean.
    double pivots[4];
};

/// Totals::sums has these for each of four channels, and Totals::maxima the most and minus the least.
enum TallySum { Counted, Summed, Squared, NotANumber, Infinite, Negative, Missing, tallySums };

/// Of some of one channel's samples. Integers of up to 16 bits are counted as int, and all else as double.
template <typename Number>
struct Tally {
    static constexpr bool isWhole = std::is_integral_v<Number>;
    using Total = std::conditional_t<isWhole, long long, double>;

    Number pivot = 0;
    Number noData = 0;
    Number least = std::numeric_limits<Number>::max();
    Number most = -least;
    Total sum = 0;
    Total squares = 0;
    int seen = 0, nans = 0, infinities = 0, negatives = 0, missing = 0;

    TEXEL_SHARED void start(const TallyRule& rule, int channel) {
        pivot = Number(rule.pivots[channel]);
        const double marker = rule.noData.number;
        noData = Number(!isWhole || (fabs(marker) < INT_MAX && marker == rint(marker)) ? marker : INT_MAX);
    }

    TEXEL_SHARED void add(Number value) {
        ++seen;
        if (value == noData) {
            ++missing;
        } else if (!isWhole && !math::isFinite(value)) {
            infinities += value > 0 || value < 0;
            nans += !(value > 0 || value < 0);
        } else {
            least = value < least ? value : least;
            most = value > most ? value : most;
            negatives += value < 0;
            sum += value - pivot;
            squares += Total(value - pivot) * Total(value - pivot);
        }
    }

    TEXEL_SHARED double total(int which) const {
        const double all[]{double(seen - nans - infinities - missing),
                           double(sum),
                           double(squares),
                           double(nans),
                           double(infinities),
                           double(negatives),
                           double(missing)};
        return all[which];
    }
};

/// Calls `work` with the depth as a type, and a value of the type in which it is tallied.
template <typename Work>
void withTallyTypes(const math::NumberRule& numbers, Work work) {
    withDepth(numbers.depth, [&](auto depth) {
        constexpr SampleTraits traits = traitsOf(decltype(depth)::value);
        if constexpr (!traits.isFloat && traits.bytes <= 2)
            if (numbers.fileWhite == numbers.typeWhite)
                return work(depth, int{});
        work(depth, double{});
    });
}

template <Depth D, typename Number>
TEXEL_SHARED Number tallied(math::NumberRule numbers, std::uint64_t bits) {
    if constexpr (std::is_integral_v<Number>)
        return D == Depth::I8 ? std::int8_t(bits) : D == Depth::I16 ? std::int16_t(bits) : int(bits);
    numbers.depth = D;
    return Number(D == Depth::U8 || D == Depth::U16 ? numbers(bits) : math::numberOfSample(D, bits));
}

Totals tallyOnCuda(cuda::SurveyJob& job, const TallyRule& rule);

} // namespace texel::detail
