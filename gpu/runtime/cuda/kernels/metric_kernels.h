#pragma once

#include "metrics/comparison.h"
#include "runtime/cuda/kernels/kernels.h"

namespace texel::cuda {

/// detail::MeasuredImage on the device.
struct MeasuredSource {
    KernelInput source;
    bool isSrgb;
    bool premultiplied;
    math::ColorMatrix toSrgb;
};

/// detail::Comparison on the device.
struct Pair {
    MeasuredSource a;
    MeasuredSource b;
    Rect region;
    float noiseFloor;
    /// 0 and null without a map.
    cudaSurfaceObject_t map;
    const math::MapColors* mapColors;
};

/// A block's worst error as the high word, and below it the complement of that pixel's place in the
/// block, so that the largest key is the first of the worst.
using WorstKey = unsigned long long;

/// All results are added to, and must start at zero. `worst` may be null.
void launchErrors(const Pair& pair, detail::ErrorTotals* totals, WorstKey* worst, cudaStream_t stream);
void launchHistogram(const MeasuredSource& image, Rect region, unsigned* bins, cudaStream_t stream);
void launchSsimLoss(const Pair& pair, int channels, const detail::LaneFilter& window, double* sum,
                    cudaStream_t stream);

/// FLIP goes through the image in strips, with its horizontally filtered rows in `scratch`.
struct FlipWork {
    int radius;
    /// Colour across, colour down, feature across, feature down: each 2 * radius + 1 long.
    const math::Rgba* weights;
    math::Rgba* scratch;
};
std::size_t flipScratchBytes(Size region, int radius);
void launchFlip(const Pair& pair, const FlipWork& work, double* sum, cudaStream_t stream);

} // namespace texel::cuda
