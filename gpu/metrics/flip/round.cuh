#pragma once

#include "metrics/flip/flip_maths.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

/// One trip over a strip of the images. HDR-FLIP makes one for each exposure.
struct FlipRound {
    math::ColorMatrix exposure;
    /// The strip's largest errors so far; null for LDR-FLIP.
    float* largest;
    bool isFirst;
    bool isLast;
    /// What lies behind transparency.
    float ground;

    __device__ __forceinline__ Rgba opponentsOf(const MeasuredSource& image, Rgba stored) const {
        if (largest) {
            const Rgba p = exposure(math::overGround(stored, ground));
            return math::flipOpponents(
                {math::flipToneMap(p.r), math::flipToneMap(p.g), math::flipToneMap(p.b), 1});
        }
        const Rgba p = math::overGround(measuredOf(image, stored), ground);
        const auto light = [](float value) { return math::decodeSrgb<FastMaths>(__saturatef(value)); };
        return math::flipOpponents({light(p.r), light(p.g), light(p.b), 1});
    }

    /// What the pixel adds to the sum. `index` is its place in the strip.
    __device__ __forceinline__ float record(const Pair& pair, float error, int index, int x, int y) const {
        if (!isFirst)
            error = fmaxf(error, largest[index]);
        if (!isLast) {
            largest[index] = error;
            return 0;
        }
        if (countedLanes(pair, pair.region.x + x, pair.region.y + y) == 0)
            error = 0;
        if (pair.map)
            store(pair.map, x, y, error);
        return error;
    }
};

} // namespace texel::cuda
