#pragma once

#include "plan/backend.h"

namespace texel::detail {

/// What a survey is given of each pixel.
enum class Reading {
    /// With 1 for white. Data is taken as if it were that.
    EncodedSrgb,
    /// The numbers that A stores, and those that it would store for B.
    StoredUnits,
};

/// A pair of images, as a metric sees it.
class Surveyor {
public:
    Surveyor(Engine engine, Surface a, Surface b, MeasureOptions options);

    const Engine& engine() const { return engine_; }
    const MeasureOptions& options() const { return options_; }
    Size size() const { return region_.size(); }

    Totals totals(const Survey& survey, Reading reading = Reading::EncodedSrgb) {
        return run(survey, reading, false).totals;
    }
    PlanePtr map(const Survey& survey, Reading reading = Reading::EncodedSrgb) {
        return run(survey, reading, true).map;
    }

    /// Found once.
    const PixelErrors& errors();
    /// The first lanes that count in encoded sRGB: three, and alpha if any pixel is not opaque.
    int srgbLanes();
    /// What each lane counts for in a mean over the images' own channels.
    math::Rgba channelWeights() const;

private:
    Findings run(const Survey& survey, Reading reading, bool wantsMap);
    bool holdsData() const { return a_.format().isData() || b_.format().isData(); }
    int channels() const { return std::max(a_.format().channels, b_.format().channels); }

    Engine engine_;
    Surface a_;
    Surface b_;
    MeasureOptions options_;
    Rect region_;
    std::optional<PixelErrors> errors_;
};

} // namespace texel::detail
