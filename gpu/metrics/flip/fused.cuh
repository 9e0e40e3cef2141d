// FLIP in one kernel, for the usual filters. Its filtered rows never leave the multiprocessor.
#pragma once

#include "metrics/flip/round.cuh"

namespace texel::cuda {

// The radii at the usual 67 pixels per degree. Narrower filters are filled up with zeros.
constexpr int fusedRadius = 10;
constexpr int featureRadius = 9;
/// Of luminance and red-green, whose further weights are below 0.000002.
constexpr int sharpRadius = 5;

/// A block has a thread for each of so many columns, in each image.
constexpr int fusedWidth = 128;
constexpr int fusedThreads = 2 * fusedWidth;
constexpr int fusedColumns = fusedWidth - 2 * fusedRadius;
/// As many as leave room for two blocks in 64 KB.
constexpr int fusedRows = 4;
/// Outputs side by side that a thread makes.
constexpr int fusedRun = 4;

/// From the centre on. The edge's are the negatives of those before the centre, and all others the same.
struct FusedWeights {
    float colorAcross[4][fusedRadius + 1];
    float colorDown[4][fusedRadius + 1];
    float smooth[featureRadius + 1];
    float edge[featureRadius + 1];
    float point[featureRadius + 1];
};

/// An image's rows after the way down: four colours, and luminance under three filters. Both paddings keep
/// a warp's reads in different banks.
struct alignas(16) FusedRows {
    enum { smooth = 4, edge, point, count };
    float at[count][fusedRows][fusedColumns + 32];
};
static_assert(sizeof(FusedRows) / 4 % 32 == 16);

// A source fetches a pixel well before it is asked for its flipOpponents().

struct Srgb8Source {
    using Fetched = unsigned;
    static __device__ __forceinline__ unsigned fetch(const MeasuredSource& image, int x, int y) {
        return tex2D<unsigned>(image.source.texture, float(x) + 0.5F, float(y) + 0.5F);
    }
    static __device__ __forceinline__ Rgba opponentsOf(const MeasuredSource&, unsigned texel,
                                                       const FlipRound& round) {
        const float scale = float(texel >> 24) * (1.0F / (255 * 255));
        const float behind = round.ground - round.ground * 255 * scale;
        const auto light = [&](int shift) {
            return math::decodeSrgb<FastMaths>(float(texel >> shift & 255) * scale + behind);
        };
        return math::flipOpponents({light(0), light(8), light(16), 1});
    }
};

/// Three floats or four.
struct FloatSource {
    using Fetched = float4;
    static __device__ __forceinline__ float4 fetch(const MeasuredSource& image, int x, int y) {
        return tex2D<float4>(image.source.texture, float(x) + 0.5F, float(y) + 0.5F);
    }
    static __device__ __forceinline__ Rgba opponentsOf(const MeasuredSource& image, float4 p,
                                                       const FlipRound& round) {
        return round.opponentsOf(image,
                                 math::finitePart({p.x, p.y, p.z, image.source.channels == 4 ? p.w : 1}));
    }
};

struct AnySource {
    using Fetched = Rgba;
    static __device__ __forceinline__ Rgba fetch(const MeasuredSource& image, int x, int y) {
        return fetchStored(image.source, x, y);
    }
    static __device__ __forceinline__ Rgba opponentsOf(const MeasuredSource& image, Rgba p,
                                                       const FlipRound& round) {
        return round.opponentsOf(image, p);
    }
};

/// Filters with one input share these sums of mirrored taps.
template <int Radius, int Sign = 1>
__device__ __forceinline__ float mirroredSum(const float* centre, const float* weights) {
    float sum = Sign > 0 ? *centre * weights[0] : (centre[1] - centre[-1]) * weights[1];
#pragma unroll
    for (int i = Sign > 0 ? 1 : 2; i <= Radius; ++i)
        sum += (Sign > 0 ? centre[i] + centre[-i] : centre[i] - centre[-i]) * weights[i];
    return sum;
}

/// A thread's column: luminance, red-green and blue-yellow of the rows that a batch reads.
using FusedColumn = float[3][2 * fusedRadius + fusedRows];

__device__ __forceinline__ void filterColumn(const FusedColumn& column, const FusedWeights& weights,
                                             FusedRows& rows) {
#pragma unroll
    for (int row = 0; row < fusedRows; ++row) {
        const auto centre = [&](int channel) { return &column[channel][fusedRadius + row]; };
        const auto put = [&](int plane, float value) {
            rows.at[plane][row][threadIdx.x % fusedWidth] = value;
        };
        put(0, mirroredSum<sharpRadius>(centre(0), weights.colorDown[0]));
        put(1, mirroredSum<sharpRadius>(centre(1), weights.colorDown[1]));
        put(2, mirroredSum<fusedRadius>(centre(2), weights.colorDown[2]));
        put(3, mirroredSum<fusedRadius>(centre(2), weights.colorDown[3]));
        put(FusedRows::smooth, mirroredSum<featureRadius>(centre(0), weights.smooth));
        put(FusedRows::edge, mirroredSum<featureRadius, -1>(centre(0), weights.edge));
        put(FusedRows::point, mirroredSum<featureRadius>(centre(0), weights.point));
    }
}

/// The way across, for a run of one image.
__device__ __forceinline__ void lookAlong(const FusedRows& rows, int row, int start,
                                          const FusedWeights& weights,
                                          math::FlipLook<float> (&looks)[fusedRun]) {
    float colors[fusedRun][4];
    float features[fusedRun][4];
#pragma unroll
    for (int plane = 0; plane < FusedRows::count; ++plane) {
        float values[fusedRun + 2 * fusedRadius];
#pragma unroll
        for (int i = 0; i < fusedRun + 2 * fusedRadius; i += 4) {
            const auto four = *reinterpret_cast<const float4*>(&rows.at[plane][row][start + i]);
            values[i] = four.x;
            values[i + 1] = four.y;
            values[i + 2] = four.z;
            values[i + 3] = four.w;
        }
#pragma unroll
        for (int i = 0; i < fusedRun; ++i) {
            const float* centre = values + fusedRadius + i;
            if (plane < 2) {
                colors[i][plane] = mirroredSum<sharpRadius>(centre, weights.colorAcross[plane]);
            } else if (plane < 4) {
                colors[i][plane] = mirroredSum<fusedRadius>(centre, weights.colorAcross[plane]);
            } else if (plane == FusedRows::smooth) {
                features[i][0] = mirroredSum<featureRadius, -1>(centre, weights.edge);
                features[i][2] = mirroredSum<featureRadius>(centre, weights.point);
            } else {
                features[i][plane == FusedRows::edge ? 1 : 3] =
                    mirroredSum<featureRadius>(centre, weights.smooth);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < fusedRun; ++i)
        looks[i] = math::flipLook<FastMaths>(colors[i], features[i]);
}

/// Neighbouring threads take the same run in the two images, and each compares half of it.
__device__ __forceinline__ float sumOverRows(const Pair& pair, const FusedRows (&rows)[2],
                                             const FusedWeights& weights, const FlipRound& round,
                                             int stripTop, int top, int bottom) {
    constexpr int runs = fusedColumns / fusedRun;
    if (threadIdx.x / 32 * 32 >= 2 * runs * fusedRows)
        return 0;
    const int side = threadIdx.x % 2;
    const int row = threadIdx.x / 2 / runs;
    const int start = threadIdx.x / 2 % runs * fusedRun;
    math::FlipLook<float> looks[fusedRun];
    lookAlong(rows[side], min(row, fusedRows - 1), start, weights, looks);
    float sum = 0;
#pragma unroll
    for (int i = 0; i < fusedRun; i += 2) {
        const math::FlipLook<float> own = side == 0 ? looks[i] : looks[i + 1];
        const math::FlipLook<float> given = side == 0 ? looks[i + 1] : looks[i];
        const auto swap = [](float value) { return __shfl_xor_sync(~0U, value, 1); };
        const float error =
            math::flipError<FastMaths>(own, {{swap(given.lab[0]), swap(given.lab[1]), swap(given.lab[2])},
                                             swap(given.edge),
                                             swap(given.point)});
        const int x = blockIdx.x * fusedColumns + start + i + side;
        if (const int y = top + row; row < fusedRows && x < pair.region.width && y < bottom)
            sum += round.record(pair, error, y * pair.region.width + x, x, stripTop + y);
    }
    return sum;
}

/// A thread walks down `blockRows` of a column, with the rows within reach in its registers.
template <typename Source>
__global__ void __launch_bounds__(fusedThreads, 2)
    fusedFlip(const __grid_constant__ Pair pair, const __grid_constant__ FusedWeights weights,
              const __grid_constant__ FlipRound round, int stripTop, int stripHeight, int blockRows,
              double* total) {
    __shared__ FusedRows rows[2];
    static_assert(sizeof rows <= mostSharedBytes);
    // Known to be the same in a whole warp, it can choose the texture.
    const int side = __shfl_sync(~0U, threadIdx.x / fusedWidth, 0);
    const MeasuredSource& image = side == 0 ? pair.a : pair.b;
    const Rect& region = pair.region;
    const int x =
        clampedTo(blockIdx.x * fusedColumns - fusedRadius + threadIdx.x % fusedWidth, region.x, region.width);
    const int first = blockIdx.y * blockRows;
    const int bottom = min(first + blockRows, stripHeight);

    typename Source::Fetched next[fusedRows];
    const auto fetchFor = [&](int top) {
#pragma unroll
        for (int i = 0; i < fusedRows; ++i)
            next[i] =
                Source::fetch(image, x, clampedTo(stripTop + top + fusedRadius + i, region.y, region.height));
    };
    FusedColumn column{};
    float sum = 0;
    fetchFor(first - 2 * fusedRadius);
#pragma unroll 1
    for (int top = first - 2 * fusedRadius; top < bottom; top += fusedRows) {
#pragma unroll
        for (int i = 0; i < 2 * fusedRadius * 3; ++i)
            column[i % 3][i / 3] = column[i % 3][i / 3 + fusedRows];
#pragma unroll
        for (int i = 0; i < fusedRows; ++i) {
            const Rgba p = Source::opponentsOf(image, next[i], round);
            column[0][2 * fusedRadius + i] = p.r;
            column[1][2 * fusedRadius + i] = p.g;
            column[2][2 * fusedRadius + i] = p.b;
        }
        fetchFor(top + fusedRows);
        if (top < first)
            continue;
        __syncthreads();
        filterColumn(column, weights, rows[side]);
        __syncthreads();
        sum += sumOverRows(pair, rows, weights, round, stripTop, top, bottom);
    }
    addToTotal(total, sum);
}

} // namespace texel::cuda
