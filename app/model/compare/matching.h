#pragma once

#include "base/path.h"
#include "texel/engine.h"

#include <QStringList>

namespace texelview {

/// How B is brought to A before the two are measured. It changes no result.
struct Matching {
    bool resizesB = false;
    bool aligns = false;
    /// Pixels to leave out on each side.
    int border = 0;
    /// B takes A's pixels where this image is not black.
    Path mask;
    /// Set for one pair, never by the user: a shift that has been found on its other channels, and the part
    /// of a canvas that its data windows span.
    std::optional<texel::Point> knownShift;
    std::optional<texel::Rect> within;

    bool operator==(const Matching&) const = default;
};

/// All in A's coordinates.
struct Matched {
    texel::Surface a;
    texel::Surface b;
    /// The part that counts; empty if all does.
    std::optional<texel::Rect> region;
    /// By which B's content lay right of and below A's.
    std::optional<texel::Point> shift;
    /// Sentences on what was done.
    QStringList notes;
    /// Where `a` had to take another type: the two in their own, for the metrics that read stored numbers.
    std::array<texel::Surface, 2> asStored;
};

/// A pair that cannot be compared comes back as it is. Throws for a mask or a border that does not fit.
Matched match(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b,
              const Matching& matching, const std::stop_token& stop = {});

/// What lies in both; an empty optional is everything.
std::optional<texel::Rect> sharedRegion(std::optional<texel::Rect> a, std::optional<texel::Rect> b);

} // namespace texelview
