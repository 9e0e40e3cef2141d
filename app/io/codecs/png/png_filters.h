#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

// PNG stores each byte as its difference from a prediction made of the pixels to the left and above.
namespace texelview::io::png {

enum Filter : std::uint8_t { None, Sub, Up, Average, Paeth };

/// For 16-bit numbers, or vectors of them. It has no branches, so loops over it are vectorised.
template <Filter filter, typename Value>
Value predict(Value left, Value above, Value corner) {
    if constexpr (filter == Sub) {
        return left;
    } else if constexpr (filter == Up) {
        return above;
    } else if constexpr (filter == Average) {
        return Value((left + above) >> 1);
    } else {
        const auto magnitude = [](Value v) { return Value(v > Value(-v) ? v : Value(-v)); };
        const Value down = above - corner, across = left - corner;
        const Value toLeft = magnitude(down), toAbove = magnitude(across),
                    toCorner = magnitude(down + across);
        const Value other = toAbove > toCorner ? corner : above;
        const Value toOther = toAbove < toCorner ? toAbove : toCorner;
        return toLeft > toOther ? other : left;
    }
}

/// Rows given to the functions below need this many bytes on either side, which are zero on the left
/// when filtering.
constexpr std::size_t rowMargin = 8;

template <Filter filter>
void applyFilter(const std::uint8_t* row, const std::uint8_t* above, std::ptrdiff_t bytes, int pixelBytes,
                 std::uint8_t* __restrict out) {
    for (std::ptrdiff_t i = 0; i < bytes; ++i)
        out[i] = row[i] - predict<filter, std::int16_t>(row[i - pixelBytes], above[i], above[i - pixelBytes]);
}

/// Each pixel depends on the last, so the vector runs across one pixel's bytes.
template <Filter filter>
void undoFilter(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t bytes, int pixelBytes,
                std::uint8_t* row) {
    using Bytes = std::uint8_t __attribute__((vector_size(16)));
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    using Words = std::int16_t __attribute__((vector_size(16)));
    using Pixel = std::uint8_t __attribute__((vector_size(8)));
    const auto load = [](const std::uint8_t* from) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, from, sizeof eight);
        return Words(__builtin_shufflevector(Bytes(Halves{eight, 0}), Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4,
                                             20, 5, 21, 6, 22, 7, 23));
    };
    Words left{}, corner{};
    for (std::size_t i = 0; i < bytes; i += pixelBytes) {
        const Words up = load(above + i);
        left = (load(filtered + i) + predict<filter>(left, up, corner)) & 255;
        corner = up;
        const auto pixel = __builtin_convertvector(left, Pixel);
        std::memcpy(row + i, &pixel, sizeof pixel);
    }
}

} // namespace texelview::io::png
