#include "runtime/cuda/kernels/pixels.cuh"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

namespace texel::cuda {
namespace {

constexpr int tileSide = 32;
constexpr int tileDiagonal = 44;
constexpr int threads = 256;
/// A warp covers 8 x 4 pixels, which stay close together in the source at any angle.
constexpr int warpWidth = 8;
constexpr int pixelsPerThread = tileSide / warpWidth;

/// The part of the source that a block's tile reads. Its corner is found in double; positions within it
/// are small enough for floats.
template <int Taps>
struct Patch {
    __device__ __forceinline__ explicit Patch(const math::Rotation& rotation)
        : cosine(float(rotation.cosine)), sine(float(rotation.sine)) {
        constexpr float last = tileSide - 1;
        constexpr float slack = 0.001F;
        const double x = rotation.sourceX(blockIdx.x * tileSide, blockIdx.y * tileSide) - 0.5;
        const double y = rotation.sourceY(blockIdx.x * tileSide, blockIdx.y * tileSide) - 0.5;
        const float lowX = last * (fminf(cosine, 0) + fminf(sine, 0)) - slack;
        const float lowY = last * (fminf(cosine, 0) - fmaxf(sine, 0)) - slack;
        left = __double2int_rd(x + lowX) - (Taps / 2 - 1);
        top = __double2int_rd(y + lowY) - (Taps / 2 - 1);
        originX = float(x - left);
        originY = float(y - top);
        side = int(last * (fabsf(cosine) + fabsf(sine)) + 2 * slack) + 1 + Taps;
    }

    __device__ __forceinline__ bool misses(Size size) const {
        return left >= size.width || top >= size.height || left + side <= 0 || top + side <= 0;
    }
    __device__ __forceinline__ bool liesWithin(Size size) const {
        return left >= 0 && top >= 0 && left + side <= size.width && top + side <= size.height;
    }
    /// Of a pixel of the tile, in units where the centres of the patch's pixels are whole.
    __device__ __forceinline__ float2 position(int x, int y) const {
        return {originX + float(y) * sine + float(x) * cosine, originY + float(y) * cosine - float(x) * sine};
    }

    float cosine, sine, originX, originY;
    int left, top, side;
};

/// Calls `sample(x, y)` for this thread's pixels in a row of the tile, and writes what it returns.
template <typename Sample>
__device__ __forceinline__ void fillRow(const KernelOutput& target, int row, Sample sample) {
    const int y = blockIdx.y * tileSide + row;
    Rgba pixels[pixelsPerThread];
#pragma unroll
    for (int i = 0; i < pixelsPerThread; ++i)
        pixels[i] = sample(threadIdx.x % warpWidth + i * warpWidth, row);
#pragma unroll
    for (int i = 0; i < pixelsPerThread; ++i) {
        const int x = blockIdx.x * tileSide + threadIdx.x % warpWidth + i * warpWidth;
        if (x < target.size.width && y < target.size.height)
            write(target, x, y, pixels[i]);
    }
}

__device__ __forceinline__ void clearRow(const KernelOutput& target, int row) {
    const int y = blockIdx.y * tileSide + row;
    const int shift = target.channels == 1 ? 0 : int(target.depth);
    const int perStore = 4 >> shift;
    for (int x = threadIdx.x % warpWidth * perStore; x < tileSide; x += warpWidth * perStore)
        if (const int column = blockIdx.x * tileSide + x;
            column < target.size.width && y < target.size.height)
            surf2Dwrite(uint4{}, target.surface, column * 4 << shift, y);
}

template <Depth D>
__global__ void __launch_bounds__(threads)
    rotateNearest(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ detail::Rotate rotate) {
    const Reader<D> reader(source, threadIdx.x, threads);
    __syncthreads();
    fillRow(target, threadIdx.x / warpWidth, [&](int column, int row) {
        const int x = blockIdx.x * tileSide + column;
        const int y = blockIdx.y * tileSide + row;
        const auto nearest = [&](double position, int length) {
            return coordinate(__double2int_rd(position + math::nearestNudge), length, rotate.edge);
        };
        return reader.decode(reader.fetch(nearest(rotate.rotation.sourceX(x, y), source.size.width),
                                          nearest(rotate.rotation.sourceY(x, y), source.size.height)));
    });
}

/// Four taps are too few to repay a trip through shared memory. A thread takes two rows of the tile, to
/// halve the share of its time that goes to finding the patch.
template <Depth D>
__global__ void __launch_bounds__(threads / 2)
    rotateBilinear(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                   const __grid_constant__ detail::Rotate rotate) {
    const Patch<2> patch(rotate.rotation);
    const int firstRow = threadIdx.x / warpWidth;
    if (rotate.edge == Edge::Transparent && patch.misses(source.size)) {
        clearRow(target, firstRow);
        clearRow(target, firstRow + tileSide / 2);
        return;
    }
    const Reader<D> reader(source, threadIdx.x, threads / 2);
    __syncthreads();

    const auto fill = [&](auto coordinates) {
#pragma unroll 1
        for (int row = firstRow; row < tileSide; row += tileSide / 2) {
            fillRow(target, row, [&](int x, int y) {
                const float2 position = patch.position(x, y);
                const float2 whole{floorf(position.x), floorf(position.y)};
                const float2 u = coordinates(patch.left, whole.x, source.size.width);
                const float2 v = coordinates(patch.top, whole.y, source.size.height);
                const float right = position.x - whole.x;
                const float lower = position.y - whole.y;
                const float both = right * lower;
                const auto tap = [&](float across, float down) {
                    return reader.decode(reader.fetch(across, down));
                };
                return tap(u.x, v.x) * (1 - right - lower + both) + tap(u.y, v.x) * (right - both) +
                       tap(u.x, v.y) * (lower - both) + tap(u.y, v.y) * both;
            });
        }
    };
    if (patch.liesWithin(source.size))
        fill([](int corner, float offset, int) {
            return float2{float(corner) + 0.5F + offset, float(corner) + 1.5F + offset};
        });
    else
        fill([&](int corner, float offset, int length) {
            return float2{coordinate(corner + int(offset), length, rotate.edge),
                          coordinate(corner + int(offset) + 1, length, rotate.edge)};
        });
}

/// Decodes the tile's patch into shared memory once, and filters from there.
template <Depth D, int Taps>
__global__ void __launch_bounds__(threads, Taps == 4 ? 4 : 2)
    rotateFiltered(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                   const __grid_constant__ detail::Rotate rotate, int pitch) {
    constexpr int side = tileDiagonal + Taps;
    constexpr int turns = (side + 15) / 16;
    __shared__ Rgba pixels[side * (side + 7)];

    const Patch<Taps> patch(rotate.rotation);
    if (rotate.edge == Edge::Transparent && patch.misses(source.size))
        return clearRow(target, threadIdx.x / warpWidth);

    const Reader<D> reader(source, threadIdx.x, threads);
    const int column = threadIdx.x % 16;
    const int row = threadIdx.x / 16;
    float across[turns];
    float down[turns];
#pragma unroll
    for (int i = 0; i < turns; ++i) {
        across[i] = float(patch.left + column + 16 * i) + 0.5F;
        down[i] = float(patch.top + row + 16 * i) + 0.5F;
    }
    if (!patch.liesWithin(source.size)) {
#pragma unroll
        for (int i = 0; i < turns; ++i) {
            across[i] = coordinate(patch.left + column + 16 * i, source.size.width, rotate.edge);
            down[i] = coordinate(patch.top + row + 16 * i, source.size.height, rotate.edge);
        }
    }
    const auto isRead = [&](int i, int j) {
        return (i < 2 || column + 16 * i < patch.side) && (j < 2 || row + 16 * j < patch.side);
    };
    Texel<D> texels[turns][turns];
#pragma unroll
    for (int j = 0; j < turns; ++j)
#pragma unroll
        for (int i = 0; i < turns; ++i)
            if (isRead(i, j))
                texels[j][i] = reader.fetch(across[i], down[j]);
    __syncthreads();
#pragma unroll
    for (int j = 0; j < turns; ++j)
#pragma unroll
        for (int i = 0; i < turns; ++i)
            if (isRead(i, j))
                pixels[(row + 16 * j) * pitch + column + 16 * i] = reader.decode(texels[j][i]);
    __syncthreads();

    fillRow(target, threadIdx.x / warpWidth, [&](int x, int y) {
        const float2 position = patch.position(x, y);
        const int wholeX = int(position.x);
        const int wholeY = int(position.y);
        float weightsX[Taps];
        float weightsY[Taps];
        math::interpolationWeights(position.x - float(wholeX), weightsX);
        math::interpolationWeights(position.y - float(wholeY), weightsY);
        const Rgba* corner = pixels + (wholeY - (Taps / 2 - 1)) * pitch + wholeX - (Taps / 2 - 1);
        Rgba sum;
#pragma unroll
        for (int j = 0; j < Taps; ++j) {
            Rgba line = corner[j * pitch] * weightsX[0];
#pragma unroll
            for (int i = 1; i < Taps; ++i)
                line = line + corner[j * pitch + i] * weightsX[i];
            sum = j == 0 ? line * weightsY[0] : sum + line * weightsY[j];
        }
        return sum;
    });
}

/// Shared memory serves eight neighbouring threads at once if their pixels differ modulo 8. Those lie
/// along a slanted line, so the best pitch depends on the angle: try all eight on a stretch of that line.
int pitchFor(const math::Rotation& rotation, int leastPitch) {
    int best = leastPitch;
    int fewestClashes = INT_MAX;
    for (int pitch = leastPitch; pitch < leastPitch + 8; ++pitch) {
        int clashes = 0;
        for (int y = 0; y < 16; ++y) {
            int inBank[8]{};
            int most = 0;
            int previous = INT_MIN;
            for (int x = 0; x < warpWidth; ++x) {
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

template <Depth D, int Taps>
void launchFiltered(const KernelInput& source, const KernelOutput& target, const detail::Rotate& rotate,
                    dim3 grid, cudaStream_t stream) {
    const int pitch = pitchFor(rotate.rotation, tileDiagonal + Taps);
    rotateFiltered<D, Taps><<<grid, threads, 0, stream>>>(source, target, rotate, pitch);
}

} // namespace

void launchRotate(const KernelInput& source, const KernelOutput& target, const detail::Rotate& rotate,
                  cudaStream_t stream) {
    const dim3 grid = gridFor(target.size, tileSide, tileSide);
    launchFor(source.depth, [&](auto depth) {
        constexpr Depth D = depth.value;
        switch (rotate.filter) {
        case Filter::Nearest: rotateNearest<D><<<grid, threads, 0, stream>>>(source, target, rotate); break;
        case Filter::Bilinear:
            rotateBilinear<D><<<grid, threads / 2, 0, stream>>>(source, target, rotate);
            break;
        case Filter::Bicubic: launchFiltered<D, 4>(source, target, rotate, grid, stream); break;
        case Filter::Lanczos: launchFiltered<D, 6>(source, target, rotate, grid, stream); break;
        }
    });
}

} // namespace texel::cuda
