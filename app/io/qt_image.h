#pragma once

#include <texel/error.h>
#include <texel/image.h>

#include <QImage>

#include <cstring>

namespace texelview::io {

/// Shares the pixels of an opaque 8-bit image, and keeps them alive.
inline QImage toQImage(const texel::Image& image) {
    return {image.row<uchar>(0),     image.width(),
            image.height(),          qsizetype(image.rowBytes()),
            QImage::Format_RGBX8888, [](void* kept) { delete static_cast<texel::Image*>(kept); },
            new texel::Image(image)};
}

inline texel::Image fromQImage(const QImage& source, bool hasAlpha, const texel::ColorSpace& space = {}) {
    const QImage rgba = source.convertToFormat(hasAlpha ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
    // That is how Qt reports a failed allocation.
    if (rgba.isNull())
        throw texel::OutOfMemory("not enough memory for the image");
    texel::Image image({rgba.width(), rgba.height()}, {texel::Depth::U8, space, hasAlpha});
    for (int y = 0; y < rgba.height(); ++y)
        std::memcpy(image.row(y), rgba.constScanLine(y), image.rowBytes());
    return image;
}

} // namespace texelview::io
