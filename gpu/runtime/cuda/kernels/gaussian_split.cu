#include "runtime/cuda/kernels/convolution.cuh"
#include "runtime/cuda/kernels/split_reader.cuh"
#include "runtime/cuda/kernels/tile.cuh"

// A small Gaussian from 16 bits to 16 bits on tensor cores, with each value as two halves. A slab is eight
// rows or columns, and four slabs of the source reach one of the result.
namespace texel::cuda {
namespace {

using namespace tensor;

constexpr int slab = 8;
constexpr int slabsInReach = 4;
constexpr int splitRadius = slab * (slabsInReach - 1) / 2;
static_assert(splitRadius >= detail::largestDirectRadius);
constexpr int splitThreads = 256;
constexpr int splitColumnsRead = splitThreads / 32 * side;
constexpr int splitColumns = splitColumnsRead - 2 * splitRadius;

/// By pair of channels, row and column. The pitch and the order of the rows keep a warp in different banks.
struct alignas(16) SplitRows {
    uint2 at[2][slab][splitColumnsRead + 4];

    static __device__ __forceinline__ int rowIn(int slot) { return slot % 4 * 2 + slot / 4; }
};

/// A warp makes two slabs of columns. The left factor has the rows twice, for two channels.
__device__ __forceinline__ void finishAcross(const SplitRows& filtered,
                                             const SplitWeights (&weights)[slabsInReach],
                                             const KernelOutput& target, int left, int top) {
    const Place place;
    const int first = threadIdx.x / 32 * 2 * slab;
    if (first >= splitColumns)
        return;
    const int slot = place.group % 2 * 2 + place.group / 2 % 2 + place.group / 4 * 4;
    const int y = top + SplitRows::rowIn(slot);
    float sums[2][2][4]{};
#pragma unroll
    for (int i = 0; i <= slabsInReach; ++i) {
        const auto two = [&](int channels) {
            return math::sameBits<WeightBlock>(*reinterpret_cast<const uint4*>(
                &filtered
                     .at[channels][slot][min(first + i * slab, splitColumnsRead - slab) + 2 * place.member]));
        };
        const WeightBlock taps[]{two(0), two(1)};
#pragma unroll
        for (int made = 0; made < 2; ++made) {
            if (i - made < 0 || i - made >= slabsInReach)
                continue;
            weights[i - made].addTo(sums[made][0], taps[0]);
            weights[i - made].addTo(sums[made][1], taps[1]);
        }
    }
#pragma unroll
    for (int made = 0; made < 2; ++made) {
        const auto pixel = [&](int i) {
            Rgba p = math::unpremultiply(
                {sums[made][0][i], sums[made][0][2 + i], sums[made][1][i], sums[made][1][2 + i]});
            p.a *= 1 / (halfGain * halfGain);
            return levelsOf<Depth::U16>(target.levels, p);
        };
        const int column = first + made * slab + 2 * place.member;
        if (column < splitColumns && left + column < target.size.width && y < target.size.height) {
            const uint2 two[]{pixel(0), pixel(1)};
            store(target.surface, (left + column) / 2, y, uint4{two[0].x, two[0].y, two[1].x, two[1].y});
        }
    }
}

/// A warp walks down 16 columns with its unfinished sums in registers, so it decodes each pixel once.
__global__ void __launch_bounds__(splitThreads, 2)
    splitGaussian(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ HalfKernel<splitRadius> kernel, Edge edge, int stripRows) {
    __shared__ SplitRows filtered;
    const SplitReader<Depth::U16> reader(source, threadIdx.x, splitThreads);
    const Place place;
    SplitWeights weights[slabsInReach];
#pragma unroll
    for (int i = 0; i < slabsInReach; ++i) {
        const auto of = [&](int tap) {
            const int distance = abs(i * slab + tap - splitRadius - place.group);
            return distance <= splitRadius ? kernel.weights[distance] : 0;
        };
        weights[i] = {of(2 * place.member), of(2 * place.member + 1)};
    }
    const int left = blockIdx.x * splitColumns;
    const int column = threadIdx.x / 32 * side + place.group;
    const float u[]{coordinate(left - splitRadius + column, source.size.width, edge),
                    coordinate(left - splitRadius + column + slab, source.size.width, edge)};
    uint2 texels[4];
    const auto fetchFor = [&](int top) {
        const int row = top + splitRadius + 2 * place.member;
        float v[]{float(row) + 0.5F, float(row) + 1.5F};
        if (top + splitRadius < 0 || top + splitRadius + slab > source.size.height)
            for (int i = 0; i < 2; ++i)
                v[i] = coordinateAtEdge(row + i, source.size.height, edge);
#pragma unroll
        for (int i = 0; i < 4; ++i)
            texels[i] = tex2D<uint2>(source.texture, u[i % 2], v[i / 2]);
    };

    const int stripTop = blockIdx.y * stripRows;
    float sums[slabsInReach][4][4]{};
    fetchFor(stripTop - 2 * splitRadius);
#pragma unroll 1
    for (int top = stripTop - 2 * splitRadius; top < min(stripTop + stripRows, target.size.height);
         top += slab) {
        Twin p[4][4];
#pragma unroll
        for (int i = 0; i < 4; ++i)
            reader.decode(texels[i], p[i]);
        fetchFor(top + slab);
#pragma unroll
        for (int i = 0; i < slabsInReach * 4; ++i) {
            const int ahead = i / 4;
            const int c = i % 4;
#pragma unroll
            for (int j = 0; j < 4; ++j)
                sums[ahead][c][j] = ahead + 1 < slabsInReach ? sums[ahead + 1][c][j] : 0;
            weights[slabsInReach - 1 - ahead].addTo(sums[ahead][c], {{p[0][c], p[1][c], p[2][c], p[3][c]}});
        }
        if (top < stripTop)
            continue;
        __syncthreads();
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            const auto of = [&](int c) { return split(sums[0][c][j] * (1 / halfGain)); };
            filtered.at[0][place.member + j % 2 * 4][column + j / 2 * slab] = {of(0), of(1)};
            filtered.at[1][place.member + j % 2 * 4][column + j / 2 * slab] = {of(2), of(3)};
        }
        __syncthreads();
        finishAcross(filtered, weights, target, left, top);
    }
}

} // namespace

void launchSplitGaussian(const KernelInput& source, const KernelOutput& target,
                         const detail::AxisFilter& filter, cudaStream_t stream) {
    const int stripRows = stripHeightFor(target.size, splitColumns, slab, 2);
    splitGaussian<<<gridFor(target.size, splitColumns, stripRows), splitThreads, 0, stream>>>(
        source, target, halfGaussian<splitRadius>(filter.width), filter.edge, stripRows);
    check(cudaGetLastError());
}

} // namespace texel::cuda
