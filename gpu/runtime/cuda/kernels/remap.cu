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

__global__ void repad(Padding padding, cudaSurfaceObject_t loose, cudaSurfaceObject_t padded, Rect part) {
    const int x = blockIdx.x * remapWidth + threadIdx.x;
    const int y = blockIdx.y * remapHeight + threadIdx.y;
    if (x >= part.width || y >= part.height)
        return;
    if (padding == Padding::Add) {
        const auto sample = [&](int c) {
            return surf2Dread<unsigned>(loose, (3 * x + c) * int(sizeof(float)), y);
        };
        return store(padded, part.x + x, part.y + y,
                     uint4{sample(0), sample(1), sample(2), __float_as_uint(1)});
    }
    const auto pixel = surf2Dread<uint4>(padded, (part.x + x) * int(sizeof(uint4)), part.y + y);
    store(loose, 3 * x, y, pixel.x);
    store(loose, 3 * x + 1, y, pixel.y);
    store(loose, 3 * x + 2, y, pixel.z);
}

} // namespace

void launchPadding(Padding padding, cudaSurfaceObject_t loose, cudaSurfaceObject_t padded, Rect part,
                   cudaStream_t stream) {
    repad<<<gridFor(part.size(), remapWidth, remapHeight), dim3(remapWidth, remapHeight), 0, stream>>>(
        padding, loose, padded, part);
    check(cudaGetLastError());
}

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
