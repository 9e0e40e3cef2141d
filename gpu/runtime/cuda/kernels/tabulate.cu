// Tables of weights, built where they are used: a slider needs new ones on every move.
#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {
namespace {

using detail::AxisFilter;
using detail::Kernel;

__device__ float weightAt(const AxisFilter& filter, float position) {
    constexpr float pi = 3.14159265F;
    const float x = fabsf(position);
    switch (filter.kernel) {
    case Kernel::Nearest: break;
    case Kernel::Tent: return 1 - x;
    case Kernel::CatmullRom: return detail::catmullRom(x);
    case Kernel::Lanczos: return x < 1e-6F ? 1 : 3 * sinpif(x) * sinpif(x / 3) / (pi * pi * x * x);
    case Kernel::Gaussian: return expf(-x * x / 2);
    case Kernel::Area: return fminf(float(filter.reach) - x, float(filter.step));
    }
    return 1;
}

/// Threads that share the taps of an output.
constexpr int lanes = 8;

/// The table starts as zeros.
__global__ void tabulate(const __grid_constant__ AxisFilter filter, int groupSize,
                         const __grid_constant__ Weights table) {
    const int output = (blockIdx.x * blockDim.x + threadIdx.x) / lanes;
    const int lane = threadIdx.x % lanes;
    const detail::Span taps = detail::reachOf(filter, {output, 1});
    const auto offset = float(taps.first + 0.5 - detail::centreOf(filter, output));
    const auto inverseWidth = float(1 / filter.width);
    const auto weight = [&](int tap) { return weightAt(filter, (offset + float(tap)) * inverseWidth); };
    float sum = 0;
    for (int tap = lane; tap < taps.count; tap += lanes)
        sum += weight(tap);
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    if (output >= filter.length)
        return;
    const int group = output / groupSize;
    const detail::Span span = table.spans[group];
    float* own = const_cast<float*>(table.weights) + std::size_t(group) * table.stride * groupSize +
                 output % groupSize;
    for (int tap = lane; tap < taps.count; tap += lanes)
        if (const int pixel = math::edgeIndex(taps.first + tap, filter.sourceLength, filter.edge); pixel >= 0)
            if (const int place = math::floorModulo(pixel - span.first, filter.sourceLength);
                place < span.count)
                atomicAdd(own + place * groupSize, __fdiv_rn(weight(tap), sum));
}

} // namespace

void launchTabulate(const AxisFilter& filter, int groupSize, const Weights& table, cudaStream_t stream) {
    constexpr int threads = 128;
    check(cudaMemsetAsync(const_cast<float*>(table.weights), 0,
                          sizeof(float) * table.groups * table.stride * groupSize, stream));
    tabulate<<<(filter.length * lanes + threads - 1) / threads, threads, 0, stream>>>(filter, groupSize,
                                                                                      table);
    check(cudaGetLastError());
}

} // namespace texel::cuda
