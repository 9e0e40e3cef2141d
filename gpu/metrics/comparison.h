#pragma once

#include "math/metrics.h"
#include "plan/pass.h"
#include "texel/metrics.h"

// What the metrics ask of a back end.
namespace texel::detail {

struct Plane;

/// An image, and how its pixels become encoded sRGB.
struct MeasuredImage {
    const Plane* plane;
    /// Integers in sRGB, which need no conversion.
    bool isSrgb;
    bool premultiplied;
    TransferCurve curve;
    math::ColorMatrix toSrgb;
};

struct Comparison {
    MeasuredImage a;
    MeasuredImage b;
    Rect region;
    /// Smaller differences are the rounding of a conversion that only one image went through.
    float noiseFloor;
    /// When set, the back end also paints a map of the region.
    std::optional<math::MapColors> map;
};

struct ErrorTotals {
    double squaredError;
    unsigned long long differing;
    unsigned long long nonFinite;
    float maxError;
    int transparent;
    int outOfRange;

    void add(const ErrorTotals& part);
};

template <typename Value>
struct Measurement {
    Value value;
    std::shared_ptr<const Plane> map;
};

/// A separable filter with its own weights for each of a pixel's four lanes.
struct LaneFilter {
    std::vector<math::Rgba> across;
    std::vector<math::Rgba> down;

    int radius() const { return int(across.size() / 2); }
};

LaneFilter ssimWindow();

/// Both have the same radius.
struct FlipFilters {
    explicit FlipFilters(double pixelsPerDegree);
    LaneFilter color;
    LaneFilter feature;
};

} // namespace texel::detail
