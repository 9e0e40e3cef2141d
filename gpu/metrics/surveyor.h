#pragma once

#include "plan/backend.h"

namespace texel::detail {

/// What a survey is given of each pixel.
enum class Reading {
    /// With 1 for white. Data is taken as if it were that.
    EncodedSrgb,
    /// The numbers that A stores, and those that it would store for B.
    StoredUnits,
    /// Linear light in A's primaries, multiplied by alpha; or data's numbers.
    Light,
};

/// A pair of images, as a metric sees it.
class Surveyor {
public:
    Surveyor(Engine engine, Surface a, Surface b, MeasureOptions options, Lane lane = Lane::Work);

    const Engine& engine() const { return engine_; }
    const MeasureOptions& options() const { return options_; }
    Size size() const { return region_.size(); }
    /// Those of Reading::Light.
    Matrix3 primariesToSrgb() const { return holdsData() ? identityMatrix : a_.format().space.toSrgb; }

    Totals totals(const Survey& survey, Reading reading = Reading::EncodedSrgb) {
        return run(survey, reading, false, region_).totals;
    }
    PlanePtr map(const Survey& survey, Reading reading = Reading::EncodedSrgb) {
        return run(survey, reading, true, region_).map;
    }

    /// Found once.
    const PixelErrors& errors();
    /// The first lanes that count in encoded sRGB: three, and alpha if any pixel is not opaque.
    int srgbLanes();
    /// A bit for each lane that holds one of the images' own channels.
    unsigned ownLanes(bool withAlpha) const;

private:
    Findings run(const Survey& survey, Reading reading, bool wantsMap, Rect region);
    bool holdsData() const { return a_.format().isData() || b_.format().isData(); }
    bool mayBeTransparent() const { return a_.format().mayBeTransparent() || b_.format().mayBeTransparent(); }

    Engine engine_;
    Surface a_;
    Surface b_;
    MeasureOptions options_;
    Lane lane_;
    Rect region_;
    std::optional<PixelErrors> errors_;
};

} // namespace texel::detail
