#pragma once

#include "texel/pair.h"
#include <texel/stack.h>

// Steps and metrics on a batch of images in the caller's own memory, in any layout. Device memory needs the
// engine of its GPU, and stays there. Like all calls, these have finished when they return.
namespace texel {

struct Tensor {
    /// In bytes, and of either sign.
    struct Strides {
        std::ptrdiff_t frame, row, column, channel;
    };

    std::byte* data = nullptr;
    int frames = 1;
    Size size;
    Format format;
    Strides strides{};
    MemoryKind memoryKind = MemoryKind::Host;
    /// Each sample is the top half of the float that the format names.
    bool isBfloat = false;

    int sampleBytes() const { return isBfloat ? 2 : traitsOf(format.depth).bytes; }
    /// As many of these frames as there are.
    Tensor slice(int first, int count = 1) const;
};

/// A cudaStream_t. Work on device memory starts after all that is in it.
using CallerStream = void*;

/// `result` has the frames and the kind of memory of `source`, and the size and the format that resultSize()
/// and resultFormat() give.
void process(const Engine& engine, const Tensor& source, std::span<const Step> steps, const Tensor& result,
             Light light = Light::Linear, CallerStream stream = nullptr);

/// Folds all frames into the one of `result`, whose format Projector gives. They pass through the host.
void project(const Engine& engine, const Tensor& source, Fold fold, const Tensor& result,
             Light light = Light::Linear, CallerStream stream = nullptr);

struct TensorPairOptions {
    int border = 0;
    /// For data. By default all frames share that of A.
    std::optional<Interval> range;
    /// One channel, of one frame or of as many as the images. Pixels are left out where it is not 0.
    std::optional<Tensor> mask;
    CallerStream stream = nullptr;
};

/// For each frame, what a Pair gives.
std::vector<Measures> measure(const Engine& engine, const Tensor& a, const Tensor& b,
                              const MetricList& metrics, const TensorPairOptions& options = {});

} // namespace texel
