#include "texel/geometry.h"

#include "texel/error.h"

#include <algorithm>
#include <sstream>

namespace texel {

Size checkedSize(double width, double height) {
    const bool hasPixels = width >= 1 && height >= 1;
    if (hasPixels && width <= maxSide && height <= maxSide && width * height <= double(maxPixels))
        return {int(width), int(height)};
    std::ostringstream message;
    message.precision(15);
    message << "an image of " << width << 'x' << height;
    if (hasPixels)
        message << " is too large (the limits are " << maxSide << " pixels a side and " << maxPixels
                << " in all)";
    else
        message << " has no pixels";
    throw Error(message.str());
}

Rect checkedRegion(Rect region, Size size) {
    if (region.empty() || region.x < 0 || region.y < 0 || region.width > size.width - region.x ||
        region.height > size.height - region.y)
        throw Error(toString(region.size()) + '+' + std::to_string(region.x) + '+' +
                    std::to_string(region.y) + " does not lie within the " + toString(size) + " image");
    return region;
}

Rect intersection(const Rect& a, const Rect& b) {
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    const Rect overlap{x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
    return overlap.empty() ? Rect{} : overlap;
}

std::string toString(Size size) {
    return std::to_string(size.width) + 'x' + std::to_string(size.height);
}

} // namespace texel
