#include "metrics/statistics/census.h"
#include <bit>
#include <functional>

#include "base/build.h"
#include "metrics/statistics/tally.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

#include <numeric>

namespace texel {

using namespace detail;

namespace {

class CensusSurvey : public PixelSurvey {
public:
    explicit CensusSurvey(int channels) : channels_(channels) {}

    Totals onHost(const host::SurveyJob& job) const override {
        Totals totals = nothing();
        std::mutex mutex;
        host::forEachTile(job.comparison.region, {4096, 128}, job.stop, [&](Rect part) {
            Totals own = nothing();
            withDepth(job.comparison.a.numbers.depth,
                      [&](auto depth) { count<decltype(depth)::value>(job.comparison.a, part, own); });
            const std::scoped_lock lock(mutex);
            std::ranges::transform(totals.sums, own.sums, totals.sums.begin(), std::plus{});
            std::ranges::transform(totals.maxima, own.maxima, totals.maxima.begin(),
                                   [](double a, double b) { return math::larger(a, b); });
        });
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return censusOnCuda(job, channels_);
        return {};
    }

private:
    static Totals nothing() {
        return {.sums = std::vector<double>(2 * censusGroups),
                .maxima = std::vector<double>(2 * censusGroups, -INFINITY)};
    }

    template <Depth D>
    void count(const MeasuredImage& image, Rect part, Totals& totals) const {
        constexpr int bytes = traitsOf(D).bytes;
        const host::HostPlane& plane = host::hostPlane(*image.plane);
        const math::NumberRule numbers = image.numbers;
        for (int y = part.y; y < part.bottom(); ++y) {
            const std::byte* stored = plane.at(part.x, y);
            for (int x = 0; x < part.width; ++x, stored += plane.pixelBytes) {
                for (int c = 0; c < channels_; ++c) {
                    std::uint64_t bits = 0;
                    std::memcpy(&bits, stored + c * bytes, bytes);
                    const double number = tallied<D, double>(numbers, bits);
                    if (numbers.missing(number) != math::Missing::No)
                        continue;
                    const int at = 2 * censusGroupOf(number);
                    ++totals.sums[at];
                    if (traitsOf(D).isFloat && totals.sums[at + 1] == 0)
                        totals.sums[at + 1] = number != std::rint(number);
                    if (number > totals.maxima[at])
                        totals.maxima[at] = number;
                    if (-number > totals.maxima[at + 1])
                        totals.maxima[at + 1] = -number;
                }
            }
        }
    }

    int channels_;
};

double sizeOf(Interval values) {
    return std::max(-values.low, values.high);
}

/// How far numbers may stray from 0 to 1, or from -1 to 1, and still be meant as that.
constexpr double leeway = 0.25;

} // namespace

ValueCensus::ValueCensus(const Engine& engine, const Surface& image, const std::stop_token& stop) {
    const SurfaceData& data = Access::data(engine, image);
    const std::scoped_lock lock(data.statisticsMutex);
    if (!data.census)
        data.census = take(engine, image, stop);
    *this = *data.census;
}

ValueCensus ValueCensus::take(const Engine& engine, const Surface& image, const std::stop_token& stop) {
    const Format& format = image.format();
    const CensusSurvey survey(format.isGrey ? 1 : format.channels - format.isAlpha(format.channels - 1));
    // The view waits for it, to choose a range.
    const Totals totals =
        Surveyor(engine, image, image, {.stop = stop}, Lane::View).totals(survey, Reading::StoredUnits);
    ValueCensus census;
    census.declared_ = format.declaredRange;
    for (int at = 0; at < 2 * censusGroups; at += 2)
        if (totals.sums[at] > 0)
            census.groups_.push_back({at,
                                      totals.sums[at],
                                      {0 - totals.maxima[at + 1], totals.maxima[at] + 0},
                                      totals.sums[at + 1] == 0});
    return census;
}

void ValueCensus::add(const ValueCensus& other) {
    declared_ = groups_.empty() || declared_ == other.declared_ ? other.declared_ : std::nullopt;
    for (const Group& group : other.groups_) {
        const auto own = std::ranges::lower_bound(groups_, group.key, {}, &Group::key);
        if (own == groups_.end() || own->key != group.key)
            groups_.insert(own, group);
        else
            *own = {
                group.key,
                own->count + group.count,
                {std::min(own->values.low, group.values.low), std::max(own->values.high, group.values.high)},
                own->isWhole && group.isWhole};
    }
}

/// Outliers lie beyond a gap. A few are so if the gap is eight times the spread of the rest, and any number
/// if it is a thousand times the size of the rest. For one value behind fractions, a far plane, ten times
/// will do.
std::span<const ValueCensus::Group> ValueCensus::withoutOutliers() const {
    const auto valuesOf = [](std::span<const Group> groups) {
        return Interval{groups.front().values.low, groups.back().values.high};
    };
    const auto countOf = [](std::span<const Group> groups) {
        return std::transform_reduce(groups.begin(), groups.end(), 0.0, std::plus{},
                                     std::mem_fn(&Group::count));
    };
    const auto areFar = [&](std::span<const Group> outer, std::span<const Group> rest) {
        const Interval out = valuesOf(outer);
        const Interval in = valuesOf(rest);
        const double gap = std::max(out.low - in.high, in.low - out.high);
        const bool areFew = countOf(rest) >= 64 && countOf(outer) <= std::max(countOf(rest) / 1000, 1.0);
        const bool isFarPlane = out.span() == 0 && in.span() > 0 && gap > 10 * std::max(sizeOf(in), 1.0) &&
                                !std::ranges::all_of(rest, &Group::isWhole);
        return sizeOf(out) > 1 + leeway &&
               (isFarPlane || (areFew && in.span() > 0 && gap > 8 * in.span()) ||
                (sizeOf(in) > 0 && gap > (in.span() > 0 ? 1e3 : 1e6) * std::max(sizeOf(in), 1.0)));
    };
    // Outliers at one end may hide those at the other, so both ends are cut together. The cuts that are tried
    // are those where the numbers at least double.
    std::vector<std::size_t> cuts{0};
    for (std::size_t i = 1; i < groups_.size(); ++i)
        if (groups_[i].key - groups_[i - 1].key > 4 &&
            std::max(sizeOf(groups_[i].values), sizeOf(groups_[i - 1].values)) > 1 + leeway)
            cuts.push_back(i);
    cuts.push_back(groups_.size());
    const std::span<const Group> all(groups_);
    std::span<const Group> best = all;
    for (auto first = cuts.begin(); first != cuts.end(); ++first) {
        for (const std::size_t end : std::span(first + 1, cuts.end())) {
            const auto rest = all.subspan(*first, end - *first);
            if (rest.size() < best.size() && (*first == 0 || areFar(all.first(*first), rest)) &&
                (end == all.size() || areFar(all.subspan(end), rest)))
                best = rest;
        }
    }
    return best;
}

std::optional<Interval> ValueCensus::extremes() const {
    return groups_.empty() ? std::nullopt
                           : std::optional(Interval{groups_.front().values.low, groups_.back().values.high});
}

std::optional<Interval> ValueCensus::span() const {
    const auto usual = withoutOutliers();
    return usual.empty() ? std::nullopt
                         : std::optional(Interval{usual.front().values.low, usual.back().values.high});
}

std::optional<Interval> ValueCensus::spanToShow() const {
    const auto usual = withoutOutliers();
    if (usual.size() < 2)
        return span();
    const Interval last = usual.back().values;
    const auto rest = usual.first(usual.size() - 1);
    const Interval in{rest.front().values.low, rest.back().values.high};
    // Such as 255, 1000 or 65535, where a bright object would be any number.
    const bool isMarker = std::has_single_bit(std::uint64_t(std::clamp(last.low, 0.0, 1e18)) + 1) ||
                          std::fmod(last.low, 50) == 0;
    const bool isBackground = last.span() == 0 && last.low >= 50 && usual.back().isWhole && isMarker &&
                              in.span() > 0 && last.low > 4 * sizeOf(in);
    return isBackground ? in : span();
}

double ValueCensus::count() const {
    return std::transform_reduce(groups_.begin(), groups_.end(), 0.0, std::plus{},
                                 std::mem_fn(&Group::count));
}

bool ValueCensus::isWhole() const {
    return std::ranges::all_of(groups_, &Group::isWhole);
}

Interval ValueCensus::range() const {
    const auto usual = withoutOutliers();
    if (declared_ || usual.empty())
        return declared_.value_or(Interval{0, 1});
    return rangeOfSpan({usual.front().values.low, usual.back().values.high},
                       std::ranges::all_of(usual, &Group::isWhole));
}

bool detail::mayHaveOutliers(Interval extremes) {
    return sizeOf(extremes) > 1 + leeway;
}

Interval detail::rangeOfSpan(Interval values, bool areWhole) {
    if (values.low >= 0 && areWhole) {
        constexpr double mostClasses = 15;
        if (values.high <= mostClasses)
            return {0, std::max(values.high, 1.0)};
        return {0, std::ldexp(1, std::max(std::ilogb(values.high) + 1, 8)) - 1};
    }
    if (sizeOf(values) <= 1 + leeway && sizeOf(values) > 0.01)
        return {values.low >= -leeway ? 0.0 : -1.0, 1};
    return values.span() > 0 ? values
                             : Interval{values.low, values.low + std::max(1.0, sizeOf(values) * 1e-15)};
}

} // namespace texel
