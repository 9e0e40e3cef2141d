#pragma once

#include "math/interpolation.h"
#include "texel/depth.h"
#include "texel/geometry.h"

#include <cmath>
#include <cstdint>
#include <cuda_runtime_api.h>

namespace texel::cuda {

// Images as kernels see them: plain views that own nothing. NVRTC reads this too.

/// A transfer curve in device memory; see texel::TransferCurve.
struct Curve {
    float gamma, scale, offset, slope, knee;
    int tableSizes[3];
    /// Null for a formula. Kernels that use a Reader read no tables.
    const float* tables[3];
};

/// detail::Encoding on the device. A Reader takes only one that has kernels of its own.
struct SampleLayout {
    Depth depth;
    std::uint8_t channels;
    std::uint8_t sampleBytes;
    bool straight;
    bool isData;
    bool isFloat;
    bool isPacked;
    bool hasOwnKernels;
    float unit;
    float perUnit;
    /// Its floats are kept as halves, which a texture gives as floats.
    bool holdsHalves;
};

/// Where a rotation has put its source; all else is transparent. The default leaves nothing out.
struct Occupied {
    math::Rotation rotation{};
    Size source;

    TEXEL_SHARED bool misses(Rect box) const {
        constexpr double reach = 5;
        const int x = box.x + box.width / 2;
        const int y = box.y + box.height / 2;
        const auto isBeyond = [&](double centre, double across, double down, int length) {
            return fabs(2 * centre - length) >
                   length + fabs(across) * box.width + fabs(down) * box.height + 2 * reach;
        };
        return isBeyond(rotation.sourceX(x, y), rotation.cosine, rotation.sine, source.width) ||
               isBeyond(rotation.sourceY(x, y), rotation.sine, rotation.cosine, source.height);
    }
};

struct KernelInput : SampleLayout {
    cudaTextureObject_t texture;
    /// Of the same array, for loads of 16 bytes.
    cudaSurfaceObject_t surface;
    Size size;
    Curve curve;
    /// The light of each 8-bit level.
    const float* light8;
    /// Its array allows fetching 2 x 2 elements at once.
    bool gathers;
    Occupied occupied;
};

/// level = light < knee ? slope * light : scale * light ^ exponent + offset, where white is 255 or 65535.
struct LevelFormula {
    float knee, slope, scale, exponent, offset;
};

struct KernelOutput : SampleLayout {
    cudaSurfaceObject_t surface;
    Size size;
    Curve curve;
    LevelFormula levels;
    /// As in detail::Encoding.
    bool settlesAlpha;
};

/// Some rows of a neighbourhood step's work. Its kernel reads with a TileReader, and writes with write().
struct Band {
    KernelInput source;
    KernelOutput target;
    Rect rows;
    Edge edge;
    /// As in detail::Neighbourhood.
    int lanes;
};

/// Outputs that share their loads: across, a 16-byte store of 8-bit pixels; down, a thread's sums.
constexpr int groupWidth = 4;
constexpr int groupHeight = 8;

} // namespace texel::cuda
