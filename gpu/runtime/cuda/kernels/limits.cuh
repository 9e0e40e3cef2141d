#pragma once

#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {

constexpr unsigned wholeWarp = ~0U;

/// The warp reads the pixels that one of its threads wants.
template <typename Fetch>
__device__ math::Bounds boundsTogether(math::Reach own, int asker, int lane, const Fetch& fetch) {
    const auto asked = [&](int value) { return __shfl_sync(wholeWarp, value, asker); };
    const math::Reach reach{asked(own.left), asked(own.top), asked(own.right), asked(own.bottom)};
    math::Bounds bounds;
    for (int x = reach.left + lane; x <= reach.right; x += warpSize)
#pragma unroll 4
        for (int y = reach.top; y <= reach.bottom; ++y)
            bounds.add(fetch(x, y));
    const auto across = [](Rgba p, auto pick) {
        for (int distance = 16; distance > 0; distance /= 2) {
            const auto with = [&](float value) {
                return pick(value, __shfl_xor_sync(wholeWarp, value, distance));
            };
            p = {with(p.r), with(p.g), with(p.b), with(p.a)};
        }
        return p;
    };
    return {across(bounds.low, [](float a, float b) { return fminf(a, b); }),
            across(bounds.high, [](float a, float b) { return fmaxf(a, b); })};
}

/// math::withoutRinging(), which a whole warp calls, threads outside the image too.
template <typename Fetch>
__device__ __forceinline__ Rgba heldByWarp(Rgba result, bool isInside, const math::Footprint& at, int lane,
                                           const Fetch& fetch) {
    math::Bounds bounds;
    const bool looksFurther = isInside && !math::settlesNearby(result, at, bounds, fetch);
    const math::Reach kernel = math::Reach::ofKernel(at);
    // A wide kernel that few threads need is read by all, who would otherwise only wait.
    if (unsigned askers = __ballot_sync(wholeWarp, looksFurther);
        float(__popc(askers) + 4) < at.lobeX * float(at.lobes)) {
        for (; askers != 0; askers &= askers - 1) {
            const int asker = __ffs(int(askers)) - 1;
            const math::Bounds all = boundsTogether(kernel, asker, lane, fetch);
            bounds = lane == asker ? all : bounds;
        }
    } else if (looksFurther) {
        math::surrounds(kernel, result, bounds, fetch);
    }
    return bounds.nearest(result);
}

} // namespace texel::cuda
