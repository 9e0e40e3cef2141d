#pragma once

#include "plan/backend.h"
#include <map>

namespace texel::detail {

class PixelErrorSurvey;

/// What a survey is given of each pixel.
enum class Reading {
    /// With 1 for white, and for data A's range as 0 to 1.
    EncodedSrgb,
    /// The same, but two pictures that are encoded in one space keep their own values.
    Encoded,
    /// As EncodedSrgb, for a metric that only knows 0 to 1: what lies beyond in data is folded back.
    Displayed,
    /// Of data: its range as 0 to 1, with no unit left to apply.
    Fractions,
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
    const Format& formatOfA() const { return a_.format(); }
    const Format& formatOfB() const { return b_.format(); }
    bool holdsData() const { return a_.format().isData(); }
    bool holdsLuma() const { return a_.format().lumaRange && b_.format().lumaRange; }
    /// The same pair where it needs no tiles: on the CPU, if the GPU's arrays do not hold it.
    Surveyor whole() const;
    /// A against another image, in the same region.
    Surveyor against(const Surface& other) const;
    /// Those of Reading::Light.
    Matrix3 primariesToSrgb() const { return holdsData() ? identityMatrix : a_.format().space.toSrgb; }

    Totals totals(const Survey& survey, Reading reading = Reading::EncodedSrgb) {
        return run(survey, reading, false, region_).totals;
    }
    PlanePtr map(const Survey& survey, Reading reading = Reading::EncodedSrgb) {
        return run(survey, reading, true, region_).map;
    }

    /// For a figure that two metrics share.
    double once(std::string_view name, const auto& find) {
        const auto known = figures_.find(name);
        return known != figures_.end() ? known->second : figures_.emplace(name, find()).first->second;
    }

    /// Found once. From then on, surveys are told what counts.
    const PixelErrors& errors();
    /// That survey, in the reading that it needs.
    Findings pixelErrors(const PixelErrorSurvey& survey, bool wantsMap);
    /// Whether a mask or missing values leave anything out.
    bool leavesOut();
    /// How far from the middle of 0 to 1 any value that counts lies, in that reading.
    double farthest(Reading reading);
    double countedPixels() { return double(leavesOut() ? errors().countedPixels : size().pixels()); }
    /// Of the lanes with a bit in `lanes`, which for data are all.
    double countedSamples(unsigned lanes);
    /// Empty for two pictures.
    std::optional<Interval> range();
    /// The first lanes that count: data's channels; or three, and alpha if any pixel is not opaque.
    int srgbLanes();
    /// A bit for each lane that holds one of the images' own channels.
    unsigned ownLanes(bool withAlpha) const;

private:
    Findings run(const Survey& survey, Reading reading, bool wantsMap, Rect region);
    bool shareEncoding() const;
    /// The two data images as that reading gives them.
    const std::array<Surface, 2>& normalised(Reading reading);
    std::int64_t pixelsOutsideMask() const;
    bool mayBeTransparent() const { return a_.format().mayBeTransparent() || b_.format().mayBeTransparent(); }

    Engine engine_;
    Surface a_;
    Surface b_;
    MeasureOptions options_;
    Lane lane_;
    Rect region_;
    std::optional<PixelErrors> errors_;
    std::map<std::string_view, double> figures_;
    double farthest_ = 0;
    double countedSamples_ = 0;
    /// The options' mask, and then that with the missing values.
    Surface counted_;
    std::array<Surface, 2> normalised_;
    std::array<Surface, 2> folded_;
    /// The number that A stores for white, which for data taken as a picture is not its format's.
    double whiteOfA_;
};

} // namespace texel::detail
