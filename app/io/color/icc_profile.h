#pragma once

#include "base/path.h"
#include "io/color/color_description.h"

#include <texel/image.h>

#include <QByteArray>

#include <functional>

namespace texelview::io {

enum class ColorModel { Gray, Rgb, Cmyk };

struct IccProfile {
    ColorModel model = ColorModel::Rgb;
    /// The space is meaningful only with hasMatrix.
    ColorDescription description;
    /// It gives curves, and for RGB primaries.
    bool hasMatrix = false;
    /// It gives look-up tables, which take precedence over a matrix.
    bool hasTables = false;
};

/// Nothing for a profile that is broken or not for grey, RGB or CMYK.
std::optional<IccProfile> parseProfile(const QByteArray& bytes);

/// The space of an RGB matrix profile in an ICC file, for a display or to convert to.
texel::ColorSpace readMatrixProfile(const Path& path);

/// An RGB matrix profile.
QByteArray makeProfile(const texel::ColorSpace& space);
QByteArray makeGreyProfile(const texel::TransferCurve& curve);

/// Converts pixels of four samples to sRGB in place, on any thread. The fourth is left as it was.
using PixelTransform = std::function<void(void* pixels, int count)>;
PixelTransform transformToSrgb(const QByteArray& profile, ColorModel model, texel::Depth depth);

} // namespace texelview::io
