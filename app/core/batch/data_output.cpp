#include "core/batch/data_output.h"

#include "base/messages.h"
#include "io/image_file.h"
#include "io/support/recast.h"
#include "io/support/samples.h"

#include <texel/view.h>

namespace texelview {

using namespace texel;

namespace {

bool liesWithin(Interval inner, Interval outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

ValueCensus censusOf(const Image& image) {
    return {Engine::cpu(), Engine::cpu().upload(image)};
}

class DataStorer {
public:
    DataStorer(const Image& computed, const Format& own, const DataOutput& output)
        : own_(own), output_(output), stored_{computed} {}

    StoredData store() {
        const Interval held = typeRange({output_.depth});
        const bool isWhole = !traitsOf(own_.depth).isFloat;
        if (traitsOf(output_.depth).isFloat ||
            (isWhole && !output_.range && liesWithin(typeRange({own_.depth}), held))) {
            recast(output_.depth, noDataFor(output_.depth));
        } else {
            recast(own_.depth, own_.noData);
            const ValueCensus census = output_.range    ? ValueCensus()
                                       : output_.shared ? output_.shared()
                                                        : censusOf(stored_.image);
            if (isWhole && !output_.range && liesWithin(census.extremes().value_or(Interval{}), held))
                recast(output_.depth, noDataFor(output_.depth));
            else
                stretch(output_.range.value_or(census.range()), held);
        }
        if (clipped_ > 0)
            stored_.remarks << Text::tr("Values beyond the range were clipped: %1.").arg(clipped_);
        if (lost_ > 0)
            stored_.remarks << Text::tr("Its missing values were not kept, and became 0: %1.").arg(lost_);
        if (own_.isInverted && !isTurnedOver_)
            stored_.remarks << Text::tr(
                "It asks for its lowest values to be shown as white, which the output does not.");
        return stored_;
    }

private:
    /// Its own, if that type holds it. Integers otherwise take their least, where the format can say so.
    std::optional<double> noDataFor(Depth depth) const {
        const double own = own_.noData.value_or(NAN);
        if (!own_.noData || depth == own_.depth || depth == Depth::F64)
            return own_.noData;
        if (traitsOf(depth).isFloat)
            return depth == Depth::F32 && std::isfinite(float(own)) ? std::optional<double>(float(own))
                                                                    : std::nullopt;
        return own == std::round(own) && liesWithin({own, own}, typeRange({depth})) ? own_.noData
                                                                                    : leastAsNoData(depth);
    }

    std::optional<double> leastAsNoData(Depth depth) const {
        const bool isNeeded =
            io::holdsNoData(output_.path) && (own_.noData || io::countNonFinite(stored_.image) > 0);
        return isNeeded ? std::optional(typeRange({depth}).low) : std::nullopt;
    }

    void recast(Depth depth, std::optional<double> noData, double scale = 1, double offset = 0) {
        const Depth before = stored_.image.format().depth;
        if (depth == before && scale == 1 && offset == 0)
            return;
        auto [image, clipped, lost, isExact] = io::recastData(stored_.image, depth, noData, scale, offset);
        stored_.image = std::move(image).frozen();
        clipped_ += clipped;
        lost_ += lost;
        if (!isExact && traitsOf(depth).isFloat && !output_.isDepthAsked && before == own_.depth)
            stored_.remarks << Text::tr("Its values were rounded to %1.").arg(io::nameOf(depth));
    }

    void stretch(Interval from, Interval to) {
        stored_.isScaled = true;
        isTurnedOver_ =
            own_.isInverted && !io::holdsNoData(output_.path) && output_.path.extension() != "npy";
        if (isTurnedOver_)
            std::swap(to.low, to.high);
        const auto words = [](double number) {
            return QString::number(number, 'g', number == std::round(number) ? 12 : 7);
        };
        stored_.remarks << Text::tr("Its numbers were scaled: %1 to %2 became %3 to %4.")
                               .arg(words(from.low), words(from.high), words(to.low), words(to.high));
        const double scale = to.span() / from.span();
        recast(output_.depth, leastAsNoData(output_.depth), scale, to.low - from.low * scale);
    }

    const Format& own_;
    const DataOutput& output_;
    StoredData stored_;
    std::int64_t clipped_ = 0;
    std::int64_t lost_ = 0;
    bool isTurnedOver_ = false;
};

} // namespace

StoredData storedAs(const Image& computed, const Format& own, const DataOutput& output) {
    return DataStorer(computed, own, output).store();
}

void checkIsExactInFloats(const Image& data) {
    constexpr double most = 1 << 24;
    if (!liesWithin(censusOf(data).extremes().value_or(Interval{}), {-most, most}))
        refuse(Text::tr("these steps would round its integers past 16777216; --depth float allows that, and "
                        "crops, turns, rank filters and scaling without --filter are exact"));
}

} // namespace texelview
