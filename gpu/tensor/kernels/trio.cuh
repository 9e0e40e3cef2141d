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

/// Whether four floats from each of these on can be stored at once.
__device__ __forceinline__ bool areVectors(const float* a, const float* b, const float* c) {
    const auto bits = [](const float* p) { return unsigned(reinterpret_cast<std::uintptr_t>(p)); };
    return (bits(a) | bits(b) | bits(c)) % sizeof(float4) == 0;
}

__device__ __forceinline__ void storeFour(const FilterTarget& target, const Trio& trio, int x, int y,
                                          Rgba (&p)[groupWidth]) {
    const Planes& planes = target.planes;
    const int count = min(planes.size.width - x, groupWidth);
    if (target.sharpening != 0) {
        const Trio original(target.original);
#pragma unroll
        for (int i = 0; i < groupWidth; ++i)
            p[i] = original.load(target.original.offset(x + min(i, count - 1), y)) * (1 + target.sharpening) -
                   p[i] * target.sharpening;
    }
    flagNonFinite(target, p[0] + p[1] + p[2] + p[3]);
    const int offset = planes.offset(x, y);
    float* const r = trio.at[0] + offset;
    float* const g = trio.at[1] + offset;
    float* const b = trio.at[2] + offset;
    const auto vector = [](float* place) -> float4& { return *reinterpret_cast<float4*>(place); };
    if (count == groupWidth && planes.columnStride == 1 && areVectors(r, g, b)) {
        vector(r) = {p[0].r, p[1].r, p[2].r, p[3].r};
        vector(g) = {p[0].g, p[1].g, p[2].g, p[3].g};
        vector(b) = {p[0].b, p[1].b, p[2].b, p[3].b};
    } else if (count == groupWidth && planes.columnStride == 3 && g == r + 1 && b == r + 2 &&
               areVectors(r, r, r)) {
        vector(r) = {p[0].r, p[0].g, p[0].b, p[1].r};
        vector(r + 4) = {p[1].g, p[1].b, p[2].r, p[2].g};
        vector(r + 8) = {p[2].b, p[3].r, p[3].g, p[3].b};
    } else {
#pragma unroll
        for (int i = 0; i < groupWidth; ++i)
            if (i < count)
                trio.store(offset + i * planes.columnStride, p[i]);
    }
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
