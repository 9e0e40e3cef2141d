#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/kernels/limits.cuh"

namespace texel::cuda {

namespace {

constexpr int limitsWidth = 16;
constexpr int limitsHeight = 8;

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
    const Rgba result =
        heldByWarp(isInside ? fetchStored(filtered, x, y) : Rgba{}, isInside, sampling.of(x, y), lane, fetch);
    if (isInside)
        writeAnyEncoding(target, x, y, result);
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
