#include "support/reference_steps.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace reference {

using namespace texel;

namespace {

using Color = std::array<double, 3>;

double sign(double value) {
    return (value > 0) - (value < 0);
}

/// As Moler describes it, in Hermite's basis.
double pchip(const std::vector<double>& points, double x) {
    const int n = int(points.size()) / 2;
    const auto h = [&](int i) { return points[2 * i + 2] - points[2 * i]; };
    const auto delta = [&](int i) { return (points[2 * i + 3] - points[2 * i + 1]) / h(i); };
    const auto slope = [&](int k) {
        if (n == 2)
            return delta(0);
        if (k > 0 && k < n - 1) {
            const double w1 = 2 * h(k) + h(k - 1);
            const double w2 = h(k) + 2 * h(k - 1);
            return sign(delta(k - 1)) * sign(delta(k)) > 0 ? (w1 + w2) / (w1 / delta(k - 1) + w2 / delta(k))
                                                           : 0.0;
        }
        const int near = k == 0 ? 0 : n - 2;
        const int far = k == 0 ? 1 : n - 3;
        const double d = ((2 * h(near) + h(far)) * delta(near) - h(near) * delta(far)) / (h(near) + h(far));
        if (sign(d) != sign(delta(near)))
            return 0.0;
        return sign(delta(near)) != sign(delta(far)) && std::abs(d) > 3 * std::abs(delta(near))
                   ? 3 * delta(near)
                   : d;
    };
    x = std::clamp(x, points[0], points[2 * n - 2]);
    int k = 0;
    while (k < n - 2 && x > points[2 * k + 2])
        ++k;
    const double t = (x - points[2 * k]) / h(k);
    return (2 * t * t * t - 3 * t * t + 1) * points[2 * k + 1] +
           (t * t * t - 2 * t * t + t) * h(k) * slope(k) + (3 * t * t - 2 * t * t * t) * points[2 * k + 3] +
           (t * t * t - t * t) * h(k) * slope(k + 1);
}

Color throughPart(const ColorTable::Part& part, Color color, bool isCube) {
    if (part.size == 0)
        return color;
    std::array<int, 3> corner{};
    Color fraction{};
    for (int c = 0; c < 3; ++c) {
        const double at =
            std::clamp((color[c] - part.low[c]) / (part.high[c] - part.low[c]), 0.0, 1.0) * (part.size - 1);
        corner[c] = std::min(int(at), part.size - 2);
        fraction[c] = at - corner[c];
        color[c] = std::lerp(double(part.entries[4 * corner[c] + c]),
                             double(part.entries[4 * corner[c] + 4 + c]), fraction[c]);
    }
    if (!isCube)
        return color;
    const auto entry = [&](int c) {
        return double(part.entries[4 * (corner[0] + part.size * (corner[1] + part.size * corner[2])) + c]);
    };
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, [&](int a, int b) { return fraction[a] > fraction[b]; });
    color = {entry(0), entry(1), entry(2)};
    for (const int axis : axes) {
        const Color before{entry(0), entry(1), entry(2)};
        ++corner[axis];
        for (int c = 0; c < 3; ++c)
            color[c] += fraction[axis] * (entry(c) - before[c]);
    }
    return color;
}

template <typename Change>
Pixel onStraightColor(Pixel pixel, const Meaning& meaning, const Change& change) {
    if (meaning.keepsLight && pixel[3] <= 0 && (pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0)) {
        const Color light = change(Color{pixel[0], pixel[1], pixel[2]});
        return {{light[0], light[1], light[2], 0}};
    }
    const auto straight = [&](int c) { return pixel[3] > 0 ? pixel[c] / pixel[3] : 0; };
    const Color color = change(Color{straight(0), straight(1), straight(2)});
    return {{color[0] * pixel[3], color[1] * pixel[3], color[2] * pixel[3], pixel[3]}};
}

Color encoded(const TransferCurve& curve, Color color) {
    return {curve.toEncoded(color[0], 0), curve.toEncoded(color[1], 1), curve.toEncoded(color[2], 2)};
}

double throughCurves(const Step& step, double value, int channel) {
    const auto v = step.numbers();
    if (describe(step.kind).name == "threshold")
        return value >= v[0] ? 1 : 0;
    if (describe(step.kind).name == "levels") {
        // The way to linear light and back must not move a value off the black point.
        const double unit = std::clamp((value - v[0]) / (v[1] - v[0]), 0.0, 1.0);
        return unit < 1e-12 ? 0 : std::pow(unit, 1 / v[2]);
    }
    std::vector<double> own;
    for (const ParameterValue rows = step.get(std::array{"red", "green", "blue"}[channel]);
         const auto& point : std::get<NumberRows>(rows))
        own.insert(own.end(), point.begin(), point.end());
    return pchip(v, own.empty() ? value : pchip(own, value));
}

Color times(const Matrix3& m, Color c) {
    return {m[0] * c[0] + m[1] * c[1] + m[2] * c[2], m[3] * c[0] + m[4] * c[1] + m[5] * c[2],
            m[6] * c[0] + m[7] * c[1] + m[8] * c[2]};
}

/// Empty for any other step.
std::function<Color(Color)> adjustment(const Step& step, const Meaning& meaning) {
    const std::string_view name = describe(step.kind).name;
    const auto v = step.numbers();
    if (name == "exposure" || name == "balance") {
        const Color gains = name == "balance"
                                ? Color{v[0], v[1], v[2]}
                                : Color{std::pow(2, v[0]), std::pow(2, v[0]), std::pow(2, v[0])};
        return [gains](Color c) { return Color{c[0] * gains[0], c[1] * gains[1], c[2] * gains[2]}; };
    }
    if (name == "saturation")
        return [=](Color c) {
            const auto [r, g, b] = times(meaning.space.toSrgb, c);
            const double y = 0.212639 * r + 0.715169 * g + 0.072192 * b;
            return Color{y + v[0] * (c[0] - y), y + v[0] * (c[1] - y), y + v[0] * (c[2] - y)};
        };
    if (name != "convert")
        return {};
    return [=, target = targetOf(step)](Color color) {
        for (int c = 0; c < 3 && meaning.encoded; ++c)
            color[c] = meaning.space.curve.toLinear(color[c], c);
        color = times(inverse(target.toSrgb), times(meaning.space.toSrgb, color));
        return meaning.encoded ? encoded(target.curve, color) : color;
    };
}

Pixel throughTable(Pixel pixel, const Step& step, const Meaning& meaning) {
    const TransferCurve curve = meaning.encoded ? TransferCurve::linear() : meaning.space.curve;
    return onStraightColor(pixel, meaning, [&](Color color) {
        color = encoded(curve, color);
        if (step.table)
            color = throughPart(step.table->cube, throughPart(step.table->curves, color, false), true);
        for (int c = 0; c < 3; ++c)
            color[c] = curve.toLinear(step.table ? color[c] : throughCurves(step, color[c], c), c);
        return color;
    });
}

Pixel combined(const Pixel& a, const Pixel& second, const Step& step, const Meaning& meaning) {
    const Matrix3 m = product(inverse(meaning.space.toSrgb), step.image->format().space.toSrgb);
    Pixel b = second;
    for (int c = 0; c < 3; ++c)
        b[c] = m[3 * c] * second[0] + m[3 * c + 1] * second[1] + m[3 * c + 2] * second[2];
    if (meaning.encoded)
        b = onStraightColor(b, meaning, [&](Color color) { return encoded(meaning.space.curve, color); });
    Pixel result{};
    for (int c = 0; c < 4; ++c)
        result[c] = step.kind == StepKind::Blend ? std::lerp(a[c], b[c], step.numbers()[0])
                    : c == 3                     ? std::max(a[c], b[c])
                    : step.kind == StepKind::Add ? a[c] + b[c]
                                                 : std::abs(a[c] - b[c]);
    return result;
}

} // namespace

ColorSpace targetOf(const Step& step) {
    // The matrices that CSS Color 4 gives, by way of XYZ.
    const std::array named{ColorSpace{},
                           ColorSpace{TransferCurve::srgb(),
                                      {1.22494018, -0.22494018, 0, -0.04205695, 1.04205695, 0, -0.01963755,
                                       -0.07863605, 1.0982736}},
                           ColorSpace{TransferCurve({.gamma = 563.0 / 256}),
                                      {1.39835574, -0.39835574, 0, 0, 1, 0, 0, -0.04292899, 1.04292899}},
                           ColorSpace{TransferCurve::rec709(),
                                      {1.660491, -0.58764114, -0.07284986, -0.12455047, 1.1328999,
                                       -0.00834942, -0.01815076, -0.1005789, 1.11872966}}};
    return step.space ? *step.space : named.at(std::size_t(step.numbers()[0]));
}

std::function<Pixel(Pixel, int, int)> pixelStep(const Step& step, Size size, const Meaning& meaning) {
    if (reachOf(step) != 0)
        throw std::logic_error("no reference defines " + std::string(describe(step.kind).name));
    if (const auto change = adjustment(step, meaning))
        return [=](Pixel pixel, int, int) { return onStraightColor(pixel, meaning, change); };
    if (step.image)
        return [=, second = decode(step.image->pixels(), Light::Linear)](Pixel pixel, int x, int y) {
            return combined(pixel, second.at(x, y), step, meaning);
        };
    return [=](Pixel pixel, int x, int y) {
        const auto v = step.numbers();
        if (step.kind == StepKind::Gain)
            return onStraightColor(pixel, meaning, [&](Color c) {
                // Light that covers nothing has no surface for the offset to lie on.
                const double offset = pixel[3] > 0 ? v[1] : 0;
                return Color{v[0] * c[0] + offset, v[0] * c[1] + offset, v[0] * c[2] + offset};
            });
        if (step.kind != StepKind::Window)
            return throughTable(pixel, step, meaning);
        const double squared =
            std::pow((x + 0.5) / size.width - 0.5, 2) + std::pow((y + 0.5) / size.height - 0.5, 2);
        for (int c = 0; c < 3; ++c)
            pixel[c] *= std::exp(-squared / (2 * v[0] * v[0]));
        return pixel;
    };
}

} // namespace reference
