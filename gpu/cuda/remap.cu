#include "cuda/pixels.cuh"

namespace texel::cuda {
namespace {

constexpr int blockWidth = 32;
constexpr int blockHeight = 8;

/// Moves elements from surface to surface; `size` and `remap` count in elements.
template <typename Element, int Rows>
__global__ void remapElements(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size,
                              detail::Remap remap) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int top = blockIdx.y * blockHeight * Rows + threadIdx.y;
    if (x >= size.width)
        return;
    Element elements[Rows];
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
        const int y = min(top + i * blockHeight, size.height - 1);
        const int fromX = remap.origin.x + x * remap.across.x + y * remap.down.x;
        const int fromY = remap.origin.y + x * remap.across.y + y * remap.down.y;
        elements[i] = surf2Dread<Element>(source, fromX * int(sizeof(Element)), fromY);
    }
#pragma unroll
    for (int i = 0; i < Rows; ++i)
        if (const int y = top + i * blockHeight; y < size.height)
            store(target, x, y, elements[i]);
}

template <typename Element, int Rows>
void launch(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size, const detail::Remap& remap,
            cudaStream_t stream) {
    remapElements<Element, Rows>
        <<<gridFor(size, blockWidth, blockHeight * Rows), dim3(blockWidth, blockHeight), 0, stream>>>(
            source, target, size, remap);
    check(cudaGetLastError());
}

} // namespace

void launchRemap(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size, Depth depth,
                 const detail::Remap& remap, cudaStream_t stream) {
    const int perElement = 16 / bytesPerPixel(depth);
    const bool keepsRows = remap.across == Point{1, 0} && remap.origin.x % perElement == 0;
    if (keepsRows || depth == Depth::F32) {
        detail::Remap wide = remap;
        wide.origin.x /= perElement;
        launch<uint4, 2>(source, target, {(size.width + perElement - 1) / perElement, size.height}, wide,
                         stream);
    } else if (depth == Depth::U16) {
        launch<uint2, 4>(source, target, size, remap, stream);
    } else {
        launch<unsigned, 4>(source, target, size, remap, stream);
    }
}

void launchExactCopy(cudaSurfaceObject_t source, cudaSurfaceObject_t target, Size size, cudaStream_t stream) {
    launch<unsigned, 4>(source, target, size, {}, stream);
}

} // namespace texel::cuda
