// A Gaussian from 8 bits to 8 bits as two products with banded matrices of halves. Those round by 0.05% each,
// which comes to less than a fifth of a level.
#include "runtime/cuda/kernels/pixels.cuh"
#include <cmath>
#include <cuda_fp16.h>

namespace texel::cuda {
namespace {

/// Of the square blocks that are multiplied.
constexpr int side = 16;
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

/// Two halves.
using Twin = unsigned;

__device__ __forceinline__ Twin twin(float first, float second) {
    return math::sameBits<Twin>(__floats2half2_rn(first, second));
}

/// A thread's share of 16 x 16 weights, and of 16 x 8 samples.
struct WeightBlock {
    Twin at[4];
};
struct SampleBlock {
    Twin at[2];
};

__device__ __forceinline__ void multiplyAdd(const WeightBlock& a, const SampleBlock& b, float (&sums)[4]) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b.at[0]), "r"(b.at[1]));
#else
    for (int half = 0; half < 2; ++half)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(a.at[2 * half]), "r"(a.at[2 * half + 1]), "r"(b.at[half]));
#endif
}

/// A thread's share of a block of pixels: each channel, in two halves of the block.
struct PixelBlock {
    SampleBlock at[4][2];
};

/// The instruction deals a matrix out by these two. The order of a product's terms is free, so they are
/// numbered such that four threads fetch neighbours, and each stores four pixels side by side.
struct Place {
    int group = threadIdx.x % 32 / 4;
    int member = threadIdx.x % 4;
};

template <int Window>
struct WarpWeights {
    __device__ __forceinline__ WarpWeights(const __half* weights, Place place) {
        const auto two = [&](int first, int apart) {
            return math::sameBits<Twin>(__half2(weights[abs(first)], weights[abs(first + apart)]));
        };
#pragma unroll
        for (int block = 0; block < Window; ++block) {
            const int start = side * block - side / 2 * (Window - 1);
            const int x = start + place.member - (place.group / 2 * 4 + place.group % 2);
            const int y = start + 2 * place.member - place.group;
            across[block] = {{two(x, 4), two(x - 2, 4), two(x + 8, 4), two(x + 6, 4)}};
            down[block] = {{two(y, 1), two(y - 8, 1), two(y + 8, 1), two(y, 1)}};
        }
    }

    WeightBlock across[Window];
    WeightBlock down[Window];
};

__device__ __forceinline__ PixelBlock decoded(const Reader<Depth::U8>& reader,
                                              const unsigned (&texels)[2][4]) {
    PixelBlock block;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const Rgba p = reader.decode(texels[i / 2][i % 2 * 2]);
        const Rgba q = reader.decode(texels[i / 2][i % 2 * 2 + 1]);
        const Twin channels[]{twin(p.r, q.r), twin(p.g, q.g), twin(p.b, q.b), twin(p.a, q.a)};
#pragma unroll
        for (int c = 0; c < 4; ++c)
            block.at[c][i / 2].at[i % 2] = channels[c];
    }
    return block;
}

/// The sums come out transposed, which is how the second product takes them.
template <int Window>
__device__ __forceinline__ PixelBlock filteredAcross(const WeightBlock (&weights)[Window],
                                                     const PixelBlock* source) {
    PixelBlock result;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        float sums[4]{};
#pragma unroll
        for (int block = 0; block < Window; ++block)
            multiplyAdd(weights[block], source[block].at[i / 2][i % 2], sums);
        result.at[i / 2][0].at[i % 2] = twin(sums[0], sums[1]);
        result.at[i / 2][1].at[i % 2] = twin(sums[2], sums[3]);
    }
    return result;
}

template <int Window>
__device__ __forceinline__ void filterDown(const WeightBlock (&weights)[Window],
                                           const PixelBlock (&source)[Window], float scale,
                                           const KernelOutput& target, int x, int y) {
    unsigned pixels[2][4];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
        float sums[4][4]{};
#pragma unroll
        for (int i = 0; i < 4 * Window; ++i)
            multiplyAdd(weights[i / 4], source[i / 4].at[i % 4][half], sums[i % 4]);
#pragma unroll
        for (int i = 0; i < 4; ++i)
            pixels[i / 2][2 * half + i % 2] =
                encode<Depth::U8>(target, Rgba{sums[0][i], sums[1][i], sums[2][i], sums[3][i]} * scale);
    }
#pragma unroll
    for (int i = 0; i < 2; ++i)
        if (x < target.size.width && y + 8 * i < target.size.height)
            store(target.surface, x / 4, y + 8 * i,
                  uint4{pixels[i][0], pixels[i][1], pixels[i][2], pixels[i][3]});
}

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
    const WarpWeights<Window> weights(kernel.at, place);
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
