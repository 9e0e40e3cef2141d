#pragma once

#include <texel/metrics.h>

#include <QStringList>

namespace texelview {

/// Every figure for a pair of images.
struct Measures {
    texel::PixelErrors errors;
    std::optional<double> ssim;
    double flip = 0;
    std::int64_t pixels = 0;
};

Measures measureAll(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b,
                    const texel::MeasureOptions& options = {});

/// PSNR, SSIM, FLIP, the largest error and the differing pixels, as name and value, for people to read.
using Figures = std::array<std::pair<QString, QString>, 5>;
Figures figuresOf(const Measures& measures);

/// What someone who reads the figures must also know.
QStringList caveatsOf(const Measures& measures);

QString regionNote(texel::Rect region);

} // namespace texelview
