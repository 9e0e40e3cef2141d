#include "math/stored_numbers.h"

#include <texel/error.h>
#include <texel/statistics.h>

#include <algorithm>

namespace texel {
namespace {

/// How well a pixel answers a search: the higher the better, and NaN for not at all.
class Score {
public:
    Score(const Format& format, Sought sought, std::optional<int> channel)
        : sought_(sought), numbers_(math::numberRuleOf(format)), noData_(format.noData.value_or(NAN)) {
        if (channel)
            format.nameOf(*channel);
        channels_ = channel ? std::vector{*channel} : format.ownChannels();
        if (!channel && sought <= Sought::Brightest)
            std::erase_if(channels_, [&](int each) { return format.isAlpha(each); });
        if (!format.isData() && channels_.size() == 3)
            std::ranges::copy(luminanceOf(format.space.toSrgb), luminance_.begin());
    }

    double operator()(const math::Samples& samples) const {
        double score = sought_ == Sought::Brightest ? 0 : NAN;
        for (const int channel : channels_) {
            const double value = numbers_(samples.bits[channel]);
            const double counted = std::isfinite(value) && value != noData_ ? value : NAN;
            switch (sought_) {
            case Sought::Least: score = std::fmax(score, -counted); break;
            case Sought::Most: score = std::fmax(score, counted); break;
            case Sought::Brightest: score += counted * luminance_[channel]; break;
            case Sought::NotANumber: score = std::isnan(value) ? 0 : score; break;
            case Sought::Infinite: score = std::isinf(value) ? 0 : score; break;
            case Sought::Negative: score = counted < 0 ? 0 : score; break;
            }
        }
        return score;
    }

private:
    Sought sought_;
    math::NumberRule numbers_;
    double noData_;
    std::vector<int> channels_;
    std::array<double, 4> luminance_{1, 1, 1, 1};
};

} // namespace

// On the host, a band at a time: it answers a click, and the next of many is seldom far.
std::optional<Point> findPixel(const Engine& engine, const Surface& image, Sought sought,
                               std::optional<int> channel, std::optional<Point> after,
                               const MeasureOptions& options) {
    const Rect region = checkedRegion(options.region.value_or(Rect::of(image.size())), image.size());
    const Format& format = image.format();
    const Score scoreOf(format, sought, channel);
    const bool anyWillDo = sought > Sought::Brightest;
    const Point start = anyWillDo && after && region.contains(*after) ? Point{after->x + 1, after->y}
                                                                      : Point{region.x, region.y};
    const int rows = (1 << 21) / region.width + 1;
    std::optional<Point> found;
    double best = -INFINITY;
    for (int top = start.y; top < region.bottom(); top += rows) {
        if (options.stop.stop_requested())
            throw Cancelled();
        const Image band = engine.download(image, intersection(region, {region.x, top, region.width, rows}));
        for (int y = top; y < top + band.height(); ++y) {
            for (int x = y == start.y ? start.x : region.x; x < region.right(); ++x) {
                const std::byte* stored = band.row(y - top) + std::size_t(x - region.x) * format.pixelBytes();
                if (const double score =
                        scoreOf(math::loadSamples(stored, traitsOf(format.depth).bytes, format.channels));
                    score > best) {
                    best = score;
                    found = Point{x, y};
                    if (anyWillDo)
                        return found;
                }
            }
        }
    }
    return anyWillDo && after ? findPixel(engine, image, sought, channel, {}, options) : found;
}

} // namespace texel
