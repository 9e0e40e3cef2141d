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

/// The tile's width is in elements, and the grid is as deep as there are cells.
template <typename Element>
__global__ void placeTiles(cudaSurfaceObject_t strip, cudaSurfaceObject_t mosaic, MosaicPart part) {
    const auto [width, height] = part.tile;
    const int x = blockIdx.x * remapWidth + threadIdx.x;
    const int y = blockIdx.y * remapHeight + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const int frame = min(int(blockIdx.z), part.frames - 1);
    const int cell = part.first + blockIdx.z;
    store(mosaic, cell % part.columns * width + x, cell / part.columns * height + y,
          surf2Dread<Element>(strip, x * int(sizeof(Element)), frame * height + y));
}

void withElement(ArrayLayout layout, const auto& launch) {
    const int bytes = layout.elementBytes;
    bytes == 1   ? launch(std::uint8_t{})
    : bytes == 2 ? launch(std::uint16_t{})
    : bytes == 4 ? launch(unsigned{})
    : bytes == 8 ? launch(uint2{})
                 : launch(uint4{});
    check(cudaGetLastError());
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
    withElement(layout, [&](auto element) {
        const auto kernel =
            grid.z > 1 ? remapTexels<decltype(element), true> : remapTexels<decltype(element), false>;
        kernel<<<grid, dim3(remapWidth, remapHeight), 0, stream>>>(source, target, size, remap);
    });
}

void launchMosaic(cudaSurfaceObject_t strip, cudaSurfaceObject_t mosaic, ArrayLayout layout, MosaicPart part,
                  cudaStream_t stream) {
    part.tile.width *= layout.elementsPerPixel;
    dim3 grid = gridFor(part.tile, remapWidth, remapHeight);
    grid.z = part.cells;
    withElement(layout, [&](auto element) {
        placeTiles<decltype(element)>
            <<<grid, dim3(remapWidth, remapHeight), 0, stream>>>(strip, mosaic, part);
    });
}

} // namespace texel::cuda
