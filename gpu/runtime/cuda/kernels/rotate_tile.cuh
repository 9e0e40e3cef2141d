// A block's tile of a rotated image, and the patch of the source that it reads.
#pragma once

#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda::rotation {

constexpr int tileWidth = 32;
/// A thread makes a group of pixels in a row.
constexpr int threadsPerRow = tileWidth / groupWidth;

/// The part of the source that any tile reads, seen from its first pixel.
struct Footprint {
    Footprint(const math::Rotation& rotation, int tileHeight, int taps)
        : cosine(float(rotation.cosine)), sine(float(rotation.sine)) {
        constexpr double slack = 0.001;
        const auto along = [&](double across, double down, double& low, int& length) {
            across *= tileWidth - 1;
            down *= tileHeight - 1;
            low = std::min(across, 0.0) + std::min(down, 0.0) - slack - (taps / 2 - 1);
            length = int(std::abs(across) + std::abs(down) + 2 * slack) + 1 + taps;
        };
        along(rotation.cosine, rotation.sine, lowX, size.width);
        along(-rotation.sine, rotation.cosine, lowY, size.height);
    }

    float cosine, sine;
    double lowX, lowY;
    Size size;
};

/// A footprint in its place. Its corner is found in double; positions within it are small enough for floats.
struct Patch {
    __device__ __forceinline__ Patch(const math::Rotation& rotation, const Footprint& shape, int tileHeight)
        : footprint(shape) {
        const double x = rotation.sourceX(blockIdx.x * tileWidth, blockIdx.y * tileHeight) - 0.5;
        const double y = rotation.sourceY(blockIdx.x * tileWidth, blockIdx.y * tileHeight) - 0.5;
        left = __double2int_rd(x + shape.lowX);
        top = __double2int_rd(y + shape.lowY);
        originX = float(x - left);
        originY = float(y - top);
    }

    __device__ __forceinline__ bool misses(Size size) const {
        return left >= size.width || top >= size.height || left + footprint.size.width <= 0 ||
               top + footprint.size.height <= 0;
    }
    __device__ __forceinline__ bool liesWithin(Size size) const {
        return left >= 0 && top >= 0 && left + footprint.size.width <= size.width &&
               top + footprint.size.height <= size.height;
    }
    /// Of a pixel of the tile, in units where the centres of the patch's pixels are whole.
    __device__ __forceinline__ float2 position(float x, float y) const {
        return {originX + y * footprint.sine + x * footprint.cosine,
                originY + y * footprint.cosine - x * footprint.sine};
    }

    const Footprint& footprint;
    float originX, originY;
    int left, top;
};

/// A position as a pixel and the way to the next, from 0 to 1 inclusive. Conversions are slower.
struct Split {
    __device__ __forceinline__ explicit Split(float position) {
        const float biased = __fadd_rd(position, roundingBias);
        index = __float_as_int(biased) & 0xff;
        whole = biased - roundingBias;
        fraction = position - whole;
    }

    int index;
    float whole, fraction;
};

__device__ __forceinline__ Rgba lower(Rgba p, Rgba q) {
    return {fminf(p.r, q.r), fminf(p.g, q.g), fminf(p.b, q.b), fminf(p.a, q.a)};
}

__device__ __forceinline__ Rgba higher(Rgba p, Rgba q) {
    return {fmaxf(p.r, q.r), fmaxf(p.g, q.g), fmaxf(p.b, q.b), fmaxf(p.a, q.a)};
}

/// For the rare case, in few registers.
template <typename Fetch>
__device__ __forceinline__ math::Bounds boundsOf(math::Reach reach, Fetch fetch) {
    math::Bounds bounds;
#pragma unroll 1
    for (int y = reach.top; y <= reach.bottom; ++y)
#pragma unroll 1
        for (int x = reach.left; x <= reach.right; ++x)
            bounds = {lower(bounds.low, fetch(x, y)), higher(bounds.high, fetch(x, y))};
    return bounds;
}

/// Side by side, a thread's pixels take one store. Interleaved, neighbouring threads read close together.
enum class Order { SideBySide, Interleaved };

/// Calls `sample(x)` for this thread's pixels in row `y`, and writes what it returns.
template <Order O, typename Sample>
__device__ __forceinline__ void fillRow(const KernelOutput& target, int y, Sample sample) {
    const int member = threadIdx.x % threadsPerRow;
    Rgba pixels[groupWidth];
#pragma unroll
    for (int i = 0; i < groupWidth; ++i)
        pixels[i] = sample(O == Order::SideBySide ? float(member * groupWidth) + float(i)
                                                  : float(member) + float(i * threadsPerRow));
    if constexpr (O == Order::SideBySide) {
        if (const int group = blockIdx.x * threadsPerRow + member;
            group * groupWidth < target.size.width && y < target.size.height)
            writeGroup(target, group, y, pixels);
    } else {
#pragma unroll
        for (int i = 0; i < groupWidth; ++i) {
            const int x = blockIdx.x * tileWidth + member + i * threadsPerRow;
            if (x < target.size.width && y < target.size.height)
                write(target, x, y, pixels[i]);
        }
    }
}

__device__ __forceinline__ void clearRow(const KernelOutput& target, int y) {
    const int shift = target.channels == 1 ? 0 : target.holdsHalves ? 1 : int(target.depth);
    const int perStore = 4 >> shift;
    for (int x = threadIdx.x % threadsPerRow * perStore; x < tileWidth; x += threadsPerRow * perStore)
        if (const int column = blockIdx.x * tileWidth + x;
            column < target.size.width && y < target.size.height)
            surf2Dwrite(uint4{}, target.surface, column * 4 << shift, y);
}

/// Decodes the patch, of at most `Side` pixels a side, into pixels[indexOf(column, row)]. Eight neighbouring
/// threads take 4 x 2 pixels if `InBricks`, and otherwise a row of them.
template <int Threads, int Side, bool InBricks, Depth D, typename Index>
__device__ __forceinline__ void decodePatch(const KernelInput& source, Edge edge, const Patch& patch,
                                            Rgba* pixels, Index indexOf) {
    constexpr int columns = 16;
    constexpr int rows = Threads / columns;
    constexpr int turnsAcross = (Side + columns - 1) / columns;
    constexpr int turnsDown = (Side + rows - 1) / rows;
    const int thread = threadIdx.x;
    const Reader<D> reader(source, thread, Threads);
    const int column = InBricks ? thread % 4 + thread % 32 / 8 * 4 : thread % columns;
    const int row = InBricks ? thread / 4 % 2 + thread / 32 * 2 : thread / columns;
    float across[turnsAcross];
    float down[turnsDown];
    const auto locate = [&](auto coordinateOf) {
#pragma unroll
        for (int i = 0; i < turnsAcross; ++i)
            across[i] = coordinateOf(patch.left + column, columns * i, source.size.width);
#pragma unroll
        for (int i = 0; i < turnsDown; ++i)
            down[i] = coordinateOf(patch.top + row, rows * i, source.size.height);
    };
    if (patch.liesWithin(source.size))
        locate([](int first, int offset, int) { return float(first) + (float(offset) + 0.5F); });
    else
        locate([&](int first, int offset, int length) { return coordinate(first + offset, length, edge); });

    // No patch is narrower, or lower, than its tile is high.
    const auto eachPixel = [&](auto use) {
#pragma unroll
        for (int j = 0; j < turnsDown; ++j)
#pragma unroll
            for (int i = 0; i < turnsAcross; ++i)
                if ((i < 1 || column + columns * i < patch.footprint.size.width) &&
                    (j < 2 || row + rows * j < patch.footprint.size.height))
                    use(i, j);
    };
    Texel<D> texels[turnsDown][turnsAcross];
    eachPixel([&](int i, int j) { texels[j][i] = reader.fetch(across[i], down[j]); });
    __syncthreads();
    Rgba* mine = pixels + indexOf(column, row);
    eachPixel([&](int i, int j) { mine[indexOf(columns * i, rows * j)] = reader.decode(texels[j][i]); });
    __syncthreads();
}

} // namespace texel::cuda::rotation
