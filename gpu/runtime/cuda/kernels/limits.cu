#include "runtime/cuda/kernels/curve.cuh"

namespace texel::cuda {

namespace {

constexpr int limitsWidth = 16;
constexpr int limitsHeight = 8;

__global__ void limitRinging(const __grid_constant__ KernelInput source,
                             const __grid_constant__ KernelInput filtered,
                             const __grid_constant__ KernelOutput target,
                             const __grid_constant__ detail::Sampling sampling) {
    const int x = blockIdx.x * limitsWidth + threadIdx.x;
    const int y = blockIdx.y * limitsHeight + threadIdx.y;
    if (x >= target.size.width || y >= target.size.height)
        return;
    const auto fetch = [&](int column, int row) {
        column = math::edgeIndex(column, source.size.width, sampling.edge);
        row = math::edgeIndex(row, source.size.height, sampling.edge);
        if (column < 0 || row < 0)
            return Rgba{0, 0, 0, source.channels == 1 ? 1.0F : 0.0F};
        const Rgba pixel = fetchStored(source, column, row);
        return source.straight ? math::premultiply(pixel) : pixel;
    };
    writeAnyEncoding(target, x, y,
                     math::withoutRinging(fetchStored(filtered, x, y), sampling.of(x, y), fetch));
}

} // namespace

void launchLimits(const KernelInput& source, const KernelInput& filtered, const KernelOutput& target,
                  const detail::Sampling& sampling, cudaStream_t stream) {
    limitRinging<<<gridFor(target.size, limitsWidth, limitsHeight), dim3(limitsWidth, limitsHeight), 0,
                   stream>>>(source, filtered, target, sampling);
    check(cudaGetLastError());
}

} // namespace texel::cuda
