#include "steps/bilateral/bilateral.h"

#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/kernels/tile.cuh"

namespace texel::cuda {

namespace {

constexpr int bilateralWidth = 32;
constexpr int bilateralHeight = 16;
constexpr int bilateralThreads = bilateralWidth / groupWidth * bilateralHeight;

struct Bilateral {
    int radius;
    Size piece;
    detail::Falloff falloff;
    bool workingIsEncoded;
    Curve curve;
};

/// What is compared: encoded colour, multiplied by alpha.
__device__ __noinline__ Rgba guideOf(const Bilateral& filter, Rgba p) {
    if (filter.workingIsEncoded)
        return math::scaleColor(p, filter.falloff.colorShare);
    const float alpha = math::lightAlpha(p);
    const auto encoded = [&](int channel, float value) {
        return toEncodedUnclipped(filter.curve, channel, value / alpha) * alpha * filter.falloff.colorShare;
    };
    return {encoded(0, p.r), encoded(1, p.g), encoded(2, p.b), p.a};
}

/// Odd, which puts eight rows of a column in different banks.
__host__ __device__ int pitchFor(Size piece) {
    return (bilateralWidth + piece.width - 1) | 1;
}
__host__ __device__ int pixelsFor(Size piece) {
    return pitchFor(piece) * (bilateralHeight + piece.height - 1);
}

/// A thread makes a group of pixels, which share what it loads.
template <bool HasFourLanes>
__global__ void __launch_bounds__(bilateralThreads)
    bilateral(const __grid_constant__ Band band, const __grid_constant__ Bilateral filter) {
    extern __shared__ Rgba guides[];
    Rgba* values = guides + pixelsFor(filter.piece);
    const int pitch = pitchFor(filter.piece);
    const int left = blockIdx.x * bilateralWidth;
    const int top = band.rows.y + blockIdx.y * bilateralHeight;
    const int x = threadIdx.x / bilateralHeight * groupWidth;
    const int y = threadIdx.x % bilateralHeight;
    const TileReader reader(band.source, band.edge);
    const auto load = [&](Rect box) {
        __syncthreads();
        reader.read(box, [&](int column, int row, Rgba p) { values[row * pitch + column] = p; });
        __syncthreads();
        for (int i = threadIdx.x; i < pitch * box.height; i += bilateralThreads)
            guides[i] = guideOf(filter, values[i]);
        __syncthreads();
    };

    Rgba centres[groupWidth];
#pragma unroll
    for (int i = 0; i < groupWidth; ++i)
        centres[i] = guideOf(filter, reader.at(left + x + i, top + y));
    Rgba sums[groupWidth]{};
    float totals[groupWidth]{};
    for (int firstRow = -filter.radius; firstRow <= filter.radius; firstRow += filter.piece.height) {
        const int rows = min(filter.piece.height, filter.radius + 1 - firstRow);
        for (int firstColumn = -filter.radius; firstColumn <= filter.radius;
             firstColumn += filter.piece.width) {
            const int columns = min(filter.piece.width, filter.radius + 1 - firstColumn);
            load({left + firstColumn, top + firstRow, bilateralWidth + columns - 1,
                  bilateralHeight + rows - 1});
            for (int row = 0; row < rows; ++row) {
                const float down = -filter.falloff.space * float((firstRow + row) * (firstRow + row));
                // For each of the group, the power for its distance; it has no weight outside the piece.
                float powers[groupWidth]{-INFINITY, -INFINITY, -INFINITY, -INFINITY};
                float dx = float(firstColumn);
#pragma unroll 4
                for (int column = 0; column < columns + groupWidth - 1; ++column, ++dx) {
#pragma unroll
                    for (int i = groupWidth - 1; i > 0; --i)
                        powers[i] = powers[i - 1];
                    powers[0] = column < columns ? down - filter.falloff.space * dx * dx : -INFINITY;
                    const Rgba guide = guides[(y + row) * pitch + x + column];
                    const Rgba value = values[(y + row) * pitch + x + column];
#pragma unroll
                    for (int i = 0; i < groupWidth; ++i) {
                        const Rgba d = guide - centres[i];
                        float squared = d.r * d.r + d.g * d.g + d.b * d.b;
                        if constexpr (HasFourLanes)
                            squared += d.a * d.a;
                        const float weight = exp2f(powers[i] - filter.falloff.range * squared);
                        sums[i] = sums[i] + value * weight;
                        totals[i] += weight;
                    }
                }
            }
        }
    }
    if (left + x >= band.rows.right() || top + y >= band.rows.bottom())
        return;
#pragma unroll
    for (int i = 0; i < groupWidth; ++i) {
        sums[i] = sums[i] * (1 / totals[i]);
        if constexpr (!HasFourLanes)
            sums[i].a = 1;
    }
    writeGroup(band.target, (left + x) / groupWidth, top + y, sums);
}

} // namespace

} // namespace texel::cuda

void texel::detail::bilateralOnCuda(const Neighbourhood& filter, Falloff falloff, cuda::FilterJob& job) {
    using namespace cuda;
    const int side = 2 * filter.reach + 1;
    // A large square is taken in pieces, so that what a block reads for one fits in shared memory.
    const auto bytesFor = [](int piece) { return 2 * pixelsFor({piece, piece}) * sizeof(Rgba); };
    int piece = side;
    for (int pieces = 2; bytesFor(piece) > sharedBytesPerBlock(); ++pieces)
        piece = (side + pieces - 1) / pieces;
    const Bilateral work{
        filter.reach, {piece, piece}, falloff, filter.workingIsEncoded, job.curveOf(filter.curve)};
    const auto kernel = filter.lanes == 4 ? bilateral<true> : bilateral<false>;
    job.forEachBand(job.whole, 20.0 * side * side, [&](const Band& band) {
        kernel<<<gridFor(band.rows.size(), bilateralWidth, bilateralHeight), bilateralThreads,
                 bytesFor(piece), job.stream>>>(band, work);
    });
}
