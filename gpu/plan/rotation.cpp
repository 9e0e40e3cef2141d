#include "plan/rotation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace texel::detail {
namespace {

std::pair<double, double> cosineAndSine(double degrees) {
    const double turned = std::fmod(degrees, 360);
    const double radians = turned * std::numbers::pi / 180;
    if (std::fmod(turned, 90) == 0)
        return {std::round(std::cos(radians)), std::round(std::sin(radians))};
    return {std::cos(radians), std::sin(radians)};
}

} // namespace

Size rotatedSize(Size source, double degrees) {
    const auto [cosine, sine] = cosineAndSine(degrees);
    const double c = std::abs(cosine);
    const double s = std::abs(sine);
    return {int(std::ceil(source.width * c + source.height * s - 1e-6)),
            int(std::ceil(source.width * s + source.height * c - 1e-6))};
}

math::Rotation rotationOf(Size source, double degrees) {
    const auto [cosine, sine] = cosineAndSine(degrees);
    const Size canvas = rotatedSize(source, degrees);
    const double x = 0.5 - canvas.width / 2.0;
    const double y = 0.5 - canvas.height / 2.0;
    return {cosine, sine, source.width / 2.0 + x * cosine + y * sine,
            source.height / 2.0 - x * sine + y * cosine};
}

Rect rotationFootprint(const math::Rotation& rotation, Rect part, int taps) {
    const int x0 = part.x;
    const int y0 = part.y;
    const int x1 = part.right() - 1;
    const int y1 = part.bottom() - 1;
    const auto [left, right] = std::minmax({rotation.sourceX(x0, y0), rotation.sourceX(x1, y0),
                                            rotation.sourceX(x0, y1), rotation.sourceX(x1, y1)});
    const auto [top, bottom] = std::minmax({rotation.sourceY(x0, y0), rotation.sourceY(x1, y0),
                                            rotation.sourceY(x0, y1), rotation.sourceY(x1, y1)});
    // The slack covers positions that kernels round to float.
    const double reach = (taps - 1) / 2.0 + 0.01;
    const int x = int(std::floor(left - reach));
    const int y = int(std::floor(top - reach));
    return {x, y, int(std::floor(right + reach)) + 1 - x, int(std::floor(bottom + reach)) + 1 - y};
}

} // namespace texel::detail
