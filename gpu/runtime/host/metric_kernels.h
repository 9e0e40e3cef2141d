#pragma once

#include "math/metrics.h"
#include "runtime/host/instruction_sets.h"

// The inner loops that the CPU's metrics share. Those and their own work in blocks of metricBlock pixels, so
// every row must have room to round its length up.
namespace texel::host {

using math::Rgba;

constexpr int metricBlock = 16;

struct MetricKernels {
    /// Straight linear pixels to straight encoded sRGB, in place.
    void (*toSrgb)(Rgba* pixels, int count, const math::ColorMatrix& matrix);
    void (*filterLanes)(const Rgba* const* rows, const Rgba* weights, int taps, int count, Rgba* out);

    static const MetricKernels baseline, avx2;
};

/// The two ends of a metric that filters windows.
struct WindowKernels {
    /// Fills four planes, `pitch` apart, with what the metric filters.
    void (*prepare)(const Rgba* a, const Rgba* b, int count, Rgba* planes, int pitch);
    /// Turns the filtered planes into `outputs` rows of errors.
    void (*finish)(const Rgba* planes, int pitch, int planeCount, int count, float* errors);
    int outputs = 1;
};

using PixelKernel = void (*)(const Rgba* a, const Rgba* b, int count, float* errors);

} // namespace texel::host
