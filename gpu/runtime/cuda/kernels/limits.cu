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
        return decodeFloats(source, tex2D<float4>(source.texture,
                                                  coordinate(column, source.size.width, sampling.edge),
                                                  coordinate(row, source.size.height, sampling.edge)));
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
