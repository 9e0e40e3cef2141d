#pragma once

#include "math/rgba.h"

#include <cmath>

namespace texel::cuda {

/// The weights of a symmetric kernel, from the centre out. Passed as a kernel parameter and indexed by
/// constants, each is an operand in constant memory.
template <int Radius>
struct HalfKernel {
    float weights[Radius + 1];
};

template <int Radius>
HalfKernel<Radius> halfGaussian(double sigma) {
    const auto weight = [&](int i) { return std::exp(-i * i / (2 * sigma * sigma)); };
    double sum = 0;
    for (int i = -Radius; i <= Radius; ++i)
        sum += weight(i);
    HalfKernel<Radius> kernel{};
    for (int i = 0; i <= Radius; ++i)
        kernel.weights[i] = float(weight(i) / sum);
    return kernel;
}

/// Adds the pixel at `position`, counted from Radius before the first sum, to the sums that it reaches.
/// A sum starts with the first pixel that reaches it, so they need no clearing.
template <int Radius, int Count, typename Value>
__device__ __forceinline__ void convolve(Value pixel, int position, const HalfKernel<Radius>& kernel,
                                         Value (&sums)[Count]) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
        const int distance = position - Radius - i;
        if (distance == -Radius)
            sums[i] = pixel * kernel.weights[Radius];
        else if (distance > -Radius && distance <= Radius)
            sums[i] = sums[i] + pixel * kernel.weights[distance < 0 ? -distance : distance];
    }
}

} // namespace texel::cuda
