#pragma once

#include "metrics/luma/luma.h"

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

/// At a place in the images.
__device__ __forceinline__ float fetchLuma(const MeasuredSource& image, detail::LumaRule rule, int x, int y) {
    if (rule.scale == 0) {
        const float level = 255 * math::luma(fetchMeasured(image, x, y));
        return rule.isRounded ? rintf(level) : level;
    }
    const float u = float(x) + 0.5F;
    const float v = float(y) + 0.5F;
    return rule.scale * (image.source.isFloat ? tex2D<float>(image.source.texture, u, v)
                                              : float(tex2D<unsigned>(image.source.texture, u, v)));
}

} // namespace texel::cuda
