#include "core/pairs/verdict.h"

#include "base/messages.h"

namespace texelview {

namespace {

QString percentText(double share) {
    return QString::number(100 * share, 'g', share < 0.99 ? 2 : share < 1 ? 3 : 6);
}

/// From 0, for what is hard to see, to 2. The first of these metrics that was measured decides.
std::optional<int> visibilityOf(const PairMeasures& measures) {
    const std::tuple<const char*, double, double> scales[]{
        {"ssimulacra2", 80, 60}, {"flip", 0.04, 0.1}, {"psnr", 40, 30}};
    for (const auto& [key, slight, clear] : scales)
        if (const std::optional<double> value = measures[key])
            return slight < clear ? (*value > slight) + (*value > clear)
                                  : (*value < slight) + (*value < clear);
    return {};
}

} // namespace

QString verdictOf(const PairMeasures& measures) {
    const texel::PixelErrors& errors = measures.errors;
    if (errors.differingPixels == 0)
        return capitalized(identicalText(measures));
    if (errors.nonFinitePixels > 0)
        return measures.areData ? Text::tr("Values are missing in B")
                                : Text::tr("NaN or infinity in only one");
    if (measures["miou"])
        return Text::tr("%1% of the pixels are of another class")
            .arg(percentText(double(errors.differingPixels) / double(measures.pixels)));
    if (measures.areData)
        return Text::tr("Differs by up to %1% of the range").arg(percentText(errors.maxError));
    if (errors.maxError < 1.5 / 255)
        return Text::tr("Differs only by rounding");
    const std::optional<int> visibility = visibilityOf(measures);
    // A mean hides a small spot that is far off.
    if (visibility == 0)
        return errors.maxError > 0.25 ? Text::tr("Alike, except in places") : Text::tr("Hard to tell apart");
    return !visibility       ? Text::tr("Differs")
           : visibility == 1 ? Text::tr("Slightly different")
                             : Text::tr("Clearly different");
}

} // namespace texelview
