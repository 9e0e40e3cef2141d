#include "runtime/cuda/cuda_backend.h"

#include "plan/tiled_queue.h"
#include "runtime/cuda/cuda_queue.h"

#include <filesystem>

namespace texel::cuda {
namespace {

Size largestArray(const cudaDeviceProp& properties) {
    return {std::min(properties.maxTexture2D[0], properties.maxSurface2D[0]),
            std::min(properties.maxTexture2D[1], properties.maxSurface2D[1])};
}

/// Some cards of the generation before have none, and only imitate them.
bool hasTensorCores(const cudaDeviceProp& properties) {
    return properties.major >= 8;
}

int ofCurrentDevice(cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

std::string versionText(int version) {
    return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

int countDevices() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver));
    if (driver == 0)
        throw DeviceError("no NVIDIA driver is installed");
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    checkRelease(status);
    if (status == cudaErrorInsufficientDriver)
        throw DeviceError("the NVIDIA driver is too old: it runs CUDA " + versionText(driver) +
                          ", and this build needs " + versionText(CUDART_VERSION));
    if (status == cudaErrorNoDevice)
        throw DeviceError("no NVIDIA GPU was found");
    check(status);
    return count;
}

/// A GPU can be found, and still have no code in this build that it runs.
void tryAKernel(CudaBackend& backend) {
    constexpr std::uint32_t pixel = 0xff563412;
    const auto queue = backend.begin({}, detail::Lane::View);
    try {
        const Image result =
            queue->download(*queue->compose({1, 1}, pixel, {}, TransferCurve::srgb()), {0, 0, 1, 1}, {});
        queue->finish();
        if (*result.row<std::uint32_t>(0) != pixel)
            throw DeviceError("its result is wrong");
    } catch (const DeviceError& error) {
        throw DeviceError(backend.name + " cannot run this build's kernels: " + error.what());
    }
}

} // namespace

std::size_t sharedBytesPerBlock() {
    // More than 48 KB would have to be asked for.
    return ofCurrentDevice(cudaDevAttrMaxSharedMemoryPerMultiprocessor) >= 100 * 1024 ? std::size_t{47} * 1024
                                                                                      : mostSharedBytes;
}

int multiprocessorCount() {
    return ofCurrentDevice(cudaDevAttrMultiProcessorCount);
}

CudaBackend::CudaBackend(int deviceIndex, const cudaDeviceProp& properties)
    : device(deviceIndex), name(properties.name), multiprocessors(properties.multiProcessorCount),
      work(device, false, largestArray(properties), room, hasTensorCores(properties)),
      view(device, true, largestArray(properties), room, hasTensorCores(properties)) {}

CudaBackend::~CudaBackend() {
    checkRelease(cudaSetDevice(device));
    checkRelease(cudaStreamSynchronize(work.stream));
    checkRelease(cudaStreamSynchronize(view.stream));
}

void CudaBackend::releaseIdleMemory(std::size_t keptBytes) {
    while (deviceBytes() > keptBytes && room.releaseSome()) {
    }
}

std::unique_ptr<detail::Queue> CudaBackend::begin(std::stop_token stop, detail::Lane lane) {
    return detail::withTiles(
        std::make_unique<CudaQueue>(device, lane == detail::Lane::View ? view : work, stop), largestPlane(),
        stop);
}

} // namespace texel::cuda

namespace texel::detail {

std::shared_ptr<Backend> makeCudaBackend(int device) {
    const int count = cuda::countDevices();
    if (device < 0 || device >= count)
        throw DeviceError("there is no GPU " + std::to_string(device) + "; they are numbered from 0 to " +
                          std::to_string(count - 1));
    cudaDeviceProp properties{};
    cuda::check(cudaGetDeviceProperties(&properties, device));
    if (properties.major * 10 + properties.minor < 75)
        throw DeviceError(std::string(properties.name) + " is too old: compute capability 7.5 is needed");
    cuda::check(cudaSetDevice(device));
    auto backend = std::make_shared<cuda::CudaBackend>(device, properties);
    cuda::tryAKernel(*backend);
    return backend;
}

int countCudaDevices() {
    return cuda::countDevices();
}

bool cudaDriverIsPresent() {
    // The device files of NVIDIA's own driver, and of WSL's.
    std::error_code ignored;
    return std::filesystem::exists("/dev/nvidiactl", ignored) ||
           std::filesystem::exists("/dev/dxg", ignored) ||
           std::filesystem::exists("/proc/driver/nvidia", ignored);
}

} // namespace texel::detail
