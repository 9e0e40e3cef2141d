// A small Gaussian on planes, both passes in one kernel, with its weights as operands in constant memory.
#include "runtime/cuda/kernels/convolution.cuh"
#include "tensor/kernels/trio.cuh"

namespace texel::cuda {
namespace {

constexpr int blurredColumns = 128;
constexpr int blurredRows = 16;
/// On the way across, a thread makes so many outputs of one row of one plane.
constexpr int blurredRun = 32;
constexpr int blurThreads = 3 * blurredRows * blurredColumns / blurredRun;

/// The pitch lets eight threads read vectors from eight rows at once.
using BlurredTile = float[3][blurredRows][blurredColumns + 2 * detail::largestDirectRadius + 4];
static_assert(sizeof(BlurredTile) <= mostSharedBytes);

/// `load(row)` counts from Radius above the tile.
template <int Radius, typename Load>
__device__ __forceinline__ void blurColumn(const HalfKernel<Radius>& kernel, BlurredTile& tile, Load load) {
    constexpr int rowsRead = blurredRows + 2 * Radius;
    constexpr int ahead = 8;
    Rgba pixels[rowsRead];
    Rgba sums[blurredRows];
#pragma unroll
    for (int row = -ahead; row < rowsRead; ++row) {
        if (row + ahead < rowsRead)
            pixels[row + ahead] = load(row + ahead);
        if (row >= 0)
            convolve(pixels[row], row, kernel, sums);
        if (const int done = row - 2 * Radius; done >= 0) {
            tile[0][done][threadIdx.x] = sums[done].r;
            tile[1][done][threadIdx.x] = sums[done].g;
            tile[2][done][threadIdx.x] = sums[done].b;
        }
    }
}

/// In place.
template <int Radius>
__device__ __forceinline__ void blurRows(const HalfKernel<Radius>& kernel, BlurredTile& tile) {
    const int part = threadIdx.x / blurredRows;
    auto* run = reinterpret_cast<float4*>(&tile[part % 3][threadIdx.x % blurredRows][part / 3 * blurredRun]);
    float sums[blurredRun];
#pragma unroll
    for (int i = 0; i < blurredRun + 2 * Radius; i += 4) {
        const float4 four = run[i / 4];
        convolve(four.x, i, kernel, sums);
        convolve(four.y, i + 1, kernel, sums);
        convolve(four.z, i + 2, kernel, sums);
        convolve(four.w, i + 3, kernel, sums);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < blurredRun; i += 4)
        run[i / 4] = {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]};
}

template <int Radius>
__global__ void __launch_bounds__(blurThreads, 4)
    gaussianPlanes(const __grid_constant__ Planes source, const __grid_constant__ FilterTarget target,
                   const __grid_constant__ HalfKernel<Radius> kernel, Edge edge) {
    constexpr int rowsRead = blurredRows + 2 * Radius;
    __shared__ alignas(16) BlurredTile tile;
    __shared__ int rows[rowsRead];
    const int thread = threadIdx.x;
    const int left = blockIdx.x * blurredColumns;
    const int top = blockIdx.y * blurredRows;
    const int x = math::edgeIndex(left - Radius + thread, source.size.width, edge);
    const bool hasColumn = thread < blurredColumns + 2 * Radius;
    const Trio from(source);
    if (top >= Radius && top - Radius + rowsRead <= source.size.height && edge != Edge::Transparent) {
        if (const int first = source.offset(x, top - Radius); hasColumn)
            blurColumn(kernel, tile, [&](int row) { return from.load(first + row * source.rowStride); });
    } else {
        if (thread < rowsRead)
            rows[thread] = math::edgeIndex(top - Radius + thread, source.size.height, edge);
        __syncthreads();
        if (hasColumn)
            blurColumn(kernel, tile, [&](int row) {
                return (x | rows[row]) < 0 ? Rgba{} : from.load(source.offset(x, rows[row]));
            });
    }
    __syncthreads();
    blurRows(kernel, tile);
    __syncthreads();

    const Trio to(target.planes);
    const int column = thread % 32 * groupWidth;
    const int end = left + column < source.size.width ? min(source.size.height - top, blurredRows) : 0;
#pragma unroll 1
    for (int row = thread / 32; row < end; row += blurThreads / 32) {
        const auto four = [&](int lane) { return reinterpret_cast<const float4&>(tile[lane][row][column]); };
        const float4 r = four(0);
        const float4 g = four(1);
        const float4 b = four(2);
        Rgba pixels[]{{r.x, g.x, b.x, 0}, {r.y, g.y, b.y, 0}, {r.z, g.z, b.z, 0}, {r.w, g.w, b.w, 0}};
        storeFour(target, to, left + column, top + row, pixels);
    }
}

template <int Radius>
void launchBlur(const Planes& source, const FilterTarget& target, const detail::AxisFilter& filter,
                cudaStream_t stream) {
    gaussianPlanes<Radius>
        <<<withTrios(gridFor(source.size, blurredColumns, blurredRows), source), blurThreads, 0, stream>>>(
            source, target, halfGaussian<Radius>(filter.width), filter.edge);
}

} // namespace

void launchGaussianPlanes(const Planes& source, const FilterTarget& target, const detail::AxisFilter& filter,
                          cudaStream_t stream) {
    constexpr int small = detail::largestDirectRadius / 2;
    (int(filter.reach) <= small ? launchBlur<small>
                                : launchBlur<detail::largestDirectRadius>)(source, target, filter, stream);
}

} // namespace texel::cuda
