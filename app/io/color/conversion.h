#pragma once

#include "io/codecs/decoder.h"

namespace texelview::io {

/// How a file's stored values become pixels as texel::Format describes them.
class InputColor {
public:
    explicit InputColor(const Header& header);

    const texel::Format& format() const { return format_; }
    const QString& profileName() const { return stored_.name; }
    /// The file's profile if it still describes the delivered pixels.
    QByteArray keptProfile() const;
    /// In place, unless the depth changes.
    texel::Image convert(DecodeTarget& canvas) const;

private:
    const Header& header_;
    ColorDescription stored_;
    /// The model of a profile whose tables must be applied.
    std::optional<ColorModel> tableModel_;
    bool usesProfile_ = false;
    texel::Format format_;
};

/// The profile to embed: the kept one if it describes the pixels, none for sRGB, or else a new one.
QByteArray outputProfile(const texel::Format& format, const QByteArray& kept);

/// Float pixels, in place.
void premultiply(float* rgba, int count);
void unpremultiply(float* rgba, int count);

/// Lays an image over a colour in linear light, for formats without alpha.
class Flattener {
public:
    Flattener(const texel::Image& image, const QColor& background);

    /// For 8-bit images: one row of RGBA in the image's space.
    void encodedRow(int y, std::uint8_t* rgba) const;
    /// For float images: one row of RGB in linear sRGB.
    void srgbRow(int y, float* rgb) const;

private:
    const texel::Image& image_;
    std::array<double, 3> background_{};
    std::array<std::array<float, 256>, 3> linear_{};
    /// The light at which each level gives way to the next.
    std::array<std::array<float, 255>, 3> thresholds_{};
    std::array<std::uint8_t, 3> encodedBackground_{};
};

} // namespace texelview::io
