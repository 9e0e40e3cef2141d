#include "runtime/cuda/kernels/curve.cuh"

namespace texel::cuda {
namespace {

constexpr int convertWidth = 32;
constexpr int convertHeight = 8;
constexpr int colorizedRows = 16;

__global__ void colorize(cudaTextureObject_t map, cudaSurfaceObject_t target, Size size,
                         const __grid_constant__ math::MapColors colors) {
    // Constant memory serves a warp one address at a time.
    __shared__ math::MapColors shared;
    const int thread = threadIdx.y * convertWidth + threadIdx.x;
    shared.colors[thread] = colors.colors[thread];
    if (thread == 0) {
        shared.gain = colors.gain;
        shared.isSigned = colors.isSigned;
    }
    __syncthreads();
    const int x = blockIdx.x * convertWidth + threadIdx.x;
#pragma unroll
    for (int i = 0; i < colorizedRows; ++i)
        if (const int y = (blockIdx.y * colorizedRows + i) * convertHeight + threadIdx.y;
            x < size.width && y < size.height)
            store(target, x, y, shared(tex2D<float>(map, float(x) + 0.5F, float(y) + 0.5F)));
}

__global__ void convert(const __grid_constant__ KernelInput source,
                        const __grid_constant__ KernelOutput target) {
    const int x = blockIdx.x * convertWidth + threadIdx.x;
    const int y = blockIdx.y * convertHeight + threadIdx.y;
    if (x >= target.size.width || y >= target.size.height)
        return;
    writeAnyEncoding(target, x, y, workingOf(source, fetchStored(source, x, y)));
}

} // namespace

void launchConvert(const KernelInput& source, const KernelOutput& target, cudaStream_t stream) {
    convert<<<gridFor(target.size, convertWidth, convertHeight), dim3(convertWidth, convertHeight), 0,
              stream>>>(source, target);
    check(cudaGetLastError());
}

void launchColorize(const KernelInput& source, const KernelOutput& target, const math::MapColors& colors,
                    cudaStream_t stream) {
    colorize<<<gridFor(target.size, convertWidth, convertHeight * colorizedRows),
               dim3(convertWidth, convertHeight), 0, stream>>>(source.texture, target.surface, target.size,
                                                               colors);
    check(cudaGetLastError());
}

} // namespace texel::cuda
