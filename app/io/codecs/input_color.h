#pragma once

#include "io/codecs/decoder.h"

namespace texelview::io {

/// How a file's stored values become pixels as texel::Format describes them.
class InputColor {
public:
    InputColor(const Header& header, TakenAs takenAs);

    const texel::Format& format() const { return format_; }
    const QString& profileName() const { return stored_.name; }
    bool usesProfile() const { return usesProfile_; }
    /// See FileInfo.
    bool isConverted() const;
    /// The file's profile if it still describes the delivered pixels.
    QByteArray keptProfile() const;
    /// In place, unless the layout changes. Integers with light under an alpha of 0 become floats. Any
    /// number of threads may call it.
    texel::Image convert(DecodeTarget& canvas) const;

private:
    void describeAsData();
    void describeNumbersAsPicture();
    bool isPlainGrey() const;
    bool divides() const { return header_.hasAlpha && header_.premultiplied && !format_.premultiplied; }
    bool linearizes() const;
    /// Null without `tableModel_`.
    const PixelTransform& tables() const;

    const Header& header_;
    /// What the conversions work in, as they do not take every type.
    texel::Depth depth_;
    /// For data that was decoded as colour: the channels that are the file's own.
    std::vector<int> picked_;
    ColorDescription stored_;
    /// The model of a profile whose tables must be applied.
    std::optional<ColorModel> tableModel_;
    bool usesProfile_ = false;
    texel::Format format_;
    /// Made when first needed, and once for all the bands of a picture.
    mutable PixelTransform tables_;
    mutable std::mutex tablesMutex_;
};

} // namespace texelview::io
