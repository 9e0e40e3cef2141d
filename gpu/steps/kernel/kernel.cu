#include "steps/kernel/kernel.h"

#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/kernels/tile.cuh"

namespace texel::cuda {

namespace {

constexpr int blockWidth = 64;
constexpr int blockHeight = 16;
/// Outputs side by side that a thread makes.
constexpr int run = 2 * groupWidth;
constexpr int threads = blockWidth / run * blockHeight;
/// A large kernel is laid on in pieces, so that what a block reads for one fits in shared memory.
constexpr Size largestPiece{13, 11};

/// Odd, which puts eight rows of a column in different banks.
__host__ __device__ constexpr int pitchFor(int pieceWidth) {
    return blockWidth + pieceWidth;
}

struct DeviceWeights {
    /// Each row is filled up with zeros to whole pieces.
    const float* values;
    int pitch;
    Size size;
    int pieceHeight;
    float alphaScale;
    /// From `original`, which may have been through a first pass since.
    bool keepsAlpha;
    KernelInput original;
};

/// Where a thread's run of outputs starts within its block.
__device__ __forceinline__ Point placeOfRun() {
    return {int(threadIdx.x / blockHeight * run), int(threadIdx.x % blockHeight)};
}

__device__ __forceinline__ void writeRun(const Band& band, int x, int y, const Rgba (&pixels)[run]) {
#pragma unroll
    for (int group = 0; group < run / groupWidth; ++group)
        writeGroup(band.target, x / groupWidth + group, y, pixels + group * groupWidth);
}

__device__ __noinline__ float alphaAt(const KernelInput& source, int x, int y) {
    return fetchStored(source, x, y).a;
}

template <int PieceWidth, bool HasFourLanes>
__global__ void __launch_bounds__(threads)
    correlate(const __grid_constant__ Band band, const __grid_constant__ DeviceWeights weights) {
    extern __shared__ Rgba tile[];
    constexpr int pitch = pitchFor(PieceWidth);
    const int left = blockIdx.x * blockWidth;
    const int top = band.rows.y + blockIdx.y * blockHeight;
    const Point own = placeOfRun();
    const TileReader reader(band.source, band.edge);
    Rgba sums[run]{};
    for (int firstRow = 0; firstRow < weights.size.height; firstRow += weights.pieceHeight) {
        const int rows = min(weights.pieceHeight, weights.size.height - firstRow);
        for (int firstColumn = 0; firstColumn < weights.size.width; firstColumn += PieceWidth) {
            if (firstRow + firstColumn > 0)
                __syncthreads();
            reader.read({left + firstColumn - weights.size.width / 2,
                         top + firstRow - weights.size.height / 2, pitch - 1, blockHeight + rows - 1},
                        [&](int x, int y, Rgba p) { tile[y * pitch + x] = p; });
            __syncthreads();
#pragma unroll 1
            for (int row = 0; row < rows; ++row) {
                float w[PieceWidth];
#pragma unroll
                for (int i = 0; i < PieceWidth; ++i)
                    w[i] = __ldg(weights.values + (firstRow + row) * weights.pitch + firstColumn + i);
#pragma unroll
                for (int column = 0; column < run + PieceWidth - 1; ++column) {
                    const Rgba p = tile[(own.y + row) * pitch + own.x + column];
#pragma unroll
                    for (int i = 0; i < run; ++i)
                        if (column >= i && column - i < PieceWidth)
                            sums[i] = sums[i] + p * w[column - i];
                }
            }
        }
    }
    if (left + own.x >= band.rows.right() || top + own.y >= band.rows.bottom())
        return;
#pragma unroll
    for (int i = 0; i < run; ++i)
        sums[i].a = !HasFourLanes        ? 1
                    : weights.keepsAlpha ? alphaAt(weights.original, left + own.x + i, top + own.y)
                                         : sums[i].a * weights.alphaScale;
    writeRun(band, left + own.x, top + own.y, sums);
}

/// With the narrowest piece that is at least so wide.
template <int PieceWidth = 1>
void launchPieces(FilterJob& job, const Band& work, const detail::KernelWeights& kernel,
                  DeviceWeights weights, int leastWidth) {
    if constexpr (PieceWidth < largestPiece.width)
        if (leastWidth > PieceWidth)
            return launchPieces<PieceWidth + 2>(job, work, kernel, weights, leastWidth);
    weights.pitch = (kernel.size.width + PieceWidth - 1) / PieceWidth * PieceWidth;
    std::vector<float> values(std::size_t(weights.pitch) * kernel.size.height);
    for (int y = 0; y < kernel.size.height; ++y)
        std::copy_n(&kernel.values[y * kernel.size.width], kernel.size.width, &values[y * weights.pitch]);
    weights.values = job.upload(values);
    const auto launch = work.lanes == 4 ? correlate<PieceWidth, true> : correlate<PieceWidth, false>;
    const std::size_t bytes = pitchFor(PieceWidth) * (blockHeight + weights.pieceHeight - 1) * sizeof(Rgba);
    job.forEachBand(work, 100 + 5.0 * values.size(), [&](const Band& band) {
        launch<<<gridFor(band.rows.size(), blockWidth, blockHeight), threads, bytes, job.stream>>>(band,
                                                                                                   weights);
    });
}

void launchCorrelation(FilterJob& job, const Band& work, const detail::KernelWeights& kernel,
                       std::optional<float> alphaScale) {
    const auto evenPiece = [](int length, int largest) {
        const int pieces = (length + largest - 1) / largest;
        return (length + pieces - 1) / pieces;
    };
    const int width = evenPiece(kernel.size.width, largestPiece.width);
    const auto rowsThatFit = int(sharedBytesPerBlock() / (pitchFor(width | 1) * sizeof(Rgba)));
    launchPieces(job, work, kernel,
                 {.size = kernel.size,
                  .pieceHeight = evenPiece(kernel.size.height,
                                           std::min(largestPiece.height, rowsThatFit - blockHeight + 1)),
                  .alphaScale = alphaScale.value_or(1),
                  .keepsAlpha = !alphaScale,
                  .original = job.whole.source},
                 width);
}

__global__ void __launch_bounds__(threads) sobel(const __grid_constant__ Band band, bool isData) {
    __shared__ Rgba tile[blockHeight + 2][pitchFor(3)];
    const int left = blockIdx.x * blockWidth;
    const int top = blockIdx.y * blockHeight;
    TileReader(band.source, band.edge)
        .read({left - 1, top - 1, blockWidth + 2, blockHeight + 2},
              [&](int x, int y, Rgba p) { tile[y][x] = p; });
    __syncthreads();
    const Point own = placeOfRun();
    if (left + own.x >= band.rows.right() || top + own.y >= band.rows.bottom())
        return;
    Rgba steepness[run];
#pragma unroll
    for (int i = 0; i < run; ++i) {
        const auto at = [&](int x, int y) { return tile[own.y + y][own.x + i + x]; };
        const Rgba across =
            (at(2, 0) - at(0, 0) + at(2, 2) - at(0, 2)) * 0.125F + (at(2, 1) - at(0, 1)) * 0.25F;
        const Rgba down =
            (at(0, 2) - at(0, 0) + at(2, 2) - at(2, 0)) * 0.125F + (at(1, 2) - at(1, 0)) * 0.25F;
        const Rgba squared = across * across + down * down;
        steepness[i] = {sqrtf(squared.r), sqrtf(squared.g), sqrtf(squared.b),
                        isData ? sqrtf(squared.a) : at(1, 1).a};
    }
    writeRun(band, left + own.x, top + own.y, steepness);
}

} // namespace

} // namespace texel::cuda

void texel::detail::correlateOnCuda(const Neighbourhood& filter, const Correlation& correlation,
                                    cuda::FilterJob& job) {
    using namespace cuda;
    const std::optional<float> alphaScale = filter.isData ? 1 : correlation.alphaScale;
    // Up to this size, the trip through an image of floats costs more than it saves.
    if (correlation.factors.empty() || correlation.weights.values.size() <= 100)
        return launchCorrelation(job, job.whole, correlation.weights, alphaScale);
    const FilterJob::Between between = job.between(job.whole.source.size);
    Band across = job.whole;
    Band down = job.whole;
    across.target = between.target;
    down.source = between.source;
    launchCorrelation(job, across, correlation.factors[0], 1);
    launchCorrelation(job, down, correlation.factors[1], alphaScale);
}

void texel::detail::sobelOnCuda(const Neighbourhood& filter, cuda::FilterJob& job) {
    using namespace cuda;
    sobel<<<gridFor(job.whole.rows.size(), blockWidth, blockHeight), threads, 0, job.stream>>>(job.whole,
                                                                                               filter.isData);
}
