#include "runtime/cuda/kernels/curve.cuh"

namespace texel::cuda {
namespace {

constexpr int blockWidth = 32;
constexpr int blockHeight = 8;

__global__ void convert(const __grid_constant__ KernelInput source,
                        const __grid_constant__ KernelOutput target) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int y = blockIdx.y * blockHeight + threadIdx.y;
    if (x >= target.size.width || y >= target.size.height)
        return;
    Rgba p = fetchStored(source, x, y);
    p = {toLinear(source.curve, 0, p.r), toLinear(source.curve, 1, p.g), toLinear(source.curve, 2, p.b), p.a};
    if (source.straight)
        p = math::premultiply(p);
    if (target.straight)
        p = math::unpremultiply(p);
    if (target.depth == Depth::U8)
        store(target.surface, x, y, encodeStraight<Depth::U8>(target.curve, p));
    else if (target.depth == Depth::U16)
        store(target.surface, x, y, encodeStraight<Depth::U16>(target.curve, p));
    else
        store(target.surface, x, y, float4{p.r, p.g, p.b, p.a});
}

} // namespace

void launchConvert(const KernelInput& source, const KernelOutput& target, cudaStream_t stream) {
    convert<<<gridFor(target.size, blockWidth, blockHeight), dim3(blockWidth, blockHeight), 0, stream>>>(
        source, target);
    check(cudaGetLastError());
}

} // namespace texel::cuda
