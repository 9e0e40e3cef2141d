// A Gaussian from 8 bits to 8 bits as two products with banded matrices of halves. Those round by 0.05% each,
// which comes to less than a fifth of a level.
#include "runtime/cuda/kernels/pixel_blocks.cuh"

namespace texel::cuda {
namespace {

using namespace tensor;

constexpr int threads = 128;
constexpr int blocksDown = 8;

/// `Window` blocks of the source reach one of the result. Registers limit how many a warp makes side by side.
template <int Window>
constexpr int blocksAcross = Window == 2 ? 3 : 2;

struct HalfWeights {
    /// By distance, and 0 beyond the radius.
    __half at[widestTensorBlur + side + 1];
    /// Makes them sum to 1 again, for both axes.
    float scale;
};

template <int Window>
struct WarpWeights {
    __device__ __forceinline__ explicit WarpWeights(const __half* weights) {
#pragma unroll
        for (int block = 0; block < Window; ++block) {
            const auto weight = [&](int output, int tap) {
                return __half2float(weights[abs(side * block - side / 2 * (Window - 1) + tap - output)]);
            };
            across[block] = weightsAcross(weight);
            down[block] = weightsDown(weight);
        }
    }

    WeightBlock across[Window];
    WeightBlock down[Window];
};

/// A warp walks down a strip, and keeps the rows that it has filtered across in registers.
template <int Window>
__global__ void __launch_bounds__(threads, Window < 3 ? 3 : 2)
    gaussianOnTensorCores(const __grid_constant__ KernelInput source,
                          const __grid_constant__ KernelOutput target,
                          const __grid_constant__ HalfWeights kernel, Edge edge) {
    constexpr int made = blocksAcross<Window>;
    constexpr int read = made + Window - 1;
    constexpr int radius = side / 2 * (Window - 1);
    const Reader<Depth::U8> reader(source, threadIdx.x, threads);
    __syncthreads();
    const Place place;
    const int left = (blockIdx.x * (threads / 32) + threadIdx.x / 32) * made * side;
    const int top = blockIdx.y * blocksDown * side;
    if (left >= target.size.width)
        return;
    const WarpWeights<Window> weights(kernel.at);
    float columns[4 * read];
#pragma unroll
    for (int i = 0; i < 4 * read; ++i)
        columns[i] = coordinate(left - radius + place.member + 4 * i, source.size.width, edge);

    PixelBlock filtered[made][Window]{};
#pragma unroll 1
    for (int y = top - 2 * radius; y < min(top + blocksDown * side, target.size.height); y += side) {
        const float rows[]{coordinate(y + radius + place.group, source.size.height, edge),
                           coordinate(y + radius + place.group + 8, source.size.height, edge)};
        unsigned texels[read][2][4];
#pragma unroll
        for (int i = 0; i < 8 * read; ++i)
            texels[i / 8][i / 4 % 2][i % 4] = reader.fetch(columns[i / 8 * 4 + i % 4], rows[i / 4 % 2]);
        PixelBlock pixels[read];
#pragma unroll
        for (int block = 0; block < read; ++block) {
            pixels[block] = decoded(reader, texels[block]);
            if (const int done = block - (Window - 1); done >= 0) {
#pragma unroll
                for (int i = 1; i < Window; ++i)
                    filtered[done][i - 1] = filtered[done][i];
                filtered[done][Window - 1] = filteredAcross(weights.across, pixels + done);
                if (y >= top)
                    filterDown(weights.down, filtered[done], kernel.scale, target,
                               left + done * side + 4 * place.member, y + place.group);
            }
        }
    }
}

template <int Window = 2>
void launchWithWindow(const KernelInput& source, const KernelOutput& target, const HalfWeights& kernel,
                      const detail::AxisFilter& filter, cudaStream_t stream) {
    if constexpr (side / 2 * (Window - 1) < widestTensorBlur)
        if (int(filter.reach) > side / 2 * (Window - 1))
            return launchWithWindow<Window + 1>(source, target, kernel, filter, stream);
    const dim3 grid = gridFor(target.size, threads / 32 * blocksAcross<Window> * side, blocksDown * side);
    gaussianOnTensorCores<Window><<<grid, threads, 0, stream>>>(source, target, kernel, filter.edge);
    check(cudaGetLastError());
}

} // namespace

void launchTensorGaussian(const KernelInput& source, const KernelOutput& target,
                          const detail::AxisFilter& filter, cudaStream_t stream) {
    HalfWeights kernel{};
    double sum = 0;
    for (int i = 0; i <= int(filter.reach); ++i) {
        // As large as a row's sum allows, which keeps the tails away from the coarse end of a half.
        kernel.at[i] = __float2half(float(2048 * std::exp(-i * i / (2 * filter.width * filter.width))));
        sum += (i == 0 ? 1 : 2) * __half2float(kernel.at[i]);
    }
    kernel.scale = float(1 / (sum * sum));
    launchWithWindow(source, target, kernel, filter, stream);
}

} // namespace texel::cuda
