#pragma once

#include "metrics/vmaf/vmaf_maths.h"

namespace texel::host {

/// A part of one image in the cache, with a margin all around.
struct VmafTile {
    static constexpr int width = 240;
    static constexpr int height = 64;
    static constexpr int margin = 8;
    /// Not a power of two, at which rows would share their places in the cache.
    static constexpr std::ptrdiff_t stride = width + 2 * margin + 16;
    static constexpr std::ptrdiff_t floats = stride * (height + 2 * margin + 4);

    float* samples;

    TEXEL_SHARED float* row(int y) const { return samples + (y + margin) * stride + margin; }
};

/// A tile's wavelet bands, with a margin of one.
struct DetailTile {
    static constexpr std::ptrdiff_t stride = VmafTile::stride / 2 + 8;
    static constexpr std::ptrdiff_t plane = stride * (VmafTile::height / 2 + 2);
    /// The coarse band and the three of detail.
    static constexpr std::ptrdiff_t floats = 4 * plane;

    float* samples;

    TEXEL_SHARED float* row(int band, int y) const { return samples + band * plane + (y + 1) * stride + 1; }
};

struct VmafKernels {
    /// For each scale. `spare` has room for four tiles.
    math::Information (*information[math::vmafScales])(VmafTile a, VmafTile b, int width, int height,
                                                       float gainLimit, float* spare);
    /// Makes the next scale from each but the last.
    void (*halve[math::vmafScales - 1])(VmafTile image, int width, int height, float* out,
                                        std::ptrdiff_t stride);
    /// That many coefficients each way, and the margin. The second is for the first scale.
    void (*transform[2])(VmafTile image, int width, int height, DetailTile bands);
    /// Leaves B's restored detail in its bands, and what masks that in its coarse one.
    void (*split)(DetailTile a, DetailTile b, int width, int height, math::DetailRule rule);
    /// Adds the cubes of a run of restored detail that stands out, and then of A's, to six sums.
    void (*addDetail)(DetailTile a, DetailTile b, int x, int y, int count, math::DetailRule rule,
                      double* sums);
    float (*motion)(VmafTile a, VmafTile b, int width, int height);

    static const VmafKernels baseline, avx2;
};

} // namespace texel::host
