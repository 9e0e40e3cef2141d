#include "metrics/ssimulacra2/channel.cuh"

// The blur must run the whole way along each row and column, and its five moments are too many to store. So
// one kernel runs along the rows, and keeps only the blur's state at the start of each tile. Another walks
// down each column of tiles, and takes up the rows from there. A block has a warp for each moment.
namespace texel::cuda {
namespace {

constexpr int blurRadius = math::ssimulacraRadius;
constexpr int delay = math::ssimulacraDelay;
constexpr int moments = math::ssimulacraMoments;
constexpr int blurSide = 32;
constexpr int blurThreads = blurSide * moments;
/// The columns before a tile that it loads: those that leave the blur, in whole sectors.
constexpr int lead = 12;

using Blur = math::RecursiveBlur<float>;

/// Results lie blurRadius before the tile that brings them, on both axes.
__host__ __device__ int tilesFor(int length) {
    return (length + blurRadius + blurSide - 1) / blurSide;
}

struct BlurredChannel : ScoredChannel {
    /// By tile, moment and row.
    Blur* states;

    __device__ __forceinline__ Blur& stateAt(int tile, int top) const {
        return states[(std::size_t(tile) * moments + threadIdx.x / blurSide) * tilesFor(plane.size.height) *
                          blurSide +
                      top + threadIdx.x % blurSide];
    }
};

struct BlurredChannels {
    BlurredChannel at[3 * detail::mostSsimulacraScales];
};

/// The odd pitches put a column in all banks.
union BlurMemory {
    float pixels[2][blurSide][lead + blurSide + 1];
    float blurred[moments][blurSide][blurSide + 1];
};

/// A thread's share of a tile on its way to shared memory, with zeros outside the image.
class TileInFlight {
public:
    __device__ __forceinline__ void load(const XybPlane& plane, int left, int top) {
        const int x = left - lead + column();
        const float2* first = plane.at(x, top + row());
#pragma unroll
        for (int i = 0; i < turns; ++i) {
            twos_[i] = {};
            if (has(i) && x >= 0 && x < plane.size.width && top + row() + i * rowsAtOnce < plane.size.height)
                twos_[i] = __ldg(reinterpret_cast<const float4*>(first + i * rowsAtOnce * plane.pitch));
        }
        endsEarly_ = x + 1 == plane.size.width;
    }

    __device__ __forceinline__ void land(BlurMemory& memory) const {
#pragma unroll
        for (int i = 0; i < turns; ++i) {
            if (!has(i))
                continue;
            const int y = row() + i * rowsAtOnce;
            memory.pixels[0][y][column()] = twos_[i].x;
            memory.pixels[1][y][column()] = twos_[i].y;
            memory.pixels[0][y][column() + 1] = endsEarly_ ? 0 : twos_[i].z;
            memory.pixels[1][y][column() + 1] = endsEarly_ ? 0 : twos_[i].w;
        }
    }

private:
    static constexpr int perRow = (lead + blurSide) / 2;
    static constexpr int rowsAtOnce = blurThreads / perRow;
    static constexpr int turns = (blurSide + rowsAtOnce - 1) / rowsAtOnce;

    static __device__ __forceinline__ int column() {
        return threadIdx.x % perRow * 2;
    }
    static __device__ __forceinline__ int row() {
        return threadIdx.x / perRow;
    }
    static __device__ __forceinline__ bool has(int turn) {
        return row() < rowsAtOnce && row() + turn * rowsAtOnce < blurSide;
    }

    float4 twos_[turns];
    bool endsEarly_;
};

/// This warp's moment, with a lane to a row.
__device__ __forceinline__ void blurAcross(const BlurMemory& memory, Blur& blur, float (&results)[blurSide]) {
    const int moment = threadIdx.x / blurSide;
    const float* first = &memory.pixels[moment == 1 || moment == 3][threadIdx.x % blurSide][lead - delay];
    const float* second = &memory.pixels[moment != 2][threadIdx.x % blurSide][lead - delay];
    float inputs[delay + blurSide];
#pragma unroll
    for (int i = 0; i < delay + blurSide; ++i)
        inputs[i] = moment < 2 ? first[i] : __fmul_rn(first[i], second[i]);
#pragma unroll
    for (int x = 0; x < blurSide; x += 4) {
        float drives[4];
#pragma unroll
        for (int j = 0; j < 4; ++j)
            drives[j] = inputs[x + j] + inputs[x + j + delay];
        blur.nextFour(drives, results + x);
    }
}

__global__ void __launch_bounds__(blurThreads, 6)
    findStatesAcross(const __grid_constant__ BlurredChannels channels) {
    __shared__ BlurMemory memory;
    const BlurredChannel& channel = channels.at[blockIdx.y];
    const int top = blockIdx.x * blurSide;
    if (blockIdx.x >= tilesFor(channel.plane.size.height))
        return;
    Blur blur{};
    TileInFlight next;
    next.load(channel.plane, 0, top);
#pragma unroll 1
    for (int tile = 0; tile < tilesFor(channel.plane.size.width); ++tile) {
        next.land(memory);
        __syncthreads();
        next.load(channel.plane, (tile + 1) * blurSide, top);
        channel.stateAt(tile, top) = blur;
        float unused[blurSide];
        blurAcross(memory, blur, unused);
        __syncthreads();
    }
}

/// Adds the errors of the tile whose results start at (left, top), after a barrier.
template <bool Maps>
__device__ __forceinline__ void addTileErrors(const BlurredChannel& channel, const BlurMemory& memory,
                                              int left, int top, float (&sums)[math::ssimulacraSums]) {
    constexpr int turns = (blurSide + moments - 1) / moments;
    const auto [width, height] = channel.plane.size;
    const int column = threadIdx.x % blurSide;
    const int first = min(int(threadIdx.x / blurSide) * turns, blurSide - turns);
    // The last warp has rows of the one before, and must not count them again.
    const int from = max(int(threadIdx.x / blurSide) * turns, -top) - first;
    const int to = unsigned(left + column) < unsigned(width) ? height - top - first : 0;
    const float2* centre = channel.plane.at(left + column, top + first);
    float2 centres[turns];
#pragma unroll
    for (int i = 0; i < turns; ++i, centre += channel.plane.pitch)
        centres[i] = i >= from && i < to ? __ldg(centre) : float2{};
    __syncthreads();
#pragma unroll
    for (int i = 0; i < turns; ++i) {
        float means[moments];
#pragma unroll
        for (int m = 0; m < moments; ++m)
            means[m] = memory.blurred[m][first + i][column];
        float errors[3];
        math::findSsimulacraErrors(centres[i].x, centres[i].y, means, errors);
        if (i >= from && i < to) {
            math::addSsimulacraErrors(errors, sums);
            if constexpr (Maps)
                channel.addToMap(left + column, top + first + i, errors);
        }
    }
}

template <bool Maps>
__global__ void __launch_bounds__(blurThreads, 4)
    sumErrorsDown(const __grid_constant__ BlurredChannels channels) {
    __shared__ BlurMemory memory;
    static_assert(sizeof memory <= mostSharedBytes);
    const BlurredChannel& channel = channels.at[blockIdx.y];
    if (blockIdx.x >= tilesFor(channel.plane.size.width))
        return;
    const int left = blockIdx.x * blurSide;
    const int lane = threadIdx.x % blurSide;
    auto& own = memory.blurred[threadIdx.x / blurSide];
    Blur down{};
    float inputs[delay + blurSide]{};
    float sums[math::ssimulacraSums]{};
    TileInFlight next;
    next.load(channel.plane, left, 0);
#pragma unroll 1
    for (int top = 0; top < channel.plane.size.height + blurRadius; top += blurSide) {
        Blur across = channel.stateAt(blockIdx.x, top);
        __syncthreads();
        next.land(memory);
        __syncthreads();
        float row[blurSide];
        blurAcross(memory, across, row);
        __syncthreads();
#pragma unroll
        for (int x = 0; x < blurSide; ++x)
            own[lane][x] = row[x];
        next.load(channel.plane, left, top + blurSide);
        __syncwarp();
#pragma unroll
        for (int y = 0; y < blurSide; ++y) {
            inputs[delay + y] = own[y][lane];
            own[y][lane] = down.next(inputs[delay + y] + inputs[y]);
        }
#pragma unroll
        for (int y = 0; y < delay; ++y)
            inputs[y] = inputs[blurSide + y];
        addTileErrors<Maps>(channel, memory, left - blurRadius, top - blurRadius, sums);
    }
    channel.addToTotals(sums);
}

__global__ void __launch_bounds__(256)
    mapLosses(const __grid_constant__ Pair pair, const __grid_constant__ detail::SsimulacraLosses losses) {
    const int x = blockIdx.x * 32 + threadIdx.x % 32;
    const int y = blockIdx.y * 8 + threadIdx.x / 32;
    if (x < pair.region.width && y < pair.region.height)
        store(pair.map, x, y,
              countedLanes(pair, pair.region.x + x, pair.region.y + y) != 0 ? losses.mapAt(x, y) : 0);
}

Blur* statesFor(SurveyJob& job, Size size) {
    return job.scratch<Blur>(std::size_t(tilesFor(size.width)) * moments * tilesFor(size.height) * blurSide);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::ssimulacraSumsOnCuda(cuda::SurveyJob& job, int count, float background) {
    using namespace cuda;
    const Size size = job.pair.region.size();
    const std::vector<SsimulacraScale> scales = ssimulacraScalesOf(size, count);
    double* totals = job.zeroed<double>(count * sumsPerScale);
    const XybPyramid pyramid = xybPyramidOf(job, scales, background);
    BlurredChannels channels{};
    int blurred = 0;
    SsimulacraLosses losses{.scales = count};
    for (int i = 0; i < count; ++i) {
        losses.sizes[i] = scales[i].size;
        losses.values[i] = job.pair.map ? job.zeroed<float>(scales[i].size.pixels()) : nullptr;
        for (int c = 0; c < 3; ++c) {
            const ScoredChannel channel{
                pyramid.planes[i][c],
                totals + i * sumsPerScale + c * math::ssimulacraSums,
                losses.values[i],
                {scales[i].weightOfEven(c, 0), scales[i].weightOfEven(c, 1), scales[i].weightOfEven(c, 2)}};
            if (channel.weights[0] > 0)
                channels.at[blurred++] = {channel, statesFor(job, scales[i].size)};
            else if (channel.weights[1] + channel.weights[2] > 0)
                launchDetailErrors(channel, job.stream);
        }
    }
    findStatesAcross<<<dim3(tilesFor(size.height), blurred), blurThreads, 0, job.stream>>>(channels);
    const auto down = job.pair.map ? sumErrorsDown<true> : sumErrorsDown<false>;
    down<<<dim3(tilesFor(size.width), blurred), blurThreads, 0, job.stream>>>(channels);
    if (job.pair.map)
        mapLosses<<<gridFor(size, 32, 8), 256, 0, job.stream>>>(job.pair, losses);
    return {job.read(totals, count * sumsPerScale)};
}
