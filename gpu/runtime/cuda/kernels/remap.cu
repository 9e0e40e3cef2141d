#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {
namespace {

constexpr int blockWidth = 16;
constexpr int blockHeight = 8;
constexpr int rowsPerThread = 4;

template <typename Element>
__global__ void remapTexels(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size,
                            detail::Remap remap) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int top = blockIdx.y * blockHeight * rowsPerThread + threadIdx.y;
    if (x >= size.width)
        return;
    Element elements[rowsPerThread];
#pragma unroll
    for (int i = 0; i < rowsPerThread; ++i) {
        const int y = min(top + i * blockHeight, size.height - 1);
        const int fromX = remap.origin.x + x * remap.across.x + y * remap.down.x;
        const int fromY = remap.origin.y + x * remap.across.y + y * remap.down.y;
        elements[i] = surf2Dread<Element>(source, fromX * int(sizeof(Element)), fromY);
    }
#pragma unroll
    for (int i = 0; i < rowsPerThread; ++i)
        if (const int y = top + i * blockHeight; y < size.height)
            store(target, x, y, elements[i]);
}

} // namespace

void launchRemap(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size, Depth depth,
                 const detail::Remap& remap, cudaStream_t stream) {
    const dim3 grid = gridFor(size, blockWidth, blockHeight * rowsPerThread);
    launchFor(depth, [&](auto d) {
        remapTexels<Texel<d.value>>
            <<<grid, dim3(blockWidth, blockHeight), 0, stream>>>(source, target, size, remap);
    });
}

} // namespace texel::cuda
