#pragma once

#include <cstdint>
#include <string>

namespace texel {

struct Size {
    int width = 0;
    int height = 0;

    constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
    constexpr bool fitsIn(Size room) const { return width <= room.width && height <= room.height; }
    bool operator==(const Size&) const = default;
};

struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
};

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }
    /// One past the last column.
    constexpr int right() const { return x + width; }
    /// One past the last row.
    constexpr int bottom() const { return y + height; }
    constexpr Size size() const { return {width, height}; }
    constexpr bool empty() const { return width <= 0 || height <= 0; }
    constexpr bool contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
    bool operator==(const Rect&) const = default;
};

struct Interval {
    double low = 0;
    double high = 0;

    constexpr double span() const { return high - low; }
    bool operator==(const Interval&) const = default;
};

constexpr int maxSide = 1 << 20;
constexpr std::int64_t maxPixels = std::int64_t{1} << 30;

/// The size, or an Error that names it when it is empty or past the limits. Takes doubles so that a
/// hostile header or factor cannot overflow on the way in.
Size checkedSize(double width, double height);

/// The region, or an Error when it is empty or leaves an image of that size.
Rect checkedRegion(Rect region, Size size);

/// Empty when the two do not overlap.
Rect intersection(const Rect& a, const Rect& b);

/// "640x480"
std::string toString(Size size);

} // namespace texel
