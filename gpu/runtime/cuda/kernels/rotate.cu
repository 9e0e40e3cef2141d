#include "runtime/cuda/kernels/rotate_tile.cuh"

#include <climits>
#include <utility>

namespace texel::cuda {
namespace {

using namespace rotation;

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

constexpr int bicubicRows = 24;
constexpr int bicubicThreads = bicubicRows * threadsPerRow;

/// Shared memory serves eight threads at once if their pixels lie in eight different banks. The patch is laid
/// in bricks of 4 x 2 pixels, so every window has each bank twice, and each thread starts at its own.
template <Depth D, bool LimitsRinging>
__global__ void __launch_bounds__(bicubicThreads, residentBlocks(D == Depth::F32 ? 5 : 6, bicubicThreads))
    rotateBicubic(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ detail::Rotate rotate, const __grid_constant__ Footprint footprint,
                  const __grid_constant__ detail::Sampling sampling) {
    constexpr int side = 44;
    __shared__ Rgba pixels[side * side];
    static_assert(sizeof pixels <= mostSharedBytes);
    const Patch patch(rotate.rotation, footprint, bicubicRows);
    const int row = threadIdx.x / threadsPerRow;
    const int y = blockIdx.y * bicubicRows + row;
    if (rotate.edge == Edge::Transparent && patch.misses(source.size))
        return clearRow(target, y);
    const auto indexOf = [](unsigned u, unsigned v) {
        return v / 2 * 2 * side + u / 4 * 8 + v % 2 * 4 + u % 4;
    };
    decodePatch<bicubicThreads, side, true, D>(source, rotate.edge, patch, pixels, indexOf);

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
        math::Bounds all;
#pragma unroll
        for (unsigned j = 0; j < 4; ++j) {
            const unsigned place = bankRow ^ (j % 2);
            const unsigned start = ((down.index - place) & ~1U) * (side * pixel) + place * 4 * pixel;
            const auto tap = [&](int i) {
                const Rgba value = reinterpret_cast<const Rgba*>(reinterpret_cast<const char*>(pixels) +
                                                                 (start + columns[i]))[j / 2 * 2 * side];
                if constexpr (LimitsRinging)
                    all = {lower(all.low, value), higher(all.high, value)};
                return value * turnedX[i];
            };
            const Rgba line =
                (tap(0) + tap(1) + tap(2) + tap(3)) * (swapsRows ? weightsY[j ^ 1] : weightsY[j]);
            sum = j == 0 ? line : sum + line;
        }
        if constexpr (LimitsRinging) {
            const auto middle = [&](int i, int j) {
                return pixels[indexOf(across.index + i, down.index + j)];
            };
            math::Bounds lobe{lower(lower(middle(0, 0), middle(1, 0)), lower(middle(0, 1), middle(1, 1))),
                              higher(higher(middle(0, 0), middle(1, 0)), higher(middle(0, 1), middle(1, 1)))};
            if (math::isNearCentre(across.fraction) || math::isNearCentre(down.fraction)) {
                const math::Footprint at = sampling.of(int(blockIdx.x * tileWidth) + int(column), y);
                const auto inSource = [&](int u, int v) {
                    return pixels[indexOf(u - patch.left, v - patch.top)];
                };
                lobe = boundsOf(math::Reach::of(at, 1, 1), inSource);
                all = boundsOf(math::Reach::ofKernel(at), inSource);
            }
            sum = lower(higher(math::withoutHalo(sum, lobe), all.low), all.high);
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

void launchRotate(const KernelInput& source, const KernelOutput& target, const detail::Pass& pass,
                  cudaStream_t stream) {
    const auto& rotate = std::get<detail::Rotate>(pass.operation);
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
            return launch(pass.limitsRinging ? rotateBicubic<Depth::F32, true> : rotateBicubic<D, false>,
                          bicubicRows, bicubicThreads, footprint(bicubicRows), detail::Sampling(pass));
        case Filter::Lanczos:
            return launch(rotateLanczos<D>, lanczosRows, lanczosRows * threadsPerRow, footprint(lanczosRows),
                          pitchFor(rotate.rotation, lanczosSide));
        }
    });
}

} // namespace texel::cuda
