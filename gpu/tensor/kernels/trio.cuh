#pragma once

#include "runtime/cuda/kernels/pixels.cuh"
#include "tensor/kernels.h"

namespace texel::cuda {

/// The three planes that a block works on, as the colour lanes of a pixel, so that they share its weights.
/// They may be of different frames, and the last plane of all repeats.
struct Trio {
    __device__ __forceinline__ explicit Trio(const Planes& planes) {
        int frame = planes.channels == 3 ? blockIdx.z : 3 * blockIdx.z / planes.channels;
        int channel = 3 * blockIdx.z - frame * planes.channels;
#pragma unroll
        for (int lane = 0; lane < 3; ++lane) {
            at[lane] = frame < planes.frames ? planes.plane(frame, channel) : at[max(lane - 1, 0)];
            const bool endsFrame = ++channel == planes.channels;
            frame += endsFrame;
            channel = endsFrame ? 0 : channel;
        }
    }

    __device__ __forceinline__ Rgba load(int offset) const {
        return {__ldg(at[0] + offset), __ldg(at[1] + offset), __ldg(at[2] + offset), 0};
    }
    __device__ __forceinline__ void store(int offset, Rgba pixel) const {
        at[0][offset] = pixel.r;
        at[1][offset] = pixel.g;
        at[2][offset] = pixel.b;
    }

    float* at[3]{};
};

inline dim3 withTrios(dim3 grid, const Planes& planes) {
    grid.z = (planes.count() + 2) / 3;
    return grid;
}

/// A NaN or an infinity reaches every sum that reads it, so only results need looking at.
__device__ __forceinline__ void flagNonFinite(const FilterTarget& target, Rgba result) {
    if (!(fabsf(result.r + result.g + result.b) < INFINITY))
        *target.metNonFinite = 1;
}

/// A pixel at any place, under the edge rule.
__device__ __forceinline__ Rgba loadWithEdge(const Planes& planes, const Trio& trio, int x, int y,
                                             Edge edge) {
    if (unsigned(x) >= unsigned(planes.size.width) || unsigned(y) >= unsigned(planes.size.height)) {
        if (edge == Edge::Transparent)
            return {};
        x = math::edgeIndex(x, planes.size.width, edge);
        y = math::edgeIndex(y, planes.size.height, edge);
    }
    return trio.load(planes.offset(x, y));
}

} // namespace texel::cuda
