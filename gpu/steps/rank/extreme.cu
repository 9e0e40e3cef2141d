#include "steps/rank/bytes.cuh"
#include "steps/rank/rank.h"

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

/// One axis. The sweeps find the least value, and turn the values over for the most.
struct Sweep {
    KernelInput source;
    KernelOutput target;
    Edge edge;
    int radius;
    bool turnsOver;
    /// The least of each chunk of each line, from `radius` before its start.
    void* summaries;
};

struct StoredBytes {
    using Value = Bytes;
    using Kept = unsigned;
    static constexpr int longestChunk = 32;

    static __device__ __forceinline__ Bytes least(Bytes a, Bytes b) { return lesser(a, b); }
    static __device__ __forceinline__ unsigned keep(Bytes value) { return value.pixel(); }
    static __device__ __forceinline__ Bytes restore(unsigned kept) { return Bytes::of(kept); }
    static __device__ __forceinline__ unsigned turned(const Sweep& sweep, unsigned pixel) {
        return pixel ^ (sweep.turnsOver ? ~0U : 0);
    }
    static __device__ __forceinline__ unsigned fetch(const Sweep& sweep, float x, float y) {
        return turned(sweep, tex2D<unsigned>(sweep.source.texture, x, y));
    }
    static __device__ __forceinline__ void put(const Sweep& sweep, int x, int y, unsigned pixel) {
        store(sweep.target.surface, x, y, turned(sweep, pixel));
    }
    static __device__ __forceinline__ void putGroup(const Sweep& sweep, int group, int y, const unsigned* p) {
        store(sweep.target.surface, group, y,
              uint4{turned(sweep, p[0]), turned(sweep, p[1]), turned(sweep, p[2]), turned(sweep, p[3])});
    }
};

struct WorkingFloats {
    using Value = Rgba;
    using Kept = Rgba;
    static constexpr int longestChunk = 16;

    static __device__ __forceinline__ Rgba least(Rgba p, Rgba q) {
        return {fminf(p.r, q.r), fminf(p.g, q.g), fminf(p.b, q.b), fminf(p.a, q.a)};
    }
    static __device__ __forceinline__ Rgba keep(Rgba value) { return value; }
    static __device__ __forceinline__ Rgba restore(Rgba kept) { return kept; }
    static __device__ __forceinline__ Rgba turned(const Sweep& sweep, Rgba p) {
        return p * (sweep.turnsOver ? -1.0F : 1.0F);
    }
    static __device__ __forceinline__ Rgba fetch(const Sweep& sweep, float x, float y) {
        return turned(sweep, decodeFloats(sweep.source, tex2D<float4>(sweep.source.texture, x, y)));
    }
    static __device__ __noinline__ void put(const Sweep& sweep, int x, int y, Rgba p) {
        write(sweep.target, x, y, turned(sweep, p));
    }
    static __device__ __forceinline__ void putGroup(const Sweep& sweep, int group, int y, const Rgba* p) {
#pragma unroll
        for (int i = 0; i < groupWidth; ++i)
            put(sweep, group * groupWidth + i, y, p[i]);
    }
};

template <Axis Along>
__host__ __device__ int lengthOf(Size size) {
    return Along == Axis::X ? size.width : size.height;
}
template <Axis Along>
__host__ __device__ int linesOf(Size size) {
    return Along == Axis::X ? size.height : size.width;
}

/// Calls use(i, pixel) for `count` pixels of a line, from `first`. Only at the ends do they need the edge
/// rule.
template <typename Pixels, Axis Along, int Most, typename Use>
__device__ __forceinline__ void readRun(const Sweep& sweep, int line, int first, int count, Use use) {
    const int length = lengthOf<Along>(sweep.source.size);
    const float across = float(line) + 0.5F;
    const auto fetch = [&](float along) {
        return Along == Axis::X ? Pixels::fetch(sweep, along, across) : Pixels::fetch(sweep, across, along);
    };
    typename Pixels::Kept pixels[Most];
    if (first >= 0 && first + Most <= length) {
#pragma unroll
        for (int i = 0; i < Most; ++i)
            if (i < count)
                pixels[i] = fetch(float(first) + (0.5F + i));
    } else {
#pragma unroll
        for (int i = 0; i < Most; ++i)
            if (i < count)
                pixels[i] = fetch(coordinate(first + i, length, sweep.edge));
    }
#pragma unroll
    for (int i = 0; i < Most; ++i)
        if (i < count)
            use(i, pixels[i]);
}

constexpr int linesPerBlock = 32;
constexpr int chunksPerBlock = 4;

template <typename Pixels, Axis Along>
__global__ void __launch_bounds__(linesPerBlock* chunksPerBlock)
    summarise(const __grid_constant__ Sweep sweep, int chunks) {
    constexpr int length = Pixels::longestChunk;
    const int lines = linesOf<Along>(sweep.source.size);
    const int line = blockIdx.y * linesPerBlock + threadIdx.x;
    const int chunk = blockIdx.x * chunksPerBlock + threadIdx.y;
    if (line >= lines || chunk >= chunks)
        return;
    typename Pixels::Value least;
    readRun<Pixels, Along, length>(
        sweep, line, chunk * length - sweep.radius, length, [&](int i, auto pixel) {
            least = i == 0 ? Pixels::restore(pixel) : Pixels::least(least, Pixels::restore(pixel));
        });
    static_cast<typename Pixels::Kept*>(sweep.summaries)[std::size_t(chunk) * lines + line] =
        Pixels::keep(least);
}

/// Van Herk's method in chunks. Each window of a thread's chunk of results is an end of the chunk in which it
/// starts, a middle that they all share, and a start of what follows that.
template <typename Pixels, Axis Along, int Chunk>
__global__ void __launch_bounds__(linesPerBlock* chunksPerBlock)
    sweepAlong(const __grid_constant__ Sweep sweep) {
    using Kept = typename Pixels::Kept;
    const int length = lengthOf<Along>(sweep.source.size);
    const int lines = linesOf<Along>(sweep.source.size);
    const int line = blockIdx.y * linesPerBlock + threadIdx.x;
    const int chunk = blockIdx.x * chunksPerBlock + threadIdx.y;
    const int start = chunk * Chunk;
    if (line >= lines || start >= length)
        return;
    const int side = 2 * sweep.radius + 1;
    const int first = start - sweep.radius;

    Kept results[Chunk];
    readRun<Pixels, Along, Chunk>(sweep, line, first, Chunk, [&](int i, Kept pixel) { results[i] = pixel; });
    auto least = Pixels::restore(results[Chunk - 1]);
    const auto take = [&](Kept pixel) { least = Pixels::least(least, Pixels::restore(pixel)); };
#pragma unroll 8
    for (int i = 1; i < side / Chunk; ++i)
        take(static_cast<const Kept*>(sweep.summaries)[std::size_t(chunk + i) * lines + line]);
    readRun<Pixels, Along, Chunk>(sweep, line, first + side / Chunk * Chunk, side % Chunk,
                                  [&](int, Kept pixel) { take(pixel); });
    const auto middle = least;
#pragma unroll
    for (int i = Chunk - 1; i >= 0; --i) {
        take(results[i]);
        results[i] = Pixels::keep(least);
    }
    least = middle;
    readRun<Pixels, Along, Chunk - 1>(sweep, line, first + side, Chunk - 1, [&](int i, Kept pixel) {
        take(pixel);
        results[i + 1] = Pixels::keep(Pixels::least(least, Pixels::restore(results[i + 1])));
    });

    constexpr int run = Along == Axis::X && Chunk >= groupWidth ? groupWidth : 1;
#pragma unroll
    for (int i = 0; i < Chunk; i += run) {
        if (start + i >= length)
            break;
        if constexpr (run > 1)
            Pixels::putGroup(sweep, (start + i) / groupWidth, line, results + i);
        else
            Pixels::put(sweep, Along == Axis::X ? start + i : line, Along == Axis::X ? line : start + i,
                        results[i]);
    }
}

/// With the longest chunk that fits in a window.
template <typename Pixels, Axis Along, int Chunk = Pixels::longestChunk>
void launchSweep(FilterJob& job, Sweep sweep) {
    const int side = 2 * sweep.radius + 1;
    if constexpr (Chunk > 2)
        if (side < Chunk)
            return launchSweep<Pixels, Along, Chunk / 2>(job, sweep);
    const int lines = linesOf<Along>(sweep.source.size);
    const int chunks = (lengthOf<Along>(sweep.source.size) + Chunk - 1) / Chunk;
    const dim3 block(linesPerBlock, chunksPerBlock);
    if (const int all = chunks + side / Chunk; side / Chunk > 1) {
        sweep.summaries = job.scratch<typename Pixels::Kept>(std::size_t(all) * lines);
        summarise<Pixels, Along>
            <<<gridFor({all, lines}, chunksPerBlock, linesPerBlock), block, 0, job.stream>>>(sweep, all);
    }
    sweepAlong<Pixels, Along, Chunk>
        <<<gridFor({chunks, lines}, chunksPerBlock, linesPerBlock), block, 0, job.stream>>>(sweep);
}

template <typename Pixels>
void launchSweeps(FilterJob& job, const KernelInput& source, const FilterJob::Between& between, int radius,
                  bool turnsOver) {
    launchSweep<Pixels, Axis::X>(job, {source, between.target, job.whole.edge, radius, turnsOver});
    launchSweep<Pixels, Axis::Y>(job, {between.source, job.whole.target, job.whole.edge, radius, turnsOver});
}

} // namespace

} // namespace texel::cuda

void texel::detail::extremeOnCuda(const Neighbourhood& filter, Extreme extreme, cuda::FilterJob& job) {
    using namespace cuda;
    const Size size = job.whole.source.size;
    const bool isMost = extreme == Extreme::Most;
    if (!picksBytes(filter, job.whole))
        launchSweeps<WorkingFloats>(job, job.floatSource(), job.between(size), filter.reach, isMost);
    else if (filter.reach > 1)
        launchSweeps<StoredBytes>(job, job.whole.source, job.between(size, job.pass.in), filter.reach,
                                  isMost);
    else if (isMost)
        launchSmallSquare<MostOfNine>(job);
    else
        launchSmallSquare<LeastOfNine>(job);
}
