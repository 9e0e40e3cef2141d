#include "ui/widgets/slider_scale.h"

#include <QString>

#include <cmath>

namespace texelview {

double SliderScale::valueAt(int position) const {
    const auto [low, high] = parameter.usualRange;
    const double along = double(position) / steps;
    if (isAngle()) {
        // Finest where pictures are levelled. A quarter turn is a button's job.
        const double side = 2 * along - 1;
        return middle + std::round(10 * std::min(high, 45.0) * side * (0.2 + 0.8 * std::abs(side))) / 10;
    }
    double value = std::lerp(low, high, along);
    if (parameter.logarithmic) {
        // A range from 0 starts evenly, and turns logarithmic further up.
        const double shift = low > 0 ? 0 : high / 400;
        value = (low + shift) * std::pow((high + shift) / (low + shift), along) - shift;
    }
    if (parameter.whole)
        return std::round(value);
    return std::clamp(
        QString::number(std::round(value * 1e4) / 1e4, 'g', parameter.logarithmic ? 3 : 4).toDouble(), low,
        high);
}

int SliderScale::positionOf(double value) const {
    int position = 0;
    while (position < steps && valueAt(position) < value)
        ++position;
    return position;
}

void SliderScale::bringInReach(double value) {
    if (isAngle() && std::abs(value - middle) > 45)
        middle = 90 * std::round(value / 90);
    texel::Interval& usual = parameter.usualRange;
    if (parameter.isFree && (value < usual.low || value > usual.high)) {
        usual.high = std::max(usual.high, std::pow(10, std::ceil(std::log10(std::abs(value)))));
        usual.low = value < 0 || usual.low < 0 ? -usual.high : 0;
    }
}

} // namespace texelview
