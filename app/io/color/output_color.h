#pragma once

#include <texel/image.h>

#include <QByteArray>
#include <QColor>

namespace texelview::io {

/// The profile to embed: the kept one if it describes the pixels, none for sRGB, or else a new one.
QByteArray outputProfile(const texel::Format& format, const QByteArray& kept, bool isGrey,
                         bool tagsSrgb = false);

/// Lays an image over a colour in linear light, for formats without alpha.
class Flattener {
public:
    Flattener(const texel::Image& image, const QColor& background);

    /// For 8-bit images: one row of RGBA in the image's space.
    void encodedRow(int y, std::uint8_t* rgba) const;
    /// For float images: one row of RGB in linear sRGB.
    void srgbRow(int y, float* rgb) const;
    /// For RGBA floats: all of it, opaque and in the image's space.
    texel::Image whole() const;

private:
    const texel::Image& image_;
    std::array<double, 3> background_{};
    std::array<std::array<float, 256>, 3> linear_{};
    /// The light at which each level gives way to the next.
    std::array<std::array<float, 255>, 3> thresholds_{};
    std::array<std::uint8_t, 3> encodedBackground_{};
};

} // namespace texelview::io
