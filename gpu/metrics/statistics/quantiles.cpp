#include "math/stored_numbers.h"

#include <texel/error.h>
#include <texel/parallel.h>
#include <texel/statistics.h>

#include <algorithm>
#include <cmath>

namespace texel {

namespace {

constexpr int digitBits = 16;

/// Numbers as keys that sort like them, of as few digits as their type allows.
class SortKeys {
public:
    explicit SortKeys(const Format& format) {
        const SampleTraits& traits = traitsOf(format.depth);
        const bool isLevels = !traits.isFloat && traits.bytes <= 2 && format.storedWhite == 0;
        digits_ = isLevels ? 1 : traits.bytes <= 2 || format.depth == Depth::F32 ? 2 : 4;
        offset_ = isSignedInteger(format.depth) ? 32768 : 0;
    }

    int digits() const { return digits_; }

    std::uint64_t of(double number) const {
        if (digits_ == 1)
            return std::uint64_t(number + offset_);
        const std::uint64_t bits =
            digits_ == 2 ? math::sameBits<unsigned>(float(number)) : math::sameBits<std::uint64_t>(number);
        return (bits & sign()) != 0 ? ~bits & (2 * sign() - 1) : bits | sign();
    }

    double numberOf(std::uint64_t key) const {
        if (digits_ == 1)
            return double(key) - offset_;
        const std::uint64_t bits = (key & sign()) != 0 ? key ^ sign() : ~key;
        return digits_ == 2 ? math::sameBits<float>(unsigned(bits)) : math::sameBits<double>(bits);
    }

private:
    std::uint64_t sign() const { return std::uint64_t{1} << (digits_ * digitBits - 1); }

    int digits_;
    int offset_;
};

/// Finds some of a channel's values by their ranks, a digit of their keys in each trip over the image.
class Selection {
public:
    Selection(const Format& format, const ChannelStatistics& channel, std::span<const double> shares)
        : keys_(format), numbers_(math::numberRuleOf(format)), channel_(channel.channel),
          left_(keys_.digits()) {
        for (const double share : shares) {
            const double place = places_.emplace_back(
                channel.count > 0 ? std::clamp(share, 0.0, 1.0) * double(channel.count - 1) : NAN);
            if (channel.count > 0)
                sought_.insert(sought_.end(),
                               {{std::int64_t(std::floor(place))}, {std::int64_t(std::ceil(place))}});
        }
        prepare();
    }

    void count(const Image& band) {
        const int bytes = traitsOf(numbers_.depth).bytes;
        const int shift = (left_ - 1) * digitBits;
        for (int y = 0; y < band.height(); ++y) {
            const std::byte* sample = band.row(y) + channel_ * bytes;
            for (int x = 0; x < band.width(); ++x, sample += numbers_.channels * bytes) {
                const double number = numbers_(math::loadSamples(sample, bytes, 1).bits[0]);
                if (numbers_.missing(number) != math::Missing::No)
                    continue;
                const std::uint64_t key = keys_.of(number) >> shift;
                for (Counts& each : counts_)
                    if (each.prefix == key >> digitBits)
                        ++each.ofDigit[key & ((1 << digitBits) - 1)];
            }
        }
    }

    void endTrip() {
        for (auto& [rank, prefix] : sought_) {
            const auto& counts = std::ranges::find(counts_, prefix, &Counts::prefix)->ofDigit;
            std::size_t digit = 0;
            while (rank >= counts.at(digit))
                rank -= counts[digit++];
            prefix = prefix << digitBits | digit;
        }
        --left_;
        prepare();
    }

    std::vector<double> values() const {
        std::vector<double> all = places_;
        for (std::size_t i = 0; i < sought_.size() / 2; ++i)
            all[i] =
                std::lerp(keys_.numberOf(sought_[2 * i].prefix), keys_.numberOf(sought_[2 * i + 1].prefix),
                          places_[i] - std::floor(places_[i]));
        return all;
    }

private:
    /// Its rank is among the keys that start with the prefix.
    struct Rank {
        std::int64_t rank;
        std::uint64_t prefix = 0;
    };
    struct Counts {
        std::uint64_t prefix;
        std::vector<std::uint32_t> ofDigit = std::vector<std::uint32_t>(1 << digitBits);
    };

    void prepare() {
        counts_.clear();
        for (const Rank& each : sought_)
            if (left_ > 0 && std::ranges::count(counts_, each.prefix, &Counts::prefix) == 0)
                counts_.push_back({each.prefix});
    }

    SortKeys keys_;
    math::NumberRule numbers_;
    int channel_;
    int left_;
    std::vector<double> places_;
    std::vector<Rank> sought_;
    std::vector<Counts> counts_;
};

} // namespace

std::vector<std::vector<double>> quantiles(const Engine& engine, const Surface& image,
                                           std::span<const double> shares, const MeasureOptions& options) {
    const Rect region = checkedRegion(options.region.value_or(Rect::of(image.size())), image.size());
    std::vector<Selection> channels;
    for (const ChannelStatistics& each : statistics(engine, image, options))
        channels.emplace_back(image.format(), each, shares);
    const int rows = (1 << 20) / region.width + 1;
    for (int trip = 0; trip < SortKeys(image.format()).digits(); ++trip) {
        for (int top = region.y; top < region.bottom(); top += rows) {
            if (options.stop.stop_requested())
                throw Cancelled();
            const Image band =
                engine.download(image, intersection(region, {region.x, top, region.width, rows}));
            parallelFor(int(channels.size()), [&](int i, int) { channels[i].count(band); });
        }
        std::ranges::for_each(channels, &Selection::endTrip);
    }
    std::vector<std::vector<double>> all(channels.size());
    std::ranges::transform(channels, all.begin(), &Selection::values);
    return all;
}

} // namespace texel
