#include "plan/backend.h"
#include "texel/error.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace texel {
namespace {

/// From Oklab's lightness, chroma and hue (Ottosson 2020), giving up chroma until sRGB holds it.
std::array<std::uint8_t, 4> fromOklch(double lightness, double chroma, double degrees) {
    std::array<double, 3> rgb{};
    for (int attempt = 0; attempt < 200; ++attempt, chroma *= 0.97) {
        const double a = chroma * std::cos(degrees * std::numbers::pi / 180);
        const double b = chroma * std::sin(degrees * std::numbers::pi / 180);
        const double l = std::pow(lightness + 0.396338 * a + 0.215804 * b, 3);
        const double m = std::pow(lightness - 0.105561 * a - 0.063854 * b, 3);
        const double s = std::pow(lightness - 0.089484 * a - 1.291486 * b, 3);
        rgb = {4.076742 * l - 3.307712 * m + 0.230970 * s, -1.268438 * l + 2.609757 * m - 0.341319 * s,
               -0.004196 * l - 0.703419 * m + 1.707615 * s};
        if (std::ranges::min(rgb) >= 0 && std::ranges::max(rgb) <= 1)
            break;
    }
    const auto level = [](double light) {
        return std::uint8_t(std::lround(255 * TransferCurve::srgb().toEncoded(std::clamp(light, 0.0, 1.0))));
    };
    return {level(rgb[0]), level(rgb[1]), level(rgb[2]), 255};
}

/// Only an error of 0 is black. The next step starts well above it, where screens still show a change.
template <typename Color>
ColorScale scaleOf(int zero, Color color) {
    ColorScale scale;
    for (int i = 0; i < 256; ++i) {
        const double error = double(i - zero) / (i < zero ? zero : 255 - zero);
        scale[i] = color(error, i == zero ? 0 : 0.16 + 0.81 * std::abs(error));
    }
    return scale;
}

bool isSigned(MapKind kind) {
    if (std::size_t(kind) >= mapCatalog().size())
        throw Error("there is no kind of map " + std::to_string(int(kind)));
    return mapCatalog()[std::size_t(kind)].isSigned;
}

} // namespace

const ColorScale& colorScale(MapKind kind) {
    static const ColorScale rising = scaleOf(0, [](double error, double lightness) {
        return fromOklch(lightness, 0.08 + 0.11 * std::sin(std::numbers::pi * error), 275 + 190 * error);
    });
    static const ColorScale diverging = scaleOf(128, [](double error, double lightness) {
        return fromOklch(0.92 * lightness, 0.16, error < 0 ? 265 + 45 * error : 35 + 45 * error);
    });
    return isSigned(kind) ? diverging : rising;
}

Surface colored(const Engine& engine, const Surface& map, MapKind kind, double gain) {
    using namespace detail;
    if (map.format().depth != Depth::F32 || map.format().channels != 1)
        throw Error("a map is one channel of floats");
    Colorize colorize{{float(gain), isSigned(kind)}};
    std::memcpy(colorize.colors.colors, colorScale(kind).data(), sizeof(ColorScale));
    const auto queue = Access::backend(engine).begin({}, Lane::View);
    PlanePtr plane = queue->run({colorize, map.size(), workingEncoding(true), {Depth::U8}},
                                *Access::data(engine, map).plane);
    queue->finish();
    return Access::surface(engine, std::move(plane), {.hasAlpha = false});
}

} // namespace texel
