#include "plan/backend.h"
#include "texel/error.h"

#include <texel/view.h>

#include <algorithm>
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

/// Every fifth entry of a published map, as 0xRRGGBB.
using Knots = std::array<std::uint32_t, 52>;

/// By van der Walt and Smith (2015).
constexpr Knots viridis{0x440154, 0x46085c, 0x471063, 0x481769, 0x481d6f, 0x482475, 0x472a7a, 0x46307e,
                        0x453781, 0x433d84, 0x414287, 0x3f4889, 0x3d4e8a, 0x3a538b, 0x38598c, 0x355e8d,
                        0x33638d, 0x31688e, 0x2e6d8e, 0x2c718e, 0x2a768e, 0x297b8e, 0x27808e, 0x25848e,
                        0x23898e, 0x218e8d, 0x20928c, 0x1f978b, 0x1e9c89, 0x1fa188, 0x21a585, 0x24aa83,
                        0x28ae80, 0x2eb37c, 0x35b779, 0x3dbc74, 0x46c06f, 0x50c46a, 0x5ac864, 0x65cb5e,
                        0x70cf57, 0x7cd250, 0x89d548, 0x95d840, 0xa2da37, 0xb0dd2f, 0xbddf26, 0xcae11f,
                        0xd8e219, 0xe5e419, 0xf1e51d, 0xfde725};
constexpr Knots magma{0x000004, 0x02020b, 0x050416, 0x090720, 0x0e0b2b, 0x140e36, 0x1a1042, 0x21114e,
                      0x29115a, 0x311165, 0x390f6e, 0x420f75, 0x4a1079, 0x52137c, 0x5a167e, 0x621980,
                      0x6a1c81, 0x721f81, 0x792282, 0x812581, 0x892881, 0x912b81, 0x992d80, 0xa1307e,
                      0xaa337d, 0xb2357b, 0xba3878, 0xc23b75, 0xca3e72, 0xd2426f, 0xd9466b, 0xe04c67,
                      0xe75263, 0xec5860, 0xf1605d, 0xf4695c, 0xf7725c, 0xf97b5d, 0xfb8560, 0xfc8e64,
                      0xfd9869, 0xfea16e, 0xfeaa74, 0xfeb47b, 0xfebd82, 0xfec68a, 0xfecf92, 0xfed89a,
                      0xfde2a3, 0xfdebac, 0xfcf4b6, 0xfcfdbf};
/// By Mikhailov (2019).
constexpr Knots turbo{0x30123b, 0x36215f, 0x3b2f80, 0x3f3e9c, 0x424bb5, 0x4559cb, 0x4666dd, 0x4773eb,
                      0x4680f6, 0x458cfd, 0x4099ff, 0x38a5fb, 0x2fb2f4, 0x27bee9, 0x1fc9dd, 0x1ad4d0,
                      0x18ddc2, 0x1ae4b6, 0x22ebaa, 0x2ff19b, 0x3ff68a, 0x52fa7a, 0x65fd69, 0x79fe59,
                      0x8bff4b, 0x9cfe40, 0xa9fb39, 0xb7f735, 0xc3f134, 0xd0ea34, 0xdbe236, 0xe5d938,
                      0xeecf3a, 0xf5c53a, 0xfaba39, 0xfdae35, 0xfea130, 0xfe932a, 0xfc8423, 0xf9751d,
                      0xf46617, 0xef5811, 0xe84b0c, 0xe14109, 0xd83706, 0xce2d04, 0xc32503, 0xb71d02,
                      0xa91601, 0x9b0f01, 0x8b0902, 0x7a0403};

template <typename Color>
ColorScale tableOf(Color color) {
    ColorScale scale;
    for (int i = 0; i < 256; ++i)
        scale[i] = color(i);
    return scale;
}

ColorScale through(const Knots& knots) {
    return tableOf([&](int i) {
        const auto level = [&](int shift) {
            return std::uint8_t(std::lround(
                std::lerp(knots[i / 5] >> shift & 255, knots[(i + 4) / 5] >> shift & 255, i % 5 / 5.0)));
        };
        return std::array<std::uint8_t, 4>{level(16), level(8), level(0), 255};
    });
}

/// Baker et al. (2011) go round in 55 steps, with most where the eye tells hues apart best.
std::array<std::uint8_t, 4> onFlowWheel(int index) {
    constexpr std::array<Rgb, 7> corners{
        {{255, 0, 0}, {255, 255, 0}, {0, 255, 0}, {0, 255, 255}, {0, 0, 255}, {255, 0, 255}, {255, 0, 0}}};
    constexpr std::array steps{15, 6, 4, 11, 13, 6};
    double place = index / 255.0 * 54;
    std::size_t side = 0;
    while (place > steps[side])
        place -= steps[side++];
    const auto level = [&](int channel) {
        return std::uint8_t(
            std::lround(std::lerp(corners[side][channel], corners[side + 1][channel], place / steps[side])));
    };
    return {level(0), level(1), level(2), 255};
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

const ColorScale& colorScale(ColorMap map) {
    static const std::array scales{
        tableOf([](int i) {
            return std::array<std::uint8_t, 4>{std::uint8_t(i), std::uint8_t(i), std::uint8_t(i), 255};
        }),
        through(viridis), through(magma), through(turbo), tableOf([](int i) {
            const double away = std::abs(i - 127.5) / 127.5;
            return fromOklch(0.97 - 0.52 * away, 0.18 * std::pow(away, 0.8), i < 128 ? 260 : 27);
        }),
        // The golden angle keeps the hues of nearby labels apart.
        tableOf([](int i) {
            return i == 0 ? fromOklch(0, 0, 0) : fromOklch(0.56 + 0.14 * (i % 3), 0.15, 137.508 * i);
        }),
        tableOf(onFlowWheel)};
    if (std::size_t(map) >= scales.size())
        throw Error("there is no colour map " + std::to_string(int(map)));
    return scales[std::size_t(map)];
}

Rgb colorOfLabel(std::int64_t label) {
    using math::labelColors;
    const auto [red, green, blue, alpha] =
        colorScale(ColorMap::Labels)[label == 0 ? 0 : 1 + (label % labelColors + labelColors) % labelColors];
    return {red, green, blue};
}

double stretched(Stretch stretch, double place) {
    return math::stretchedPlace(stretch, float(std::clamp(place, 0.0, 1.0)));
}

Surface colored(const Engine& engine, const Surface& map, MapKind kind, double gain) {
    using namespace detail;
    if (map.format().depth != Depth::F32 || map.format().channels != 1)
        throw Error("a map is one channel of floats");
    const bool hasSign = isSigned(kind); // It refuses a kind that does not exist.
    Colorize colorize{{float(gain / mapCatalog()[int(kind)].fullScale), hasSign}};
    std::memcpy(colorize.colors.colors, colorScale(kind).data(), sizeof(ColorScale));
    const auto queue = Access::backend(engine).begin({}, Lane::View);
    PlanePtr plane = queue->run({colorize, map.size(), workingEncoding(true), {Depth::U8}},
                                *Access::data(engine, map).plane);
    queue->finish();
    return Access::surface(engine, std::move(plane), {.hasAlpha = false});
}

} // namespace texel
