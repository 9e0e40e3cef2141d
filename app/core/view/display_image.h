#pragma once

#include <texel/engine.h>

#include <QRectF>

namespace texelview {

/// An image ready to be shown: the image itself, or a quick stand-in for part of it.
struct DisplayImage {
    texel::Surface surface;
    /// Of the image, which a stand-in need not share.
    texel::Size size;
    /// The part of the image that the surface shows, from 0 to 1.
    QRectF part{0, 0, 1, 1};
    bool isExact = true;

    static DisplayImage of(const texel::Surface& surface) { return {surface, surface.size()}; }
    explicit operator bool() const { return bool(surface); }
    bool operator==(const DisplayImage&) const = default;
};

} // namespace texelview
