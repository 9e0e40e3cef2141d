#include "model/compare/measures.h"

#include <QCoreApplication>

#include <cmath>

namespace texelview {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Measures)
};

} // namespace

Measures measureAll(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b,
                    const texel::MeasureOptions& options) {
    const texel::PixelErrors errors = measureErrors(engine, a, b, options);
    const texel::Size size = options.region ? options.region->size() : a.size();
    // Identical pairs are the usual case in a test suite, and need no filtering.
    if (errors.differingPixels == 0)
        return {errors, std::min(size.width, size.height) >= 11 ? std::optional(1.0) : std::nullopt, 0,
                size.pixels()};
    return {errors, measureSsim(engine, a, b, options), measureFlip(engine, a, b, options), size.pixels()};
}

Figures figuresOf(const Measures& measures) {
    const auto& [errors, ssim, flip, pixels] = measures;
    QString differing = QString::number(errors.differingPixels);
    if (const double percent = 100.0 * double(errors.differingPixels) / double(pixels); percent >= 0.1)
        differing += QString(" (%1%)").arg(percent, 0, 'f', 1);
    const QString psnr =
        errors.differingPixels == 0 ? Text::tr("identical") : QString("%1 dB").arg(errors.psnr, 0, 'f', 2);
    return {{{"PSNR", psnr},
             {"SSIM", ssim ? QString::number(*ssim, 'f', 5) : Text::tr("too small")},
             {"FLIP", QString::number(flip, 'f', 5)},
             {Text::tr("Largest error"), QString::number(errors.maxError, 'g', 4)},
             {Text::tr("Differing pixels"), differing}}};
}

QString regionNote(texel::Rect region) {
    return Text::tr("Measured in the region %1x%2+%3+%4 only.")
        .arg(region.width)
        .arg(region.height)
        .arg(region.x)
        .arg(region.y);
}

QStringList caveatsOf(const Measures& measures) {
    QStringList caveats;
    if (measures.errors.outOfRange)
        caveats << Text::tr("SSIM and FLIP saw HDR or wide-gamut values clipped to 0-1.");
    if (measures.errors.nonFinitePixels > 0)
        caveats << Text::tr("Pixels with a NaN or an infinity in only one image: %1.")
                       .arg(measures.errors.nonFinitePixels);
    return caveats;
}

} // namespace texelview
