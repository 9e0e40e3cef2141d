#include "support/reference_metrics.h"

#include "support/reference.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace reference {

using namespace texel;
using std::numbers::pi;

namespace {

using Triple = std::array<double, 3>;

template <typename Value>
struct Field {
    Size size;
    std::vector<Value> values;

    const Value& at(int x, int y) const {
        return values[std::clamp(y, 0, size.height - 1) * size.width + std::clamp(x, 0, size.width - 1)];
    }
};

Triple times(const Matrix3& m, const Triple& v) {
    return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
            m[6] * v[0] + m[7] * v[1] + m[8] * v[2]};
}

/// Straight, in sRGB's primaries.
Field<Pixel> lightOf(const Image& image) {
    const Format& format = image.format();
    Field<Pixel> field{image.size()};
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            Pixel p = storedPixel(image, x, y);
            Triple linear{};
            for (int c = 0; c < 3; ++c) {
                linear[c] = format.depth == Depth::F32 ? p[c] : format.space.curve.toLinear(p[c], c);
                if (format.premultiplied)
                    linear[c] = p[3] > 0 ? linear[c] / p[3] : 0;
            }
            linear = times(format.space.toSrgb, linear);
            field.values.push_back({{linear[0], linear[1], linear[2], p[3]}});
        }
    }
    return field;
}

Field<Pixel> withEachColor(Field<Pixel> field, const auto& change) {
    for (Pixel& p : field.values)
        for (int c = 0; c < 3; ++c)
            p[c] = change(p[c], p[3]);
    return field;
}

Field<Pixel> encodedSrgb(const Image& image) {
    return withEachColor(lightOf(image), [](double light, double alpha) {
        return TransferCurve::srgb().toEncoded(light) * alpha;
    });
}

Field<Pixel> ownValues(const Image& image) {
    Field<Pixel> field{image.size()};
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            field.values.push_back(storedPixel(image, x, y));
    return withEachColor(field, std::multiplies{});
}

PixelErrors errorsOf(const Field<Pixel>& a, const Field<Pixel>& b) {
    PixelErrors errors;
    double squared = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i) {
        double worst = 0;
        for (int c = 0; c < 4; ++c) {
            const double error = std::abs(a.values[i][c] - b.values[i][c]);
            squared += error * error;
            worst = std::max(worst, error);
        }
        errors.maxError = std::max(errors.maxError, worst);
        errors.differingPixels += worst > 0;
        errors.hasTransparency |= a.values[i][3] < 1 || b.values[i][3] < 1;
    }
    errors.psnr = -10 * std::log10(squared / double(a.values.size()) / (errors.hasTransparency ? 4 : 3));
    return errors;
}

/// `weight(x, y)` over a square, row by row.
template <typename Weight>
Field<double> window(int radius, Weight weight) {
    Field<double> field{{2 * radius + 1, 2 * radius + 1}};
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x)
            field.values.push_back(weight(double(x), double(y)));
    double positive = 0;
    double negative = 0;
    for (const double value : field.values)
        (value > 0 ? positive : negative) += std::abs(value);
    for (double& value : field.values)
        value = value == 0 ? 0 : value / (value > 0 ? positive : negative);
    return field;
}

template <typename Value>
double weighted(const Field<double>& weights, int x, int y, Value value) {
    const int side = weights.size.width;
    double sum = 0;
    for (int j = 0; j < side; ++j)
        for (int i = 0; i < side; ++i)
            sum += weights.values[j * side + i] * value(x + i - side / 2, y + j - side / 2);
    return sum;
}

std::optional<double> ssimOf(const Field<Pixel>& a, const Field<Pixel>& b, int channels) {
    const auto gaussian = window(5, [](double x, double y) { return std::exp(-(x * x + y * y) / 4.5); });
    double sum = 0;
    int count = 0;
    for (int c = 0; c < channels; ++c) {
        const auto p = [&](int x, int y) { return a.at(x, y)[c]; };
        const auto q = [&](int x, int y) { return b.at(x, y)[c]; };
        for (int y = 5; y < a.size.height - 5; ++y) {
            for (int x = 5; x < a.size.width - 5; ++x, ++count) {
                const double meanP = weighted(gaussian, x, y, p);
                const double meanQ = weighted(gaussian, x, y, q);
                const double variances = weighted(gaussian, x, y, [&](int i, int j) {
                    return std::pow(p(i, j) - meanP, 2) + std::pow(q(i, j) - meanQ, 2);
                });
                const double covariance = weighted(
                    gaussian, x, y, [&](int i, int j) { return (p(i, j) - meanP) * (q(i, j) - meanQ); });
                sum += (2 * meanP * meanQ + 1e-4) * (2 * covariance + 9e-4) /
                       ((meanP * meanP + meanQ * meanQ + 1e-4) * (variances + 9e-4));
            }
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

constexpr Matrix3 srgbToXyz{0.4123866, 0.3575915, 0.1804505, 0.2126368, 0.7151830,
                            0.0721802, 0.0193306, 0.1191972, 0.9503726};

Triple relativeToWhite(const Triple& rgb) {
    const Triple xyz = times(srgbToXyz, rgb);
    const Triple white = times(srgbToXyz, {1, 1, 1});
    return {xyz[0] / white[0], xyz[1] / white[1], xyz[2] / white[2]};
}

Triple huntLab(const Triple& rgb) {
    Triple f = relativeToWhite(rgb);
    for (double& t : f)
        t = t > std::pow(6 / 29.0, 3) ? std::cbrt(t) : t / (3 * std::pow(6 / 29.0, 2)) + 4 / 29.0;
    const double lightness = 116 * f[1] - 16;
    return {lightness, 0.01 * lightness * 500 * (f[0] - f[1]), 0.01 * lightness * 200 * (f[1] - f[2])};
}

double colorDistance(const Triple& p, const Triple& q) {
    return std::pow(std::abs(p[0] - q[0]) + std::hypot(p[1] - q[1], p[2] - q[2]), 0.7);
}

struct Seen {
    Triple lab;
    double edge;
    double point;
};

std::vector<Seen> asFlipSees(const Field<Pixel>& image, double ppd) {
    Field<Triple> opponents{image.size};
    for (const Pixel& p : image.values) {
        const auto light = [&](int c) { return TransferCurve::srgb().toLinear(std::clamp(p[c], 0.0, 1.0)); };
        const auto [x, y, z] = relativeToWhite({light(0), light(1), light(2)});
        opponents.values.push_back({116 * y - 16, 500 * (x - y), 200 * (y - z)});
    }
    const auto sensitivity = [&](double a1, double b1, double a2, double b2) {
        return window(int(std::ceil(3 * std::sqrt(0.04 / (2 * pi * pi)) * ppd)), [=](double x, double y) {
            const double d = (x * x + y * y) / (ppd * ppd);
            return a1 * std::sqrt(pi / b1) * std::exp(-pi * pi * d / b1) +
                   a2 * std::sqrt(pi / b2) * std::exp(-pi * pi * d / b2);
        });
    };
    const std::array filters{sensitivity(1, 0.0047, 0, 1), sensitivity(1, 0.0053, 0, 1),
                             sensitivity(34.1, 0.04, 13.5, 0.025)};
    const double sigma = 0.5 * 0.082 * ppd;
    const auto detector = [&](bool isPoint, bool isDown) {
        return window(int(std::ceil(3 * sigma)), [=](double x, double y) {
            const double t = isDown ? y : x;
            return (isPoint ? t * t / (sigma * sigma) - 1 : -t) *
                   std::exp(-(x * x + y * y) / (2 * sigma * sigma));
        });
    };
    const std::array detectors{detector(false, false), detector(false, true), detector(true, false),
                               detector(true, true)};

    const Triple white = times(srgbToXyz, {1, 1, 1});
    std::vector<Seen> seen;
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            const auto color = [&](int c) {
                return weighted(filters[c], x, y, [&](int i, int j) { return opponents.at(i, j)[c]; });
            };
            const auto feature = [&](int k) {
                return weighted(detectors[k], x, y,
                                [&](int i, int j) { return (opponents.at(i, j)[0] + 16) / 116; });
            };
            const double luminance = (color(0) + 16) / 116;
            Triple rgb =
                times(inverse(srgbToXyz), {(luminance + color(1) / 500) * white[0], luminance * white[1],
                                           (luminance - color(2) / 200) * white[2]});
            for (double& value : rgb)
                value = std::clamp(value, 0.0, 1.0);
            seen.push_back(
                {huntLab(rgb), std::hypot(feature(0), feature(1)), std::hypot(feature(2), feature(3))});
        }
    }
    return seen;
}

/// Raises each pixel's error to that between the two.
void addFlip(const std::vector<Seen>& a, const std::vector<Seen>& b, std::vector<double>& errors) {
    const double largest = colorDistance(huntLab({0, 1, 0}), huntLab({0, 0, 1}));
    const double knee = 0.4 * largest;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const double distance = colorDistance(a[i].lab, b[i].lab);
        const double color =
            distance < knee ? 0.95 * distance / knee : 0.95 + 0.05 * (distance - knee) / (largest - knee);
        const double feature = std::max(std::abs(a[i].edge - b[i].edge), std::abs(a[i].point - b[i].point));
        errors[i] = std::max(errors[i], std::pow(color, 1 - std::sqrt(feature / std::numbers::sqrt2)));
    }
}

/// From the one that brings the brightest pixel to 0.85 on screen to the one that does so for the median.
std::vector<double> gainsFor(const Field<Pixel>& light) {
    std::vector<double> luminances;
    luminances.reserve(light.values.size());
    for (const Pixel& p : light.values)
        luminances.push_back(std::max(0.21263901 * p[0] + 0.71516868 * p[1] + 0.07219231 * p[2], 0.0));
    std::ranges::sort(luminances);
    const double median = luminances[luminances.size() / 2];
    const double stops = std::log2(luminances.back() / (median > 0 ? median : 0x1p-23));
    std::vector<double> gains(std::max(int(std::ceil(stops)), 2));
    for (std::size_t i = 0; i < gains.size(); ++i)
        gains[i] = 2.1188723 / luminances.back() * std::exp2(stops * double(i) / double(gains.size() - 1));
    return gains;
}

double flipOver(double ground, const Image& a, const Image& b, double ppd) {
    const bool isHdr = a.format().storesLight();
    const auto flattened = [&](const Image& image) {
        return withEachColor(lightOf(image), [&](double light, double alpha) {
            return std::lerp(ground, isHdr ? light : TransferCurve::srgb().toEncoded(light), alpha);
        });
    };
    std::vector<double> errors(a.size().pixels());
    for (const double gain : isHdr ? gainsFor(flattened(a)) : std::vector{1.0}) {
        const auto shown = [&](double value, double) {
            const double x = 0.6 * gain * value;
            return isHdr ? TransferCurve::srgb().toEncoded(x * (2.51 * x + 0.03) /
                                                           (x * (2.43 * x + 0.59) + 0.14))
                         : value;
        };
        addFlip(asFlipSees(withEachColor(flattened(a), shown), ppd),
                asFlipSees(withEachColor(flattened(b), shown), ppd), errors);
    }
    return std::reduce(errors.begin(), errors.end()) / double(errors.size());
}

} // namespace

Metrics measure(const Image& a, const Image& b, double pixelsPerDegree) {
    const bool keepOwn =
        !a.format().storesLight() && !b.format().storesLight() && a.format().space == b.format().space;
    const Field<Pixel> first = keepOwn ? ownValues(a) : encodedSrgb(a);
    const Field<Pixel> second = keepOwn ? ownValues(b) : encodedSrgb(b);
    const PixelErrors errors = errorsOf(first, second);
    return {errors, ssimOf(first, second, errors.hasTransparency ? 4 : 3),
            std::max(flipOver(0, a, b, pixelsPerDegree),
                     errors.hasTransparency ? flipOver(1, a, b, pixelsPerDegree) : 0)};
}

} // namespace reference
