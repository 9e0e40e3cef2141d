#pragma once

#include "io/image_file.h"
#include "io/support/samples.h"

#include <texel/error.h>
#include <texel/view.h>

#include <QFile>
#include <QImage>
#include <QTest>

#include <cmath>
#include <cstring>
#include <random>

#define COMPARE_NEAR(actual, expected, tolerance)                                                            \
    QCOMPARE_LE(std::abs(double(actual) - (expected)), tolerance)

#define VERIFY_FAILS(call, cause)                                                                            \
    do {                                                                                                     \
        const QString message = failureOf([&] { call; });                                                    \
        QVERIFY2(message.contains(cause), qPrintable(message));                                              \
    } while (false)

namespace texelview::io::test {

using Color = std::array<double, 4>;

/// As stored, with the type's range from 0 to 1.
inline Color pixelAt(const texel::Image& image, int x, int y) {
    texel::Format format = image.format();
    format.storedWhite = 0;
    const texel::Image widened = image.withFormat(format);
    const auto [low, high] = texel::typeRange(format);
    Color color{0, 0, 0, 1};
    for (int c = 0; c < (format.channels == 4 ? 4 : 3); ++c)
        color[c] = (widened.number(x, y, format.channels < 3 ? 0 : c) - low) / (high - low);
    return color;
}

/// Encoded sRGB times alpha, whatever the image's depth and space.
inline Color lookAt(const texel::Image& image, int x, int y) {
    const auto& format = image.format();
    Color light = pixelAt(image, x, y), look{0, 0, 0, light[3]};
    for (int c = 0; c < 3; ++c)
        light[c] = format.depth != texel::Depth::F32      ? format.space.curve.toLinear(light[c], c)
                   : format.premultiplied && light[3] > 0 ? light[c] / light[3]
                                                          : light[c];
    for (int c = 0; c < 3; ++c) {
        const double* row = &format.space.toSrgb[3 * c];
        look[c] = light[3] * texel::TransferCurve::srgb().toEncoded(row[0] * light[0] + row[1] * light[1] +
                                                                    row[2] * light[2]);
    }
    return look;
}

/// The largest difference in 8-bit levels; infinite for different sizes or a NaN.
inline double levelsApart(const texel::Image& a, const texel::Image& b, decltype(pixelAt) read = pixelAt) {
    if (a.size() != b.size())
        return INFINITY;
    double worst = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const Color first = read(a, x, y), second = read(b, x, y);
            for (int c = 0; c < 4; ++c)
                worst = std::isnan(first[c] - second[c]) ? INFINITY
                                                         : std::max(worst, std::abs(first[c] - second[c]));
        }
    }
    return 255 * worst;
}

template <typename Painter>
texel::Image paint(texel::Size size, const texel::Format& format, Painter colorAt) {
    texel::Image image(size, format);
    withSampleType(format.depth, [&]<typename Sample>(Sample) {
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                Color color = colorAt(x, y);
                color[3] = format.hasAlpha ? color[3] : 1;
                for (int c = 0; c < 4; ++c)
                    image.row<Sample>(y)[x * 4 + c] =
                        Sample(std::is_integral_v<Sample> ? std::round(color[c] * opaque<Sample>) : color[c]);
            }
        }
    });
    return image;
}

/// With colour hidden under alpha 0 in the first column.
inline texel::Image noise(texel::Size size, const texel::Format& format) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> value;
    return paint(size, format, [&](int x, int) {
        return Color{value(random), value(random), value(random), x == 0 ? 0 : value(random)};
    });
}

inline texel::Image gradient(texel::Size size, const texel::Format& format = {.hasAlpha = false}) {
    return paint(size, format, [&](double x, double y) {
        return Color{0.4 + 0.3 * x / size.width, 0.4 + 0.2 * y / size.height, 0.35,
                     0.5 + 0.5 * x / size.width};
    });
}

/// The file as Qt's own readers see it.
inline texel::Image readWithQt(const QString& path) {
    const QImage read = QImage(path).convertToFormat(QImage::Format_RGBA64);
    texel::Image image({read.width(), read.height()}, {texel::Depth::U16});
    for (int y = 0; y < read.height(); ++y)
        std::memcpy(image.row(y), read.constScanLine(y), image.rowBytes());
    return image;
}

inline QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

template <typename Call>
QString failureOf(Call call) {
    try {
        call();
    } catch (const texel::Error& error) {
        return error.what();
    }
    return "it succeeded";
}

} // namespace texelview::io::test
