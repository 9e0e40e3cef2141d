#include "model/compare/summaries.h"
#include <texel/range.h>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

/// A picture's histogram runs from black to white, unless it leaves most of that empty.
Interval rangeOf(const std::array<Summaries::Side, 2>& sides, Interval usual) {
    Interval range{INFINITY, -INFINITY};
    for (const auto& [format, statistics, counts, unit] : sides)
        for (const ChannelStatistics& each : statistics)
            if (each.count > 0 && !format.isAlpha(each.channel))
                range = {std::min(range.low, each.least / unit), std::max(range.high, each.most / unit)};
    if (usual.low < usual.high && usual.low < range.high && range.low < usual.high)
        range = {std::max(range.low, usual.low), std::min(range.high, usual.high)};
    const Format& format = sides[0].format;
    const bool fillsIt = range.low >= 0 && range.high <= format.white() &&
                         (range.high > format.white() / 4 || format.depth == Depth::U8);
    return range.low > range.high || (fillsIt && !format.isData()) ? Interval{0, format.white()} : range;
}

/// A few bright lights would leave all the rest in the first bins of an even scale.
bool hasOutliers(const Summaries::Side& side) {
    return side.format.storesLight() &&
           std::ranges::any_of(side.statistics, [](const ChannelStatistics& each) {
               return each.most > 4 && each.most > 50 * std::abs(each.mean);
           });
}

/// Integers get as many levels in every bin, or the plot would be a comb.
std::pair<ValueAxis, int> axisFor(Interval range, Depth depth, bool isLogarithmic) {
    const double largest = std::max(std::abs(range.low), std::abs(range.high));
    if (traitsOf(depth).isFloat || largest > 1e15) {
        const double margin = range.low == range.high ? std::max(0.5, largest * 1e-4) : 0;
        const double knee = range.low > 0 ? std::max(range.low / 2, largest * 1e-9)
                            : largest > 0 ? std::min(largest * 1e-4, 1e-3)
                                          : 1;
        return {{{range.low - margin, range.high + margin}, isLogarithmic ? knee : 0}, mostBins};
    }
    const double low = std::floor(range.low);
    const double levels = std::ceil(range.high) - low + 1;
    const double width = std::ceil(levels / mostBins);
    const double bins = std::ceil(levels / width);
    const ValueAxis even{{low - 0.5, low - 0.5 + bins * width}};
    return isLogarithmic ? std::pair(ValueAxis{even.range, 16}, std::min(int(bins), 64))
                         : std::pair(even, int(bins));
}

} // namespace

Summaries::Summaries() {
    include({&summing_, &finding_});
    for (const LatestJob* job : {&summing_, &finding_}) {
        connect(job, &JobQueue::failed, this, &Summaries::failed);
        connect(job, &Activity::ended, this, &Summaries::changed);
    }
}

void Summaries::update(const Sides& pair, std::optional<Rect> region, bool isWanted) {
    const bool isOther = std::tie(pair, region) != std::tie(pair_, region_);
    const bool isNewWish = isWanted != isWanted_;
    std::tie(pair_, region_, isWanted_) = std::tie(pair, region, isWanted);
    if (isOther) {
        summary_.reset();
        lastFound_.reset();
        finding_.cancel();
        emit changed();
    }
    if (isOther || (isNewWish && !summary_))
        sum();
}

void Summaries::setLogarithmic(bool isLogarithmic) {
    isLogarithmic_ = isLogarithmic;
    sum();
}

void Summaries::setSide(int side) {
    side_ = side;
    lastFound_.reset();
    emit changed();
}

void Summaries::sum() {
    if (!isWanted_ || !pair_.a || !pair_.b)
        return summing_.cancel();
    summing_.start([this, pair = pair_, region = region_,
                    isLogarithmic = isLogarithmic_](const JobContext& context) {
        const std::array images{pair.a, pair.b};
        const auto optionsFor = [&](int i) {
            return MeasureOptions{.region = images[i].size() == pair.a.size() ? region : std::nullopt,
                                  .stop = context.stop};
        };
        const bool hasData = pair.a.format().isData() || pair.b.format().isData();
        Summary summary;
        for (const int i : {0, 1})
            summary.sides[i] = {images[i].format(),
                                statistics(*pair.engine, images[i], optionsFor(i)),
                                {},
                                hasData ? 1 : images[i].format().white() / pair.a.format().white()};
        // A far background would leave all the rest of data in one bin.
        Interval usual{INFINITY, -INFINITY};
        for (const Surface& image : hasData ? std::span(images) : std::span<const Surface>()) {
            const Interval span =
                image.format().isData()
                    ? ValueCensus(*pair.engine, image, context.stop).spanToShow().value_or(usual)
                    : Interval{0, image.format().white()};
            usual = {std::min(usual.low, span.low), std::max(usual.high, span.high)};
        }
        const auto [axis, bins] =
            axisFor(rangeOf(summary.sides, usual), pair.a.format().depth,
                    summary.isLogarithmic = isLogarithmic.value_or(hasOutliers(summary.sides[0])));
        summary.axis = axis;
        for (const int i : {0, 1}) {
            const double unit = summary.sides[i].unit;
            const ValueAxis own{{axis.range.low * unit, axis.range.high * unit}, axis.knee * unit};
            summary.sides[i].counts = i == 1 && pair.a == pair.b
                                          ? summary.sides[0].counts
                                          : valueHistogram(*pair.engine, images[i], own, bins, optionsFor(i));
        }
        context.deliver([this, summary] { summary_ = summary; });
    });
}

void Summaries::find(Sought sought, std::optional<int> channel, bool triesBothSides) {
    const Surface image = side_ == 0 ? pair_.a : pair_.b;
    if (!image)
        return;
    const auto after =
        lastFound_ && lastFound_->first == sought ? std::optional(lastFound_->second) : std::nullopt;
    finding_.start([=, this, pair = pair_, chosen = side_, region = region_](const JobContext& context) {
        const auto search = [&](const Surface& surface, std::optional<Point> start) {
            return findPixel(
                *pair.engine, surface, sought, channel, start,
                {.region = surface.size() == pair.a.size() ? region : std::nullopt, .stop = context.stop});
        };
        const Surface& other = chosen == 0 ? pair.b : pair.a;
        std::optional<Point> position = search(image, after);
        const bool turns = !position && triesBothSides && other && other != image;
        if (turns)
            position = search(other, {});
        context.deliver([this, sought, position, turns, chosen, size = (turns ? other : image).size()] {
            if (position && turns)
                setSide(1 - chosen);
            if (position)
                lastFound_ = {sought, *position};
            emit found(position, size);
        });
    });
}

} // namespace texelview
