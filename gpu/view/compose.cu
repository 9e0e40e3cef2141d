#include "runtime/cuda/kernels/curve.cuh"

namespace texel::cuda {
namespace {

constexpr int blockWidth = 32;
constexpr int blockHeight = 8;

__global__ void fill(cudaSurfaceObject_t frame, Size size, unsigned pixel) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int y = blockIdx.y * blockHeight + threadIdx.y;
    if (x < size.width && y < size.height)
        store(frame, x, y, pixel);
}

__global__ void stencil(cudaTextureObject_t mask, Size size, cudaSurfaceObject_t frame, Point position,
                        unsigned pixel) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int y = blockIdx.y * blockHeight + threadIdx.y;
    if (x < size.width && y < size.height && tex2D<float>(mask, float(x) + 0.5F, float(y) + 0.5F) > 0)
        store(frame, position.x + x, position.y + y, pixel);
}

__global__ void compose(const __grid_constant__ KernelInput layer, cudaTextureObject_t hidden,
                        const __grid_constant__ KernelOutput frame, Point position,
                        const __grid_constant__ math::Shading shading) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int y = blockIdx.y * blockHeight + threadIdx.y;
    if (x >= layer.size.width || y >= layer.size.height)
        return;
    const Rgba shown = shading(fetchStored(layer, x, y), position.x + x, position.y + y);
    unsigned pixel = encodeStraight<Depth::U8>(frame.curve, shown);
    if (shading.blend != Blend::Replace) {
        if (hidden && tex2D<float>(hidden, float(x) + 0.5F, float(y) + 0.5F) > 0)
            return;
        const auto below =
            surf2Dread<unsigned>(frame.surface, (position.x + x) * int(sizeof pixel), position.y + y);
        pixel = shading.blended(pixel, below, [&](int dx, int dy) {
            return fetchStored(layer, min(max(x + dx, 0), layer.size.width - 1),
                               min(max(y + dy, 0), layer.size.height - 1));
        });
    }
    store(frame.surface, position.x + x, position.y + y, pixel);
}

} // namespace

void launchFill(const KernelOutput& frame, std::uint32_t pixel, cudaStream_t stream) {
    fill<<<gridFor(frame.size, blockWidth, blockHeight), dim3(blockWidth, blockHeight), 0, stream>>>(
        frame.surface, frame.size, pixel);
    check(cudaGetLastError());
}

void launchStencil(const KernelInput& mask, const KernelOutput& frame, Point position, std::uint32_t pixel,
                   cudaStream_t stream) {
    stencil<<<gridFor(mask.size, blockWidth, blockHeight), dim3(blockWidth, blockHeight), 0, stream>>>(
        mask.texture, mask.size, frame.surface, position, pixel);
    check(cudaGetLastError());
}

void launchCompose(const KernelInput& layer, cudaTextureObject_t hidden, const KernelOutput& frame,
                   Point position, const math::Shading& shading, cudaStream_t stream) {
    compose<<<gridFor(layer.size, blockWidth, blockHeight), dim3(blockWidth, blockHeight), 0, stream>>>(
        layer, hidden, frame, position, shading);
    check(cudaGetLastError());
}

} // namespace texel::cuda
