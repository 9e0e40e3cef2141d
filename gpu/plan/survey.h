#pragma once

#include "math/stored_numbers.h"
#include "plan/pass.h"
#include "texel/metrics.h"

namespace texel::host {
struct SurveyJob;
}
namespace texel::cuda {
class SurveyJob;
}

// What metrics ask of a back end.
namespace texel::detail {

struct Plane;

/// An image, and how its pixels become what a metric reads.
struct MeasuredImage {
    const Plane* plane;
    Encoding encoding;
    /// Once decoded, they are encoded sRGB.
    bool needsNoConversion;
    bool premultiplied;
    math::ColorMatrix toSrgb;
    math::NumberRule numbers;
};

struct Comparison {
    MeasuredImage a;
    MeasuredImage b;
    Rect region;
    /// Smaller differences are the rounding of a conversion that only one image went through.
    float noiseFloor;
    /// They are of one type and space, and the way to sRGB floats could lose a difference between them.
    bool needsStoredCheck = false;
    /// For two data images that are given as they are stored.
    math::Normalising unit{0, 1};
    /// Of countedFormat: a bit for each lane that counts. Null where all do.
    const Plane* counted = nullptr;
};

/// What a survey finds, in a form in which tiles add up to the whole.
struct Totals {
    std::vector<double> sums;
    double largest = 0;
    std::vector<Difference> places;
    std::vector<double> maxima;
};

/// One trip over a pair of images. It need not know of tiles: what it says here lets a larger image be cut
/// up.
class Survey {
public:
    virtual ~Survey() = default;

    /// How far from a pixel it looks, at its coarsest scale. Only one with a reach of 0 may give more
    /// than sums.
    virtual int reach() const = 0;
    /// Tiles start at multiples of this: 1, or for a pyramid the side of its coarsest pixel.
    virtual int grain() const = 0;
    virtual Totals onHost(const host::SurveyJob& job) const = 0;
    virtual Totals onCuda(cuda::SurveyJob& job) const = 0;
};

/// One that takes each pixel by itself.
class PixelSurvey : public Survey {
public:
    int reach() const final { return 0; }
    int grain() const final { return 1; }
};

struct Findings {
    Totals totals;
    std::shared_ptr<const Plane> map;
};

inline const Format countedFormat{
    .depth = Depth::U8, .hasAlpha = false, .channels = 1, .meaning = SampleMeaning::Data};
inline const Format mapFormat{
    .depth = Depth::F32, .hasAlpha = false, .channels = 1, .meaning = SampleMeaning::Data};

} // namespace texel::detail
