#pragma once

#include "video/conversion.h"

#include <cstddef>

namespace texel::host {

struct VideoPlanes {
    const std::byte* starts[4];
    std::size_t strides[4];
    int width;
    bool areWide;
};

struct ConversionKernels {
    /// One row of RGBA. `scratch` has room for five rows of floats, each 16 longer than the picture's.
    void (*row)(const math::Conversion& conversion, const VideoPlanes& planes, int y, float* scratch,
                void* out);

    static const ConversionKernels baseline, avx2;
};

} // namespace texel::host
