#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {
namespace {

constexpr int remapWidth = 16;
constexpr int remapHeight = 8;
constexpr int rowsPerThread = 4;

/// The grid is as deep as a pixel has elements.
template <typename Element, bool IsLoose>
__global__ void remapTexels(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size,
                            detail::Remap remap) {
    const int x = blockIdx.x * remapWidth + threadIdx.x;
    const int top = blockIdx.y * remapHeight * rowsPerThread + threadIdx.y;
    if (x >= size.width)
        return;
    const auto place = [](int column) {
        return IsLoose ? column * int(gridDim.z) + int(blockIdx.z) : column;
    };
    Element elements[rowsPerThread];
#pragma unroll
    for (int i = 0; i < rowsPerThread; ++i) {
        const int y = min(top + i * remapHeight, size.height - 1);
        const int fromX = remap.origin.x + x * remap.across.x + y * remap.down.x;
        const int fromY = remap.origin.y + x * remap.across.y + y * remap.down.y;
        elements[i] = surf2Dread<Element>(source, place(fromX) * int(sizeof(Element)), fromY);
    }
#pragma unroll
    for (int i = 0; i < rowsPerThread; ++i)
        if (const int y = top + i * remapHeight; y < size.height)
            store(target, place(x), y, elements[i]);
}

} // namespace

void launchRemap(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size, ArrayLayout layout,
                 const detail::Remap& remap, cudaStream_t stream) {
    dim3 grid = gridFor(size, remapWidth, remapHeight * rowsPerThread);
    grid.z = layout.elementsPerPixel;
    const auto launch = [&](auto element) {
        const auto kernel =
            grid.z > 1 ? remapTexels<decltype(element), true> : remapTexels<decltype(element), false>;
        kernel<<<grid, dim3(remapWidth, remapHeight), 0, stream>>>(source, target, size, remap);
    };
    const int bytes = layout.elementBytes;
    bytes == 1   ? launch(std::uint8_t{})
    : bytes == 2 ? launch(std::uint16_t{})
    : bytes == 4 ? launch(unsigned{})
    : bytes == 8 ? launch(uint2{})
                 : launch(uint4{});
    check(cudaGetLastError());
}

} // namespace texel::cuda
