#include "tensor/tensor_job.h"

#include "runtime/cuda/current_device.h"
#include "tensor/device.h"

#include <climits>

namespace texel::cuda {
namespace {

CudaBackend& backendOf(const Engine& engine) {
    return dynamic_cast<CudaBackend&>(detail::Access::backend(engine));
}

} // namespace

TensorJob::TensorJob(const Engine& engine) : lane(backendOf(engine).work), turn_(lane.turn) {
    enterDevice(backendOf(engine).device);
}

TensorJob::OwnPlanes TensorJob::newPlanes(const Tensor& like, Size size) {
    const int channels = like.format.channels;
    const std::ptrdiff_t frame = size.pixels() * channels;
    DeviceMemory::Block memory = lane.memory.allocate(sizeof(float) * frame * like.frames);
    return {{reinterpret_cast<float*>(memory.get()), frame, size.pixels(), size.width, 1, size, like.frames,
             channels},
            std::move(memory)};
}

TensorJob::OwnPlanes TensorJob::decoded(const Tensor& tensor, float unit, const TransferCurve& curve) {
    if (const auto planes = asPlanes(tensor); planes && unit == 1 && curve == TransferCurve::linear())
        return {*planes};
    OwnPlanes planes = newPlanes(tensor, tensor.size);
    launchDecode(Strided(tensor), unit, lane.tables.curveOf(curve), planes, lane.stream);
    return planes;
}

std::optional<Planes> asPlanes(const Tensor& tensor) {
    constexpr std::ptrdiff_t bytes = sizeof(float);
    const auto [frame, row, column, channel] = tensor.strides;
    const std::ptrdiff_t extent =
        (std::abs(row) * tensor.size.height + std::abs(column) * tensor.size.width) / bytes;
    if (tensor.format.depth != Depth::F32 || tensor.isBfloat || extent > INT_MAX)
        return {};
    return Planes{reinterpret_cast<float*>(tensor.data),
                  frame / bytes,
                  channel / bytes,
                  int(row / bytes),
                  int(column / bytes),
                  tensor.size,
                  tensor.frames,
                  tensor.format.channels};
}

bool hasPlainSamples(const Format& format) {
    const bool fitsFloats = format.depth == Depth::F32 || traitsOf(format.depth).bytes <= 2;
    return fitsFloats && !format.isAlpha(format.channels - 1) && !format.noData && format.storedWhite == 0;
}

} // namespace texel::cuda

namespace texel::detail {

void followOnCuda(const Engine& engine, CallerStream stream) {
    const cuda::TensorJob job(engine);
    const cudaError_t progress = cudaStreamQuery(static_cast<cudaStream_t>(stream));
    if (progress != cudaErrorNotReady)
        return cuda::check(progress);
    cuda::checkRelease(progress);
    cuda::Event& arrival = job.lane.arrival;
    if (!arrival)
        cuda::check(cudaEventCreateWithFlags(arrival.out(), cudaEventDisableTiming));
    cuda::check(cudaEventRecord(arrival, static_cast<cudaStream_t>(stream)));
    cuda::check(cudaStreamWaitEvent(job.lane.stream, arrival));
}

Surface gatherOnCuda(const Engine& engine, const Tensor& tensor, Sheet sheet) {
    const cuda::TensorJob job(engine);
    cuda::CudaLane& lane = job.lane;
    const auto plane = std::make_shared<cuda::DevicePlane>(lane.arrays, sheet.sizeFor(tensor), tensor.format);
    launchGather(cuda::Strided(tensor), lane.tables.target(*plane, encodingOf(tensor.format)), sheet,
                 lane.stream);
    lane.mailbox.wait();
    return Access::surface(engine, plane, tensor.format);
}

void scatterOnCuda(const Engine& engine, const Surface& surface, const Tensor& tensor, Sheet sheet) {
    const cuda::TensorJob job(engine);
    cuda::CudaLane& lane = job.lane;
    if (!surface.size().fitsIn(lane.arrays.largest()))
        throw DeviceOutOfMemory("a result of " + toString(surface.size()) +
                                " is larger than this GPU's arrays");
    launchScatter(lane.tables.source(*Access::data(engine, surface).plane, encodingOf(surface.format())),
                  cuda::Strided(tensor), sheet, lane.stream);
    lane.mailbox.wait();
}

std::shared_ptr<std::byte> scratchOnCuda(const Engine& engine, std::size_t bytes) {
    return cuda::TensorJob(engine).lane.memory.allocate(bytes);
}

} // namespace texel::detail
