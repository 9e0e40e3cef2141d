#include "steps/spectrum/spectrum.h"

#include "runtime/cuda/kernels/tile.cuh"
#include "steps/spectrum/fft.h"

namespace texel::cuda {

namespace {

constexpr int spectrumWidth = 64;
constexpr int spectrumHeight = 16;
constexpr int spectrumThreads = 256;

__global__ void __launch_bounds__(spectrumThreads)
    takeLuminance(const __grid_constant__ KernelInput source, float3 weights, double* values) {
    const Rect box{int(blockIdx.x) * spectrumWidth, int(blockIdx.y) * spectrumHeight, spectrumWidth,
                   spectrumHeight};
    TileReader(source, Edge::Clamp).read(box, [&](int x, int y, Rgba p) {
        if (Rect::of(source.size).contains({box.x + x, box.y + y}))
            values[std::size_t(box.y + y) * source.size.width + box.x + x] =
                double(p.r) * weights.x + double(p.g) * weights.y + double(p.b) * weights.z;
    });
}

__global__ void showDecibels(const double2* half, const __grid_constant__ KernelOutput target) {
    const auto [width, height] = target.size;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    // The negative frequencies across mirror the positive ones.
    const int u = x - width / 2;
    const int v = math::floorModulo(u < 0 ? height / 2 - y : y - height / 2, height);
    const double2 value = half[std::size_t(v) * (width / 2 + 1) + abs(u)];
    store(target.surface, x, y, detail::decibelsOf(value.x, value.y, double(width) * height));
}

} // namespace

} // namespace texel::cuda

bool texel::detail::spectrumOnCuda(const WholeImage& whole, cuda::FilterJob& job) {
    using namespace cuda;
    const Size size = job.whole.source.size;
    if (std::min(size.width, size.height) == 1 || !hasFft())
        return false;
    auto* values = job.scratch<double>(size.pixels());
    auto* half = job.scratch<double2>(std::size_t(size.width / 2 + 1) * size.height);
    const auto [red, green, blue] = whole.luminance;
    takeLuminance<<<gridFor(size, spectrumWidth, spectrumHeight), spectrumThreads, 0, job.stream>>>(
        job.whole.source, {red, green, blue}, values);
    realFft(values, size, half, job.stream);
    showDecibels<<<gridFor(size, 32, 8), dim3(32, 8), 0, job.stream>>>(half, job.whole.target);
    check(cudaGetLastError());
    return true;
}
