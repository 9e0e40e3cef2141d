#include "runtime/cuda/kernels/convolution.cuh"
#include "runtime/cuda/kernels/pixels.cuh"

// A small Gaussian, both passes in one kernel. With the radius known at compile time every weight is an
// operand in constant memory, and each multiplication is one that counts.
namespace texel::cuda {
namespace {

constexpr int blockColumns = 128;
/// One of sixteen threads idles on the way across, as a row more would not fit.
constexpr int blockRows = 15;
constexpr int threadsPerRun = 16;
/// Outputs side by side that a thread makes.
constexpr int run = 2 * groupWidth;

template <int Radius>
constexpr int runsPerBlock = (blockColumns - 2 * Radius) / run;

template <Depth D, int Radius>
__global__ void __launch_bounds__(blockColumns, 4)
    gaussian(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
             const __grid_constant__ HalfKernel<Radius> kernel, Edge edge) {
    constexpr int rowsRead = blockRows + 2 * Radius;
    constexpr int runs = runsPerBlock<Radius>;
    // The odd pitch puts eight rows of a column in different banks.
    __shared__ Rgba filtered[blockRows][blockColumns + 1];
    __shared__ alignas(16) float rowCoordinates[rowsRead];
    static_assert(sizeof filtered + sizeof rowCoordinates <= mostSharedBytes);

    const int thread = threadIdx.x;
    const int left = blockIdx.x * runs * run;
    const int top = blockIdx.y * blockRows;
    const Reader<D> reader(source, thread, blockColumns);
    if (thread < rowsRead)
        rowCoordinates[thread] = coordinate(top - Radius + thread, source.size.height, edge);
    const float x = coordinate(left - Radius + thread, source.size.width, edge);
    __syncthreads();

    {
        constexpr int ahead = 64 / sizeof(Texel<D>) + 4;
        Texel<D> texels[rowsRead];
        Rgba sums[blockRows];
#pragma unroll
        for (int row = -ahead; row < rowsRead; ++row) {
            if (row + ahead < rowsRead)
                texels[row + ahead] = reader.fetch(x, rowCoordinates[row + ahead]);
            if (row >= 0)
                convolve(reader.decode(texels[row]), row, kernel, sums);
            if (row >= 2 * Radius)
                filtered[row - 2 * Radius][thread] = sums[row - 2 * Radius];
        }
    }
    __syncthreads();

    const int row = thread % threadsPerRun;
    if (row == blockRows || top + row >= target.size.height)
        return;
#pragma unroll 1
    for (int start = thread / threadsPerRun * run; start < runs * run && left + start < target.size.width;
         start += blockColumns / threadsPerRun * run) {
        Rgba sums[run];
#pragma unroll
        for (int column = 0; column < run + 2 * Radius; ++column)
            convolve(filtered[row][start + column], column, kernel, sums);
#pragma unroll
        for (int group = 0; group < run / groupWidth; ++group)
            writeGroup(target, (left + start) / groupWidth + group, top + row, sums + group * groupWidth);
    }
}

/// Kernels are compiled for the even radii, and an odd one takes the next.
template <int Radius = 2>
void launchWithRadius(const KernelInput& source, const KernelOutput& target, const detail::AxisFilter& filter,
                      cudaStream_t stream) {
    if constexpr (Radius < detail::largestDirectRadius)
        if (int(filter.reach) > Radius)
            return launchWithRadius<Radius + 2>(source, target, filter, stream);
    const auto kernel = halfGaussian<Radius>(filter.width);
    const dim3 grid = gridFor(target.size, runsPerBlock<Radius> * run, blockRows);
    launchFor(source.depth, [&](auto depth) {
        gaussian<depth.value, Radius><<<grid, blockColumns, 0, stream>>>(source, target, kernel, filter.edge);
    });
}

} // namespace

void launchGaussian(const KernelInput& source, const KernelOutput& target, const detail::AxisFilter& filter,
                    cudaStream_t stream) {
    launchWithRadius(source, target, filter, stream);
}

} // namespace texel::cuda
