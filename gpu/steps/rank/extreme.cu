#include "steps/rank/rank.h"
#include "steps/rank/sweep_pixels.cuh"

namespace texel::cuda {

namespace {

using detail::Axis;

struct LeastOfNine {
    __device__ __forceinline__ Bytes operator()(const Triple& a, const Triple& b, const Triple& c) const {
        return lesser(lesser(a.low, b.low), c.low);
    }
};

struct MostOfNine {
    __device__ __forceinline__ Bytes operator()(const Triple& a, const Triple& b, const Triple& c) const {
        return greater(greater(a.high, b.high), c.high);
    }
};

template <typename Pixels>
__host__ __device__ int lengthOf(Size size) {
    return Pixels::along == Axis::X ? size.width : size.height;
}

/// Those that a thread takes together count as one.
template <typename Pixels>
__host__ __device__ int linesOf(Size size) {
    return ((Pixels::along == Axis::X ? size.height : size.width) + Pixels::lines - 1) / Pixels::lines;
}

/// Calls use(i, pixel) for `count` pixels of a line, from `first`. Only at the ends do they need the edge
/// rule.
template <int Most, typename Pixels, typename Use>
__device__ __forceinline__ void readRun(const Pixels& pixels, int line, int first, int count, Use use) {
    constexpr bool isAcross = Pixels::along == Axis::X;
    constexpr int inFlight = Most < 16 ? Most : 16;
    const Sweep& sweep = pixels.sweep;
    const int length = lengthOf<Pixels>(sweep.source.size);
    const float across = float(line * Pixels::lines) + 0.5F;
    const auto fetch = [&](float along) {
        return pixels.fetch(isAcross ? along : across, isAcross ? across : along);
    };
    const bool isInside =
        first >= 0 && first + Most <= length && (Pixels::lines == 1 || sweep.source.gathers);
#pragma unroll
    for (int start = 0; start < Most; start += inFlight) {
        decltype(fetch(0)) fetched[inFlight];
        if (isInside) {
#pragma unroll
            for (int i = 0; i < inFlight; i += Pixels::lines) {
                const float along = float(first) + (0.5F + start + i);
                if (start + i >= count)
                    continue;
                if constexpr (Pixels::lines == 2)
                    pixels.gather(isAcross ? along : across, isAcross ? across : along, fetched + i);
                else
                    fetched[i] = fetch(along);
            }
        } else {
#pragma unroll
            for (int i = 0; i < inFlight; ++i)
                if (start + i < count)
                    fetched[i] = fetch(coordinateAtEdge(first + start + i, length, sweep.edge));
        }
#pragma unroll
        for (int i = 0; i < inFlight; ++i)
            if (start + i < count)
                use(start + i, pixels.decode(fetched[i]));
    }
}

constexpr int linesPerBlock = 32;
constexpr int chunksPerBlock = 4;

template <typename Pixels, int Chunk>
__global__ void __launch_bounds__(linesPerBlock* chunksPerBlock)
    summarise(const __grid_constant__ Sweep sweep, int chunks) {
    const Pixels pixels(sweep);
    const int lines = linesOf<Pixels>(sweep.source.size);
    const int line = blockIdx.y * linesPerBlock + threadIdx.x;
    const int chunk = blockIdx.x * chunksPerBlock + threadIdx.y;
    if (line >= lines || chunk >= chunks)
        return;
    typename Pixels::Value least;
    readRun<Chunk>(pixels, line, chunk * Chunk - sweep.radius, Chunk, [&](int i, auto pixel) {
        least = i == 0 ? Pixels::restore(pixel) : Pixels::least(least, Pixels::restore(pixel));
    });
    static_cast<typename Pixels::Kept*>(sweep.summaries)[std::size_t(chunk) * lines + line] =
        Pixels::keep(least);
}

/// A window of three is too short for a middle. `results` starts as the first four pixels.
template <typename Pixels>
__device__ __forceinline__ void sweepThrees(const Pixels& pixels, int line, int first,
                                            typename Pixels::Kept* results) {
    typename Pixels::Value values[groupWidth + 2];
#pragma unroll
    for (int i = 0; i < groupWidth; ++i)
        values[i] = Pixels::restore(results[i]);
    readRun<2>(pixels, line, first + groupWidth, 2,
               [&](int i, auto pixel) { values[groupWidth + i] = Pixels::restore(pixel); });
#pragma unroll
    for (int i = 0; i < groupWidth; ++i)
        results[i] = Pixels::keep(Pixels::least(Pixels::least(values[i], values[i + 1]), values[i + 2]));
}

/// Van Herk's method in chunks. Each window of a thread's chunk of results is an end of the chunk in which it
/// starts, a middle that they all share, and a start of what follows that.
template <typename Pixels, int Chunk>
__global__ void __launch_bounds__(linesPerBlock* chunksPerBlock, 4)
    sweepAlong(const __grid_constant__ Sweep sweep) {
    using Kept = typename Pixels::Kept;
    constexpr bool isAcross = Pixels::along == Axis::X;
    const Pixels pixels(sweep);
    const int length = lengthOf<Pixels>(sweep.source.size);
    const int lines = linesOf<Pixels>(sweep.source.size);
    const int line = blockIdx.y * linesPerBlock + threadIdx.x;
    const int chunk = blockIdx.x * chunksPerBlock + threadIdx.y;
    const int start = chunk * Chunk;
    if (line >= lines || start >= length)
        return;
    const int side = 2 * sweep.radius + 1;
    const int first = start - sweep.radius;

    Kept results[Chunk];
    readRun<Chunk>(pixels, line, first, Chunk, [&](int i, Kept pixel) { results[i] = pixel; });
    if (Chunk == groupWidth && side < Chunk) {
        sweepThrees(pixels, line, first, results);
    } else {
        auto least = Pixels::restore(results[Chunk - 1]);
        const auto take = [&](Kept pixel) { least = Pixels::least(least, Pixels::restore(pixel)); };
        int covered = Chunk;
        if (sweep.summaries) {
#pragma unroll 8
            for (; covered + Chunk <= side; covered += Chunk)
                take(static_cast<const Kept*>(
                    sweep.summaries)[std::size_t(chunk + covered / Chunk) * lines + line]);
        }
        constexpr int piece = Chunk < 16 ? 8 : 16;
#pragma unroll 1
        for (; covered < side; covered += piece)
            readRun<piece>(pixels, line, first + covered, side - covered,
                           [&](int, Kept pixel) { take(pixel); });
        const auto middle = least;
#pragma unroll
        for (int i = Chunk - 1; i >= 0; --i) {
            take(results[i]);
            results[i] = Pixels::keep(least);
        }
        least = middle;
        readRun<Chunk>(pixels, line, first + side, Chunk - 1, [&](int i, Kept pixel) {
            take(pixel);
            results[i + 1] = Pixels::keep(Pixels::least(least, Pixels::restore(results[i + 1])));
        });
    }
#pragma unroll
    for (int i = 0; i < Chunk; i += isAcross ? groupWidth : 1)
        if (start + i < length)
            pixels.put(isAcross ? start + i : line * Pixels::lines,
                       isAcross ? line * Pixels::lines : start + i, results + i);
}

/// With the longest chunk that fits in a window.
template <typename Pixels, int Chunk = Pixels::longestChunk>
void launchSweep(FilterJob& job, Sweep sweep) {
    const int side = 2 * sweep.radius + 1;
    if constexpr (Chunk > groupWidth)
        if (side < Chunk)
            return launchSweep<Pixels, Chunk / 2>(job, sweep);
    const int lines = linesOf<Pixels>(sweep.source.size);
    const int chunks = (lengthOf<Pixels>(sweep.source.size) + Chunk - 1) / Chunk;
    const dim3 block(linesPerBlock, chunksPerBlock);
    // Up to two chunks are quicker read again than summarised.
    if constexpr (Chunk == Pixels::longestChunk) {
        if (const int all = chunks + side / Chunk; side / Chunk > 2) {
            sweep.summaries = job.scratch<typename Pixels::Kept>(std::size_t(all) * lines);
            summarise<Pixels, Chunk>
                <<<gridFor({all, lines}, chunksPerBlock, linesPerBlock), block, 0, job.stream>>>(sweep, all);
        }
    }
    sweepAlong<Pixels, Chunk>
        <<<gridFor({chunks, lines}, chunksPerBlock, linesPerBlock), block, 0, job.stream>>>(sweep);
}

template <template <Axis> typename Pixels>
void launchSweeps(FilterJob& job, const KernelInput& source, const FilterJob::Between& between, int radius,
                  bool turnsOver) {
    launchSweep<Pixels<Axis::X>>(job, {source, between.target, job.whole.edge, radius, turnsOver});
    launchSweep<Pixels<Axis::Y>>(job, {between.source, job.whole.target, job.whole.edge, radius, turnsOver});
}

} // namespace
} // namespace texel::cuda

void texel::detail::extremeOnCuda(const Neighbourhood& filter, Extreme extreme, cuda::FilterJob& job) {
    using namespace cuda;
    const KernelInput& source = job.whole.source;
    const bool isMost = extreme == Extreme::Most;
    if (picksBytes(filter, job.whole) && filter.reach == 1)
        isMost ? launchSmallSquare<MostOfNine>(job) : launchSmallSquare<LeastOfNine>(job);
    else if (picksBytes(filter, job.whole))
        launchSweeps<StoredBytes>(job, source, job.between(source.size, job.pass.in), filter.reach, isMost);
    else if (source.depth == Depth::U8 && job.whole.target.depth == Depth::U8 && source.curve.gamma < 2.7F)
        launchSweeps<ShortFloats>(job, source, job.between(source.size, {Depth::U16}), filter.reach, isMost);
    else
        launchSweeps<WorkingFloats>(job, job.floatSource(), job.between(source.size), filter.reach, isMost);
}
