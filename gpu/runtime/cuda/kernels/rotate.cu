#include "runtime/cuda/kernels/pixels.cuh"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

namespace texel::cuda {
namespace {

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

/// Side by side, a thread's pixels take one store. Interleaved, neighbouring threads read neighbouring
/// pixels.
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
    const int shift = target.channels == 1 ? 0 : int(target.depth);
    const int perStore = 4 >> shift;
    for (int x = threadIdx.x % threadsPerRow * perStore; x < tileWidth; x += threadsPerRow * perStore)
        if (const int column = blockIdx.x * tileWidth + x;
            column < target.size.width && y < target.size.height)
            surf2Dwrite(uint4{}, target.surface, column * 4 << shift, y);
}

constexpr int nearestRows = 32;

template <Depth D>
__global__ void __launch_bounds__(nearestRows* threadsPerRow)
    rotateNearest(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ detail::Rotate rotate) {
    const Reader<D> reader(source, threadIdx.x, nearestRows * threadsPerRow);
    __syncthreads();
    const int y = blockIdx.y * nearestRows + threadIdx.x / threadsPerRow;
    fillRow<Order::Interleaved>(target, y, [&](float column) {
        const int x = blockIdx.x * tileWidth + int(column);
        const auto nearest = [&](double position, int length) {
            return coordinate(__double2int_rd(position + math::nearestNudge), length, rotate.edge);
        };
        return reader.decode(reader.fetch(nearest(rotate.rotation.sourceX(x, y), source.size.width),
                                          nearest(rotate.rotation.sourceY(x, y), source.size.height)));
    });
}

/// A thread takes several rows of the tile, so that less of its time goes to finding the patch.
constexpr int bilinearThreads = 128;
constexpr int bilinearRows = 64;

/// Four taps are too few to repay a trip through shared memory.
template <Depth D>
__global__ void __launch_bounds__(bilinearThreads)
    rotateBilinear(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                   const __grid_constant__ detail::Rotate rotate,
                   const __grid_constant__ Footprint footprint) {
    const Patch patch(rotate.rotation, footprint, bilinearRows);
    const auto eachRow = [&](auto use) {
#pragma unroll 1
        for (int row = threadIdx.x / threadsPerRow; row < bilinearRows;
             row += bilinearThreads / threadsPerRow)
            use(float(row), blockIdx.y * bilinearRows + row);
    };
    if (rotate.edge == Edge::Transparent && patch.misses(source.size))
        return eachRow([&](float, int y) { clearRow(target, y); });
    const Reader<D> reader(source, threadIdx.x, bilinearThreads);
    __syncthreads();

    struct Square {
        Texel<D> upperLeft, upperRight, lowerLeft, lowerRight;
    };
    const auto fill = [&](auto squareAt) {
        eachRow([&](float row, int y) {
            fillRow<Order::SideBySide>(target, y, [&](float column) {
                const float2 position = patch.position(column, row);
                const Split across(position.x);
                const Split down(position.y);
                const Square square = squareAt(across, down);
                const float both = across.fraction * down.fraction;
                const float right = across.fraction - both;
                return reader.weighted(square.upperLeft, 1 - down.fraction - right) +
                       reader.weighted(square.upperRight, right) +
                       reader.weighted(square.lowerLeft, down.fraction - both) +
                       reader.weighted(square.lowerRight, both);
            });
        });
    };
    const auto fetched = [&](float2 u, float2 v) {
        return Square{reader.fetch(u.x, v.x), reader.fetch(u.y, v.x), reader.fetch(u.x, v.y),
                      reader.fetch(u.y, v.y)};
    };
    if (!patch.liesWithin(source.size) || (D == Depth::U8 && !source.gathers))
        return fill([&](Split across, Split down) {
            const auto two = [&](int first, int length) {
                return float2{coordinate(first, length, rotate.edge),
                              coordinate(first + 1, length, rotate.edge)};
            };
            return fetched(two(patch.left + across.index, source.size.width),
                           two(patch.top + down.index, source.size.height));
        });
    fill([&](Split across, Split down) {
        // Where the four pixels meet.
        const float u = float(patch.left + 1) + across.whole;
        const float v = float(patch.top + 1) + down.whole;
        if constexpr (D == Depth::U8) {
            const auto texels = tex2Dgather<uint4>(source.texture, u, v, 0);
            return Square{texels.w, texels.z, texels.x, texels.y};
        } else {
            return fetched({u - 0.5F, u + 0.5F}, {v - 0.5F, v + 0.5F});
        }
    });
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

constexpr int bicubicRows = 24;

/// Shared memory serves eight threads at once if their pixels lie in eight different banks. The patch is laid
/// in bricks of 4 x 2 pixels, so every window has each bank twice, and each thread starts at a bank of its
/// own.
template <Depth D>
__global__ void __launch_bounds__(bicubicRows* threadsPerRow, D == Depth::U8 ? 6 : 4)
    rotateBicubic(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ detail::Rotate rotate,
                  const __grid_constant__ Footprint footprint) {
    constexpr int side = 44;
    __shared__ Rgba pixels[side * side];
    static_assert(sizeof pixels <= mostSharedBytes);
    const Patch patch(rotate.rotation, footprint, bicubicRows);
    const int row = threadIdx.x / threadsPerRow;
    const int y = blockIdx.y * bicubicRows + row;
    if (rotate.edge == Edge::Transparent && patch.misses(source.size))
        return clearRow(target, y);
    decodePatch<bicubicRows * threadsPerRow, side, true, D>(
        source, rotate.edge, patch, pixels,
        [](unsigned u, unsigned v) { return v / 2 * 2 * side + u / 4 * 8 + v % 2 * 4 + u % 4; });

    const unsigned bankColumn = threadIdx.x % 4;
    const unsigned bankRow = threadIdx.x / 4 % 2;
    fillRow<Order::SideBySide>(target, y, [&](float column) {
        const float2 position = patch.position(column, float(row));
        const Split across(position.x);
        const Split down(position.y);
        float weightsX[4];
        float weightsY[4];
        math::interpolationWeights(across.fraction, weightsX);
        math::interpolationWeights(down.fraction, weightsY);
        // Into the order in which this thread reads.
        const unsigned turn = bankColumn - (across.index - 1);
        const bool swapsRows = ((bankRow - (down.index - 1)) & 1) != 0;
        float once[4];
        float turnedX[4];
#pragma unroll
        for (int i = 0; i < 4; ++i)
            once[i] = (turn & 1) != 0 ? weightsX[(i + 1) % 4] : weightsX[i];
#pragma unroll
        for (int i = 0; i < 4; ++i)
            turnedX[i] = (turn & 2) != 0 ? once[(i + 2) % 4] : once[i];

        // In bytes, which saves a shift for each address.
        constexpr unsigned pixel = sizeof(Rgba);
        unsigned columns[4];
#pragma unroll
        for (unsigned i = 0; i < 4; ++i) {
            const unsigned place = (bankColumn + i) % 4;
            columns[i] =
                ((across.index * 2 * pixel + (2 - place) * 2 * pixel) & ~(8 * pixel - 1)) | place * pixel;
        }
        Rgba sum;
#pragma unroll
        for (unsigned j = 0; j < 4; ++j) {
            const unsigned place = bankRow ^ (j % 2);
            const unsigned start = ((down.index - place) & ~1U) * (side * pixel) + place * 4 * pixel;
            const auto tap = [&](int i) {
                return reinterpret_cast<const Rgba*>(reinterpret_cast<const char*>(pixels) +
                                                     (start + columns[i]))[j / 2 * 2 * side] *
                       turnedX[i];
            };
            const Rgba line =
                (tap(0) + tap(1) + tap(2) + tap(3)) * (swapsRows ? weightsY[j ^ 1] : weightsY[j]);
            sum = j == 0 ? line : sum + line;
        }
        return sum;
    });
}

constexpr int lanczosRows = 16;
constexpr int lanczosSide = 41;

template <Depth D>
__global__ void __launch_bounds__(lanczosRows* threadsPerRow, 4)
    rotateLanczos(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ detail::Rotate rotate, const __grid_constant__ Footprint footprint,
                  int pitch) {
    constexpr int taps = 6;
    __shared__ Rgba pixels[lanczosSide * (lanczosSide + 7)];
    static_assert(sizeof pixels <= mostSharedBytes);
    const Patch patch(rotate.rotation, footprint, lanczosRows);
    const int row = threadIdx.x / threadsPerRow;
    const int y = blockIdx.y * lanczosRows + row;
    if (rotate.edge == Edge::Transparent && patch.misses(source.size))
        return clearRow(target, y);
    decodePatch<lanczosRows * threadsPerRow, lanczosSide, false, D>(
        source, rotate.edge, patch, pixels, [&](int u, int v) { return v * pitch + u; });

    fillRow<Order::Interleaved>(target, y, [&](float column) {
        const float2 position = patch.position(column, float(row));
        const Split across(position.x);
        const Split down(position.y);
        float weightsX[taps];
        float weightsY[taps];
        math::interpolationWeights(across.fraction, weightsX);
        math::interpolationWeights(down.fraction, weightsY);
        const Rgba* corner = pixels + (down.index - 2) * pitch + across.index - 2;
        Rgba sum;
#pragma unroll
        for (int j = 0; j < taps; ++j) {
            Rgba line = corner[j * pitch] * weightsX[0];
#pragma unroll
            for (int i = 1; i < taps; ++i)
                line = line + corner[j * pitch + i] * weightsX[i];
            sum = j == 0 ? line * weightsY[0] : sum + line * weightsY[j];
        }
        return sum;
    });
}

/// Six taps do not fit bricks. Neighbouring threads read along a slanted line, so the pitch that spreads them
/// best over the banks depends on the angle: try all eight on a stretch of that line.
int pitchFor(const math::Rotation& rotation, int leastPitch) {
    int best = leastPitch;
    int fewestClashes = INT_MAX;
    for (int pitch = leastPitch; pitch < leastPitch + 8; ++pitch) {
        int clashes = 0;
        for (int y = 0; y < 16; ++y) {
            int inBank[8]{};
            int most = 0;
            int previous = INT_MIN;
            for (int x = 0; x < threadsPerRow; ++x) {
                const int index = int(std::floor(rotation.sourceY(x, 7 * y))) * pitch +
                                  int(std::floor(rotation.sourceX(x, 7 * y)));
                if (std::exchange(previous, index) != index)
                    most = std::max(most, ++inBank[index & 7]);
            }
            clashes += most;
        }
        if (clashes < fewestClashes) {
            fewestClashes = clashes;
            best = pitch;
        }
    }
    return best;
}

} // namespace

void launchRotate(const KernelInput& source, const KernelOutput& target, const detail::Rotate& rotate,
                  cudaStream_t stream) {
    const auto launch = [&](auto kernel, int rows, int threads, auto... more) {
        kernel<<<gridFor(target.size, tileWidth, rows), threads, 0, stream>>>(source, target, rotate,
                                                                              more...);
    };
    const auto footprint = [&](int rows) {
        return Footprint(rotate.rotation, rows, math::tapCount(rotate.filter));
    };
    launchFor(source.depth, [&](auto depth) {
        constexpr Depth D = depth.value;
        switch (rotate.filter) {
        case Filter::Nearest: return launch(rotateNearest<D>, nearestRows, nearestRows * threadsPerRow);
        case Filter::Bilinear:
            return launch(rotateBilinear<D>, bilinearRows, bilinearThreads, footprint(bilinearRows));
        case Filter::Bicubic:
            return launch(rotateBicubic<D>, bicubicRows, bicubicRows * threadsPerRow, footprint(bicubicRows));
        case Filter::Lanczos:
            return launch(rotateLanczos<D>, lanczosRows, lanczosRows * threadsPerRow, footprint(lanczosRows),
                          pitchFor(rotate.rotation, lanczosSide));
        }
    });
}

} // namespace texel::cuda
