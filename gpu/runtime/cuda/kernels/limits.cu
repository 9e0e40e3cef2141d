#include "runtime/cuda/kernels/curve.cuh"

namespace texel::cuda {

namespace {

constexpr int limitsWidth = 16;
constexpr int limitsHeight = 8;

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

/// With `ReadsFloats`, the source is one float or four.
template <bool ReadsFloats>
__global__ void
limitRinging(const __grid_constant__ KernelInput source, const __grid_constant__ KernelInput filtered,
             const __grid_constant__ KernelOutput target, const __grid_constant__ detail::Sampling sampling) {
    const int x = blockIdx.x * limitsWidth + threadIdx.x;
    const int y = blockIdx.y * limitsHeight + threadIdx.y;
    const int lane = (threadIdx.y * limitsWidth + threadIdx.x) % warpSize;
    const bool isInside = x < target.size.width && y < target.size.height;
    const auto fetch = [&](int column, int row) {
        if (unsigned(column) >= unsigned(source.size.width) ||
            unsigned(row) >= unsigned(source.size.height)) {
            column = math::edgeIndex(column, source.size.width, sampling.edge);
            row = math::edgeIndex(row, source.size.height, sampling.edge);
        }
        // Outside, the texture gives 0.
        if constexpr (ReadsFloats)
            return decodeFloats(source,
                                tex2D<float4>(source.texture, float(column) + 0.5F, float(row) + 0.5F));
        else {
            const Rgba pixel = column < 0 || row < 0 ? Rgba{} : fetchStored(source, column, row);
            return source.straight ? math::premultiply(pixel) : pixel;
        }
    };
    const math::Footprint at = sampling.of(x, y);
    Rgba result = isInside ? fetchStored(filtered, x, y) : Rgba{};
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
    if (isInside)
        writeAnyEncoding(target, x, y, bounds.nearest(result));
}

} // namespace

void launchLimits(const KernelInput& source, const KernelInput& filtered, const KernelOutput& target,
                  const detail::Sampling& sampling, cudaStream_t stream) {
    const bool readsFloats = source.depth == Depth::F32 && (source.isPacked || source.channels == 1);
    const auto kernel = readsFloats ? limitRinging<true> : limitRinging<false>;
    kernel<<<gridFor(target.size, limitsWidth, limitsHeight), dim3(limitsWidth, limitsHeight), 0, stream>>>(
        source, filtered, target, sampling);
    check(cudaGetLastError());
}

} // namespace texel::cuda
