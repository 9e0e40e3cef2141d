#pragma once

#include "math/metrics.h"

// The inner loops of the CPU's metrics, compiled like those in row_kernels.h. They work in blocks of
// metricBlock pixels, so every row must have room to round its length up.
namespace texel::host {

using math::Rgba;

constexpr int metricBlock = 16;

struct RowErrors {
    float squaredError;
    float maxError;
    int differing;
    bool transparent;
    bool outOfRange;
};

struct MetricKernels {
    /// Straight linear pixels to straight encoded sRGB, in place.
    void (*toSrgb)(Rgba* pixels, int count, const math::ColorMatrix& matrix);
    /// Also leaves b - a in `b`. The padding of both rows must be equal and opaque.
    RowErrors (*errors)(const Rgba* a, Rgba* b, int count, float noiseFloor);

    /// Each fills four planes, `pitch` apart, with what its metric filters.
    void (*prepareSsim)(const Rgba* a, const Rgba* b, int count, Rgba* planes, int pitch);
    void (*prepareFlip)(const Rgba* a, const Rgba* b, int count, Rgba* planes, int pitch);
    void (*filterLanes)(const Rgba* const* rows, const Rgba* weights, int taps, int count, Rgba* out);
    /// Each turns the filtered planes into one error for each pixel.
    void (*finishSsim)(const Rgba* planes, int pitch, int channels, int count, float* errors);
    void (*finishFlip)(const Rgba* planes, int pitch, int channels, int count, float* errors);
};

const MetricKernels& metricKernels();

} // namespace texel::host
