#pragma once

#include "runtime/cuda/kernels.h"
#include "tensor/frames.h"

// The kernels that read and write a tensor's own memory, each for all of its frames in one launch.
namespace texel::cuda {

/// A Tensor, as kernels take it.
struct Strided {
    explicit Strided(const Tensor& tensor)
        : data(tensor.data), strides(tensor.strides), size(tensor.size), frames(tensor.frames),
          channels(tensor.format.channels), depth(tensor.format.depth), sampleBytes(tensor.sampleBytes()),
          isBfloat(tensor.isBfloat) {}

    std::byte* data;
    Tensor::Strides strides;
    Size size;
    int frames;
    int channels;
    Depth depth;
    int sampleBytes;
    bool isBfloat;
};

/// A tensor of floats as one plane for each channel of each frame. Offsets within a plane fit an int.
struct Planes {
    float* data;
    std::ptrdiff_t frameStride, channelStride;
    int rowStride, columnStride;
    Size size;
    int frames;
    int channels;

    TEXEL_SHARED int count() const { return frames * channels; }
    TEXEL_SHARED float* plane(int frame, int channel) const {
        return data + frame * frameStride + channel * channelStride;
    }
    TEXEL_SHARED int offset(int x, int y) const { return x * columnStride + y * rowStride; }
};

void launchGather(const Strided& source, const KernelOutput& target, detail::Sheet sheet,
                  cudaStream_t stream);
void launchScatter(const KernelInput& source, const Strided& target, detail::Sheet sheet,
                   cudaStream_t stream);
/// Both have one type.
void launchStridedCopy(const Strided& source, const Strided& target, cudaStream_t stream);
/// `unit` is the stored number that stands for 1.
void launchDecode(const Strided& source, float unit, const Curve& curve, const Planes& target,
                  cudaStream_t stream);
void launchEncode(const Planes& source, float unit, const Curve& curve, const Strided& target,
                  cudaStream_t stream);

/// Where a filter writes. It sets the flag if any result is not finite.
struct FilterTarget {
    Planes planes;
    int* metNonFinite;
    /// With an amount, the result is original + amount * (original - filtered).
    float sharpening = 0;
    Planes original{};
};

void launchGaussianPlanes(const Planes& source, const FilterTarget& target, const detail::AxisFilter& filter,
                          cudaStream_t stream);
/// A tile then takes the whole width of the commonest small tensors.
constexpr int planeTileColumns = 256;
/// `across` must have such tiles.
void launchResamplePlanes(const Planes& source, const FilterTarget& target, const Weights& across,
                          const Weights& down, cudaStream_t stream);
/// One axis, for any number of taps.
void launchResamplePlanesAcross(const Planes& source, const FilterTarget& target, const Weights& across,
                                cudaStream_t stream);
/// Holds `filtered` to the values that it was made from.
void launchLimitPlanes(const Planes& source, const Planes& filtered, const detail::Sampling& sampling,
                       cudaStream_t stream);
void launchRotatePlanes(const Planes& source, const FilterTarget& target, const detail::Pass& pass,
                        cudaStream_t stream);

/// What one block finds in two frames. The extremes are of all its pixels, and the rest of those in the
/// region.
struct BlockErrors {
    double squared = 0;
    double absolute = 0;
    float largest = 0;
    float lowOfA = INFINITY;
    float highOfA = -INFINITY;
    float lowOfB = INFINITY;
    float highOfB = -INFINITY;
    /// How far any of A lies from a whole number.
    float fractionOfA = 0;
    unsigned differing = 0;

    TEXEL_SHARED void add(const BlockErrors& other) {
        const auto lower = [](float a, float b) { return b < a ? b : a; };
        const auto higher = [](float a, float b) { return b > a ? b : a; };
        squared += other.squared;
        absolute += other.absolute;
        largest = higher(largest, other.largest);
        lowOfA = lower(lowOfA, other.lowOfA);
        highOfA = higher(highOfA, other.highOfA);
        lowOfB = lower(lowOfB, other.lowOfB);
        highOfB = higher(highOfB, other.highOfB);
        fractionOfA = higher(fractionOfA, other.fractionOfA);
        differing += other.differing;
    }
};

int errorBlocksPerFrame(Size size);
void launchBlockErrors(const Planes& a, const Planes& b, Rect region, BlockErrors* errors,
                       cudaStream_t stream);

/// Two tensors, whose values count as (value - low) * scale.
struct PlanePair {
    Planes a, b;
    float low = 0;
    float scale = 1;
};

/// Adds each channel's sum of 1 - SSIM, or of the contrast's loss alone, to four totals for each frame.
void launchPlaneSsim(const PlanePair& pair, bool isContrastOnly, double* totals, cudaStream_t stream);
/// The means of 2 x 2 values, as they count.
void launchHalvePlanes(const PlanePair& pair, const PlanePair& half, cudaStream_t stream);

} // namespace texel::cuda
