// Medians of wide squares. A block ranks all the values that its tile's squares cover (Weiss 2025). For each
// 32 of those in turn, one word says which lie in reach of a column and another of a row, so the bits that
// both have count a square's values among them.
#pragma once

#include "runtime/cuda/filter_job.h"
#include "runtime/cuda/kernels/tile.cuh"
#include "steps/rank/network.h"

namespace texel::cuda {

constexpr int rankedSide = 64;
constexpr int rankedPixels = rankedSide * rankedSide;
/// A thread has 4 x 4 pixels of the tile, and one digit of the sort.
constexpr int rankingThreads = 256;
constexpr int rankingWarps = rankingThreads / 32;
constexpr int wordsAtOnce = 32;

struct alignas(8) Ranked {
    unsigned key;
    /// From the corner of what the tile covers.
    std::uint16_t x, y;
};

union RankingMemory {
    struct {
        unsigned counts[rankingWarps][256];
        unsigned ofWarps[rankingWarps];
    } sort;
    /// The columns, and then the rows.
    alignas(16) unsigned words[wordsAtOnce][2 * rankedSide];
};

/// One pass of a stable radix sort, by the byte at `shift`. Each warp has a run of the values.
__device__ __forceinline__ void sortByDigit(const Ranked* from, Ranked* to, int count, int shift,
                                            RankingMemory& memory) {
    auto& [counts, ofWarps] = memory.sort;
    const int warp = threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    const int share = (count + rankingThreads - 1) / rankingThreads * 32;
    const int end = min((warp + 1) * share, count);
    for (auto& ofWarp : counts)
        ofWarp[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 4
    for (int i = warp * share + lane; i < end; i += 32)
        atomicAdd(&counts[warp][from[i].key >> shift & 255], 1);
    __syncthreads();

    unsigned ofDigit = 0;
    for (const auto& ofWarp : counts)
        ofDigit += ofWarp[threadIdx.x];
    unsigned upToDigit = ofDigit;
    for (int distance = 1; distance < 32; distance *= 2)
        if (const unsigned before = __shfl_up_sync(~0U, upToDigit, distance); lane >= distance)
            upToDigit += before;
    if (lane == 31)
        ofWarps[warp] = upToDigit;
    __syncthreads();
    unsigned place = upToDigit - ofDigit;
    for (int i = 0; i < warp; ++i)
        place += ofWarps[i];
    for (auto& ofWarp : counts)
        ofWarp[threadIdx.x] = std::exchange(place, place + ofWarp[threadIdx.x]);
    __syncthreads();

    constexpr int inFlight = 4;
    for (int first = warp * share; first < end; first += 32 * inFlight) {
        Ranked values[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i)
            values[i] = from[min(first + 32 * i + lane, end - 1)];
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            const bool isInside = first + 32 * i + lane < end;
            const unsigned digit = values[i].key >> shift & 255;
            const unsigned alike = __match_any_sync(~0U, digit) & __ballot_sync(~0U, isInside);
            const unsigned own = counts[warp][digit] + __popc(alike & ((1U << lane) - 1));
            __syncwarp();
            if (isInside)
                to[own] = values[i];
            if (alike >> lane == 1)
                counts[warp][digit] = own + 1;
            __syncwarp();
        }
    }
    __syncthreads();
}

/// Bit i of lane j becomes bit j of lane i.
__device__ __forceinline__ unsigned transposedBits(unsigned bits) {
    unsigned lowHalves = 0xffff;
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2, lowHalves ^= lowHalves << distance) {
        const unsigned other = __shfl_xor_sync(~0U, bits, distance);
        bits = (threadIdx.x & distance) != 0 ? (bits & ~lowHalves) | (other >> distance & lowHalves)
                                             : (bits & lowHalves) | (other << distance & ~lowHalves);
    }
    return bits;
}

__device__ __forceinline__ void fillWords(const Ranked* sorted, int count, int radius,
                                          RankingMemory& memory) {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int turn = 0; turn < wordsAtOnce / rankingWarps; ++turn) {
        const int word = turn * rankingWarps + threadIdx.x / 32;
        const bool isInside = 32 * word + lane < count;
        const Ranked value = sorted[min(32 * word + lane, count - 1)];
#pragma unroll
        for (int axis = 0; axis < 2; ++axis) {
            const int place = axis == 0 ? value.x : value.y;
            const std::uint64_t reached =
                isInside ? ~0ULL >> max(rankedSide - 1 - place, 0) & ~0ULL << max(place - 2 * radius, 0) : 0;
            memory.words[word][axis * rankedSide + lane] = transposedBits(unsigned(reached));
            memory.words[word][axis * rankedSide + 32 + lane] = transposedBits(unsigned(reached >> 32));
        }
    }
}

/// Which of the words' values is the `wanted`th in a pixel's square, counted from 1.
inline __device__ __noinline__ int placeAmongWords(const RankingMemory& memory, int x, int y, int wanted) {
    for (int word = 0;; ++word) {
        unsigned bits = memory.words[word][x] & memory.words[word][rankedSide + y];
        if (__popc(bits) >= wanted) {
            for (; wanted > 1; --wanted)
                bits &= bits - 1;
            return 32 * word + __ffs(int(bits)) - 1;
        }
        wanted -= __popc(bits);
    }
}

__device__ __forceinline__ void findMedians(const Ranked* sorted, int count, int radius,
                                            RankingMemory& memory, Ranked* medians) {
    const int left = threadIdx.x % (rankedSide / 4) * 4;
    const int top = threadIdx.x / (rankedSide / 4) * 4;
    int wanted[16];
    for (int& each : wanted)
        each = 2 * radius * (radius + 1) + 1;
    for (int first = 0, open = 16; __syncthreads_or(open); first += 32 * wordsAtOnce) {
        fillWords(sorted + first, count - first, radius, memory);
        __syncthreads();
        if (open == 0)
            continue;
        int found[16]{};
#pragma unroll 2
        for (const auto& word : memory.words) {
            const auto columns =
                math::sameBits<std::array<unsigned, 4>>(*reinterpret_cast<const uint4*>(word + left));
            const auto rows = math::sameBits<std::array<unsigned, 4>>(
                *reinterpret_cast<const uint4*>(word + rankedSide + top));
#pragma unroll
            for (int i = 0; i < 16; ++i)
                found[i] += __popc(columns[i % 4] & rows[i / 4]);
        }
#pragma unroll
        for (int i = 0; i < 16; ++i) {
            if (const int x = left + i % 4, y = top + i / 4; wanted[i] > 0 && found[i] >= wanted[i]) {
                medians[y * rankedSide + x] = sorted[first + placeAmongWords(memory, x, y, wanted[i])];
                --open;
            }
            wanted[i] -= found[i];
        }
    }
}

/// What a block needs: two lists to sort between, and the medians of each lane.
__host__ __device__ inline int rankingScratchFor(int radius) {
    return 2 * (rankedSide + 2 * radius) * (rankedSide + 2 * radius) + 4 * rankedPixels;
}

/// Keys of fewer than 32 bits are stored levels.
__global__ void __launch_bounds__(rankingThreads, 3)
    rankTiles(const __grid_constant__ Band band, int radius, int keyBits, Ranked* scratch) {
    __shared__ RankingMemory memory;
    const int side = rankedSide + 2 * radius;
    const int count = side * side;
    Ranked* const lists = scratch + std::size_t(blockIdx.x) * rankingScratchFor(radius);
    Ranked* const medians = lists + 2 * count;
    const TileReader reader(band.source, band.edge);
    const int across = (band.rows.width + rankedSide - 1) / rankedSide;
    for (int tile = blockIdx.x; tile / across * rankedSide < band.rows.height; tile += gridDim.x) {
        const int left = tile % across * rankedSide;
        const int top = band.rows.y + tile / across * rankedSide;
        for (int lane = 0; lane < band.lanes; ++lane) {
            reader.read({left - radius, top - radius, side, side}, [&](int x, int y, Rgba p) {
                const float value = laneOf(p, lane);
                lists[y * side + x] = {keyBits < 32 ? __float2uint_rn(value * band.source.unit)
                                                    : math::rankKey(value),
                                       std::uint16_t(x), std::uint16_t(y)};
            });
            int current = 0;
            for (int shift = 0; shift < keyBits; shift += 8, current = count - current)
                sortByDigit(lists + current, lists + count - current, count, shift, memory);
            findMedians(lists + current, count, radius, memory, medians + lane * rankedPixels);
        }
        for (int i = threadIdx.x; i < rankedPixels; i += rankingThreads) {
            const auto of = [&](int lane) {
                const unsigned key = medians[min(lane, band.lanes - 1) * rankedPixels + i].key;
                return keyBits < 32 ? float(key) * band.source.perUnit : math::valueOfRankKey(key);
            };
            if (const int x = left + i % rankedSide, y = top + i / rankedSide;
                x < band.rows.right() && y < band.rows.bottom())
                write(band.target, x, y, completed({of(0), of(1), of(2), of(3)}, band.lanes));
        }
    }
}

inline void medianByRanking(const detail::Neighbourhood& filter, FilterJob& job) {
    const int radius = filter.reach;
    const KernelInput& source = job.whole.source;
    const int keyBits = filter.picksStored ? 8 * source.sampleBytes : 32;
    const auto blocksFor = [](const Band& band) {
        const dim3 tiles = gridFor(band.rows.size(), rankedSide, rankedSide);
        return std::min(int(tiles.x * tiles.y), 3 * multiprocessorCount());
    };
    Ranked* scratch = job.scratch<Ranked>(std::size_t(blocksFor(job.whole)) * rankingScratchFor(radius));
    job.forEachBand(
        job.whole, 0.25 * rankingScratchFor(radius),
        [&](const Band& band) {
            rankTiles<<<blocksFor(band), rankingThreads, 0, job.stream>>>(band, radius, keyBits, scratch);
        },
        rankedSide);
}

} // namespace texel::cuda
