#pragma once

#include "math/shading.h"
#include "plan/pass.h"
#include "runtime/cuda/views.h"

#include <algorithm>
#include <cuda_runtime_api.h>

// One launcher for each kernel that steps share, and what it takes.
namespace texel::cuda {

/// What an array's elements are. RGBA of 8 bits, 16 bits or floats is packed, a pixel to an element, and so
/// are three floats, with a fourth that is no part of the image. Anything else is loose, a sample to an
/// element.
struct ArrayLayout {
    int elementBytes;
    int elementsPerPixel;
    bool holdsFloats;

    static bool isPadded(Depth depth, int channels) { return depth == Depth::F32 && channels == 3; }
    static ArrayLayout of(Depth depth, int channels) {
        if ((channels == 4 && depth <= Depth::F32) || isPadded(depth, channels))
            return {bytesPerPixel(depth), 1, depth == Depth::F32};
        return {traitsOf(depth).bytes, channels, depth == Depth::F32 && channels == 1};
    }
    /// For working pixels. A texture gives them as floats.
    static ArrayLayout ofHalves() { return {8, 1, true}; }
    bool operator==(const ArrayLayout&) const = default;
};

/// What a block may take beside a Reader's table, so that two fit a multiprocessor with 64 KB.
constexpr std::size_t mostSharedBytes = 31 * 1024;
/// The same for the current GPU, which may have more.
std::size_t sharedBytesPerBlock();
int multiprocessorCount();

/// For __launch_bounds__, which may not ask for more threads than a multiprocessor holds: 1024 on compute
/// capability 7.5, and at least 1536 after it.
constexpr int residentBlocks(int wanted, int threadsPerBlock) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    constexpr int residentThreads = 1024;
#else
    constexpr int residentThreads = 1536;
#endif
    return std::min(wanted, residentThreads / threadsPerBlock);
}

/// The most source columns and rows that a block of the tiled resampler takes.
constexpr int tileColumns = 246;
constexpr int tileRows = 192;

/// The groups of outputs that one block makes, and the source columns that they read.
struct ColumnTile {
    detail::Span groups;
    detail::Span columns;
};

/// A detail::WeightTable in device memory.
struct Weights {
    const detail::Span* spans;
    const float* weights;
    int stride;
    int groups;
    /// Across only, and none when a group reads more columns than a tile has.
    const ColumnTile* tiles;
    int tileCount;
};

void launchRemap(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size, ArrayLayout layout,
                 const detail::Remap& remap, cudaStream_t stream);
/// The frames of a strip fill so many cells of a mosaic from the first on, the last frame repeating.
struct MosaicPart {
    Size tile;
    int columns, first, frames, cells;
};
void launchMosaic(cudaSurfaceObject_t strip, cudaSurfaceObject_t mosaic, ArrayLayout layout, MosaicPart part,
                  cudaStream_t stream);
/// Between loose floats, three to a pixel, and a part of a padded array.
enum class Padding { Add, Remove };
void launchPadding(Padding padding, cudaSurfaceObject_t loose, cudaSurfaceObject_t padded, Rect part,
                   cudaStream_t stream);
void launchConvert(const KernelInput& source, const KernelOutput& target, cudaStream_t stream);
void launchColorize(const KernelInput& source, const KernelOutput& target, const math::MapColors& colors,
                    cudaStream_t stream);
/// To limit ringing, it needs floats.
void launchRotate(const KernelInput& source, const KernelOutput& target, const detail::Pass& pass,
                  cudaStream_t stream);

/// Both axes in one trip through shared memory. `inHalves` puts the way down on tensor cores.
void launchResampleTiles(const KernelInput& source, const KernelOutput& target, const Weights& across,
                         const Weights& down, bool inHalves, cudaStream_t stream);
/// One axis, for any number of taps.
void launchResampleDown(const KernelInput& source, const KernelOutput& target, const Weights& down,
                        bool inHalves, cudaStream_t stream);
void launchResampleAcross(const KernelInput& source, const KernelOutput& target, const Weights& across,
                          cudaStream_t stream);
/// The same small Gaussian on both axes.
void launchGaussian(const KernelInput& source, const KernelOutput& target, const detail::AxisFilter& filter,
                    cudaStream_t stream);

/// The same from 16 bits to 16 bits, on tensor cores.
void launchSplitGaussian(const KernelInput& source, const KernelOutput& target,
                         const detail::AxisFilter& filter, cudaStream_t stream);
/// The same from 8 bits to 8 bits, up to this radius. Beyond it the coarse grid is as quick.
constexpr int widestTensorBlur = 16;
void launchTensorGaussian(const KernelInput& source, const KernelOutput& target,
                          const detail::AxisFilter& filter, cudaStream_t stream);
/// Whether this axis of a Gaussian from floats to 8 bits enlarges enough for launchTensorEnlarge().
bool suitsTensorEnlarge(const detail::AxisFilter& filter);
void launchTensorEnlarge(const KernelInput& source, const KernelOutput& target,
                         const detail::Resample& filters, cudaStream_t stream);

/// Fills in the weights of a table that has its spans.
void launchTabulate(const detail::AxisFilter& filter, int groupSize, const Weights& table,
                    cudaStream_t stream);
/// The source, and up to two operands.
void launchRenumbering(const std::array<KernelInput, 3>& inputs, const KernelOutput& target,
                       const math::Renumbering& work, cudaStream_t stream);
/// `source` has kernels of its own, and holds floats.
void launchLimits(const KernelInput& source, const KernelInput& filtered, const KernelOutput& target,
                  const detail::Sampling& sampling, cudaStream_t stream);
void launchFill(const KernelOutput& frame, std::uint32_t pixel, cudaStream_t stream);
void launchStencil(const KernelInput& mask, const KernelOutput& frame, Point position, std::uint32_t pixel,
                   cudaStream_t stream);
/// `hidden` may be 0.
void launchCompose(const KernelInput& layer, cudaTextureObject_t hidden, const KernelOutput& frame,
                   Point position, const math::Shading& shading, cudaStream_t stream);

} // namespace texel::cuda
