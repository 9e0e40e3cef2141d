#include "runtime/cuda/filter_job.h"
#include "runtime/cuda/kernels/curve.cuh"
#include "steps/cuda/runner.h"

namespace texel::cuda {
namespace {

constexpr int rowsWidth = 32;
constexpr int rowsHeight = 8;

__global__ void toWorkingRows(const __grid_constant__ KernelInput source, Rgba* rows) {
    const int x = blockIdx.x * rowsWidth + threadIdx.x;
    const int y = blockIdx.y * rowsHeight + threadIdx.y;
    if (x < source.size.width && y < source.size.height)
        rows[std::size_t(y) * source.size.width + x] = workingOf(source, fetchRaw(source, x, y));
}

__global__ void fromWorkingRows(const Rgba* rows, const __grid_constant__ KernelOutput target) {
    const int x = blockIdx.x * rowsWidth + threadIdx.x;
    const int y = blockIdx.y * rowsHeight + threadIdx.y;
    if (x < target.size.width && y < target.size.height)
        writeAnyEncoding(target, x, y, rows[std::size_t(y) * target.size.width + x]);
}

} // namespace
} // namespace texel::cuda

void texel::detail::userKernelOnCuda(const WholeImage& whole, cuda::FilterJob& job) {
    using namespace cuda;
    const Size size = job.pass.size;
    const SharedBuffer buffer = job.sharedBuffer(size.pixels() * sizeof(Rgba));
    auto* rows = static_cast<Rgba*>(buffer.memory.get());
    const dim3 grid = gridFor(size, rowsWidth, rowsHeight);
    const dim3 block(rowsWidth, rowsHeight);

    toWorkingRows<<<grid, block, 0, job.stream>>>(job.whole.source, rows);
    check(cudaGetLastError());
    check(cudaStreamSynchronize(job.stream));
    KernelPixels pixels{&buffer};
    job.pass.report.fill(job.room.insist([&] { return runUserKernel(whole, size, pixels, job.stop()); }));
    fromWorkingRows<<<grid, block, 0, job.stream>>>(rows, job.whole.target);
    check(cudaGetLastError());
    check(cudaStreamSynchronize(job.stream));
}
