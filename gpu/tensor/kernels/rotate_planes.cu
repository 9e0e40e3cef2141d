#include "runtime/cuda/kernels/rotate_tile.cuh"
#include "tensor/kernels/trio.cuh"

namespace texel::cuda {
namespace {

using rotation::boundsOf;
using rotation::higher;
using rotation::lower;

constexpr int turnedWarps = 8;
constexpr int turnedRows = 24;
/// Of the largest patch, which is that of six taps.
constexpr int patchSide = 46;

__global__ void __launch_bounds__(32 * turnedWarps)
    rotatePlanesNearest(const __grid_constant__ Planes source, const __grid_constant__ Planes target,
                        const __grid_constant__ detail::Rotate rotate) {
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * turnedWarps + threadIdx.y;
    const auto nearest = [](double position) { return __double2int_rd(position + math::nearestNudge); };
    if (x < target.size.width && y < target.size.height)
        Trio(target).store(target.offset(x, y),
                           loadWithEdge(source, Trio(source), nearest(rotate.rotation.sourceX(x, y)),
                                        nearest(rotate.rotation.sourceY(x, y)), rotate.edge));
}

/// A patch in shared memory, with a row of each plane side by side. A warp reads along a slanted line, and a
/// pitch of one more or less than a multiple of 32 makes its banks follow each other.
template <int Pitch>
struct SharedPatch {
    float samples[patchSide * Pitch];

    __device__ __forceinline__ Rgba at(int column, int row) const {
        const float* first = samples + row * Pitch + column;
        return {first[0], first[patchSide], first[2 * patchSide], 0};
    }

    __device__ __forceinline__ void fill(const Planes& source, const rotation::Patch& patch, Edge edge) {
        constexpr int columns = 16;
        constexpr int rows = 32 * turnedWarps / columns;
        constexpr int turns = (patchSide + columns - 1) / columns;
        const Trio trio(source);
        const int left = threadIdx.x % columns;
        const int top = threadIdx.y * 2 + threadIdx.x / columns;
        const auto each = [&](auto use) {
#pragma unroll
            for (int i = 0; i < turns * turns; ++i)
                if (const int column = left + i % turns * columns, row = top + i / turns * rows;
                    column < patch.footprint.size.width && row < patch.footprint.size.height)
                    use(i, column, row);
        };
        Rgba pixels[turns * turns];
        if (edge == Edge::Transparent || patch.liesWithin(source.size))
            each([&](int i, int column, int row) {
                pixels[i] =
                    loadWithEdge(source, trio, patch.left + column, patch.top + row, Edge::Transparent);
            });
        else
            each([&](int i, int column, int row) {
                pixels[i] = loadWithEdge(source, trio, patch.left + column, patch.top + row, edge);
            });
        each([&](int i, int column, int row) {
            float* first = samples + row * Pitch + column;
            first[0] = pixels[i].r;
            first[patchSide] = pixels[i].g;
            first[2 * patchSide] = pixels[i].b;
        });
        __syncthreads();
    }
};

template <int Taps, bool LimitsRinging, int Pitch>
__global__ void __launch_bounds__(32 * turnedWarps, 4)
    rotatePlanes(const __grid_constant__ Planes source, const __grid_constant__ FilterTarget target,
                 const __grid_constant__ detail::Rotate rotate,
                 const __grid_constant__ rotation::Footprint footprint,
                 const __grid_constant__ detail::Sampling sampling) {
    __shared__ SharedPatch<Pitch> shared;
    static_assert(sizeof shared <= mostSharedBytes);
    const rotation::Patch patch(rotate.rotation, footprint, turnedRows);
    const bool isEmpty = rotate.edge == Edge::Transparent && patch.misses(source.size);
    if (!isEmpty)
        shared.fill(source, patch, rotate.edge);

    const auto sample = [&](int x, int y, int row) {
        const float2 position = patch.position(float(threadIdx.x), float(row));
        const rotation::Split across(position.x);
        const rotation::Split down(position.y);
        float weightsX[Taps];
        float weightsY[Taps];
        math::interpolationWeights(across.fraction, weightsX);
        math::interpolationWeights(down.fraction, weightsY);
        const auto tap = [&](int i, int j) {
            return shared.at(across.index + 1 - Taps / 2 + i, down.index + 1 - Taps / 2 + j);
        };
        Rgba sum;
#pragma unroll
        for (int j = 0; j < Taps; ++j) {
            Rgba line = tap(0, j) * weightsX[0];
#pragma unroll
            for (int i = 1; i < Taps; ++i)
                line = line + tap(i, j) * weightsX[i];
            sum = j == 0 ? line * weightsY[0] : sum + line * weightsY[j];
        }
        flagNonFinite(target, sum);
        if constexpr (LimitsRinging) {
            math::Bounds lobe{lower(lower(tap(1, 1), tap(2, 1)), lower(tap(1, 2), tap(2, 2))),
                              higher(higher(tap(1, 1), tap(2, 1)), higher(tap(1, 2), tap(2, 2)))};
            math::Bounds all = lobe;
#pragma unroll
            for (int i = 0; i < Taps * Taps; ++i)
                if (i % Taps % 3 == 0 || i / Taps % 3 == 0)
                    all = {lower(all.low, tap(i % Taps, i / Taps)),
                           higher(all.high, tap(i % Taps, i / Taps))};
            if (math::isNearCentre(across.fraction) || math::isNearCentre(down.fraction)) {
                const math::Footprint at = sampling.of(x, y);
                const auto inSource = [&](int u, int v) { return shared.at(u - patch.left, v - patch.top); };
                lobe = boundsOf(math::Reach::of(at, 1, 1), inSource);
                all = boundsOf(math::Reach::ofKernel(at), inSource);
            }
            sum = lower(higher(math::withoutHalo(sum, lobe), all.low), all.high);
        }
        return sum;
    };
    const Planes& planes = target.planes;
    const Trio trio(planes);
    const int x = blockIdx.x * rotation::tileWidth + threadIdx.x;
#pragma unroll 1
    for (int row = threadIdx.y; row < turnedRows; row += turnedWarps)
        if (const int y = blockIdx.y * turnedRows + row; x < planes.size.width && y < planes.size.height)
            trio.store(planes.offset(x, y), isEmpty ? Rgba{} : sample(x, y, row));
}

template <int Pitch>
auto rotationKernel(Filter filter, bool limitsRinging) {
    return filter == Filter::Bilinear  ? rotatePlanes<2, false, Pitch>
           : filter == Filter::Lanczos ? rotatePlanes<6, false, Pitch>
           : limitsRinging             ? rotatePlanes<4, true, Pitch>
                                       : rotatePlanes<4, false, Pitch>;
}

} // namespace

void launchRotatePlanes(const Planes& source, const FilterTarget& target, const detail::Pass& pass,
                        cudaStream_t stream) {
    const auto& rotate = std::get<detail::Rotate>(pass.operation);
    const dim3 block(rotation::tileWidth, turnedWarps);
    const auto gridOf = [&](int rows) {
        return withTrios(gridFor(pass.size, rotation::tileWidth, rows), source);
    };
    if (rotate.filter == Filter::Nearest) {
        rotatePlanesNearest<<<gridOf(turnedWarps), block, 0, stream>>>(source, target.planes, rotate);
        return;
    }
    const bool rises = rotate.rotation.cosine * rotate.rotation.sine > 0;
    const auto kernel =
        (rises ? rotationKernel<159> : rotationKernel<161>)(rotate.filter, pass.limitsRinging);
    kernel<<<gridOf(turnedRows), block, 0, stream>>>(
        source, target, rotate,
        rotation::Footprint(rotate.rotation, turnedRows, math::tapCount(rotate.filter)),
        detail::Sampling(pass));
}

} // namespace texel::cuda
