#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

namespace {

constexpr int renumberWidth = 32;
constexpr int renumberHeight = 8;

struct Inputs {
    KernelInput all[3];
};

__global__ void renumber(const __grid_constant__ Inputs inputs, const __grid_constant__ KernelOutput target,
                         const __grid_constant__ math::Renumbering work) {
    const int x = blockIdx.x * renumberWidth + threadIdx.x;
    const int y = blockIdx.y * renumberHeight + threadIdx.y;
    if (x >= target.size.width || y >= target.size.height)
        return;
    math::Samples pixels[3]{};
    for (int i = 0; i < work.inputCount; ++i)
        pixels[i] = fetchSamples(inputs.all[i], x, y);
    math::Samples result{};
    for (int c = 0; c < target.channels; ++c)
        result.bits[c] = work(pixels, c);
    storeSamples(target, x, y, [&](int c) { return result.bits[c]; });
}

} // namespace

void launchRenumbering(const std::array<KernelInput, 3>& inputs, const KernelOutput& target,
                       const math::Renumbering& work, cudaStream_t stream) {
    renumber<<<gridFor(target.size, renumberWidth, renumberHeight), dim3(renumberWidth, renumberHeight), 0,
               stream>>>({{inputs[0], inputs[1], inputs[2]}}, target, work);
    check(cudaGetLastError());
}

} // namespace texel::cuda
