#include "runtime/jit/program/launcher.h"
#include <csignal>

#include "runtime/cuda/handles.h"

#include <algorithm>
#include <memory>

namespace texel::jit {

namespace {

using cuda::check;
using Failure = Launcher::Failure;
using enum Outcome::Kind;

int ofDevice(cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

dim3 gridOf(Size size, Size block) {
    return {unsigned(size.width + block.width - 1) / block.width,
            unsigned(size.height + block.height - 1) / block.height};
}

/// Of exactly the image's size, so that a write past its edge faults.
cuda::ArrayHandle makeArray(Size size) {
    if (const Size most{ofDevice(cudaDevAttrMaxSurface2DWidth), ofDevice(cudaDevAttrMaxSurface2DHeight)};
        !size.fitsIn(most))
        throw Failure{Refused, "a kernel sees the image whole, and this GPU's arrays end at " +
                                   std::to_string(most.width) + 'x' + std::to_string(most.height)};
    const cudaChannelFormatDesc channels{32, 32, 32, 32, cudaChannelFormatKindFloat};
    cuda::ArrayHandle array;
    try {
        check(cudaMallocArray(array.out(), &channels, size.width, size.height, cudaArraySurfaceLoadStore));
    } catch (const DeviceOutOfMemory&) {
        throw Failure{NoRoom, "the GPU has no room for its source and its result, of 16 bytes a pixel each"};
    }
    return array;
}

cuda::TextureObject makeTexture(cudaArray_t array, bool hasTransparentEdge) {
    const cudaResourceDesc resource = cuda::resourceOf(array);
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] =
        hasTransparentEdge ? cudaAddressModeBorder : cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cuda::TextureObject texture;
    check(cudaCreateTextureObject(texture.out(), &resource, &sampling, nullptr));
    return texture;
}

std::shared_ptr<void> openShared(const std::array<char, 64>& bytes) {
    cudaIpcMemHandle_t handle{};
    std::ranges::copy(bytes, handle.reserved);
    void* memory = nullptr;
    check(cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess));
    return {memory, cudaIpcCloseMemHandle};
}

void checkResources(const Module::Kernel& kernel, const Launch& launch) {
    if (const int most = kernel.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        launch.block.pixels() > most)
        throw Failure{Refused, "its blocks have " + std::to_string(launch.block.pixels()) +
                                   " threads, and with its " +
                                   std::to_string(kernel.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS)) +
                                   " registers and any __launch_bounds__ it can run " + std::to_string(most) +
                                   " at most; make BLOCK_WIDTH or BLOCK_HEIGHT smaller"};
    const int most = ofDevice(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                     kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (launch.sharedBytes > most)
        throw Failure{Refused, "SHARED_BYTES can be " + std::to_string(most) + " at most on this GPU"};
    kernel.allowSharedBytes(launch.sharedBytes);
}

std::string causeOf(cudaError_t fault) {
    switch (fault) {
    case cudaErrorIllegalAddress: return "it read or wrote out of bounds";
    case cudaErrorLaunchTimeout: return "the driver stopped it, as it kept the display waiting";
    default: return std::string("it faulted: ") + cudaGetErrorString(fault);
    }
}

/// By the GPU's clock.
double timed(const std::function<void()>& launch) {
    cuda::Event start, end;
    check(cudaEventCreate(start.out()));
    check(cudaEventCreate(end.out()));
    check(cudaEventRecord(start));
    launch();
    cudaEventRecord(end);
    if (const cudaError_t fault = cudaDeviceSynchronize(); fault != cudaSuccess)
        throw Failure{Faulted, causeOf(fault)};
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
}

volatile Alarms* alarms = nullptr;

} // namespace

struct Launcher::Images {
    Images(Size size, bool hasTransparentEdge)
        : sourceArray(makeArray(size)), resultArray(makeArray(size)),
          texture(makeTexture(sourceArray, hasTransparentEdge)), surface(cuda::makeSurface(resultArray)) {}

    void filter(const Module::Kernel& kernel, const Launch& launch) const {
        const float4 p{launch.p[0], launch.p[1], launch.p[2], launch.p[3]};
        kernel.launch(gridOf(launch.size, launch.block), dim3(launch.block.width, launch.block.height),
                      launch.sharedBytes, nullptr, source, result, launch.size.width, launch.size.height, p);
    }

    cuda::ArrayHandle sourceArray;
    cuda::ArrayHandle resultArray;
    cuda::TextureObject texture;
    cuda::SurfaceObject surface;
    cudaTextureObject_t source = texture;
    cudaSurfaceObject_t result = surface;
};

Launcher::Launcher(const std::string& ownCode) : own_(ownCode) {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, sizeof(Alarms), cudaHostAllocMapped));
    alarms = static_cast<Alarms*>(memory);
    std::signal(SIGUSR1, [](int) { alarms->stop = 1; });
}

void Launcher::runOwn(const char* name, Size size, auto... arguments) const {
    own_.kernel(name).launch(gridOf(size, {16, 16}), {16, 16}, 0, nullptr, arguments..., size.width,
                             size.height);
}

double Launcher::millisecondsToCopy(const Images& images, Size size) {
    for (int trial = 0; copiedSize_ != size && trial < 5; ++trial) {
        const double time = timed([&] { runOwn("copy", size, images.source, images.result); });
        copyMilliseconds_ = trial == 0 ? time : std::min(copyMilliseconds_, time);
    }
    copiedSize_ = size;
    return copyMilliseconds_;
}

void Launcher::runChecked(const Module& checked, const Launch& launch, const Images& images,
                          const std::function<void()>& starting) const {
    const Module::Kernel kernel = checked.kernel("filter");
    kernel.allowSharedBytes(launch.sharedBytes);
    checked.write("texelChecks", CheckSettings{alarms, std::uint32_t(launch.size.width * sizeof(float4)),
                                               std::uint32_t(launch.size.height)});
    alarms->finding = 0;
    alarms->stop = 0;
    runOwn("erase", launch.size, images.result);
    starting();
    timed([&] { images.filter(kernel, launch); });
    if (alarms->stop != 0)
        throw Failure{alarms->finding != 0 ? Caught : Stopped, {}, alarms->finding};
}

KernelReport::Run Launcher::run(const Module& checked, const Module& plain, const Launch& launch,
                                std::string& pixels, const std::function<void()>& starting) {
    const Module::Kernel kernel = plain.kernel("filter");
    checkResources(kernel, launch);
    const Size size = launch.size;
    const Images images(size, launch.hasTransparentEdge);
    const std::shared_ptr<void> shared = launch.onDevice ? openShared(*launch.onDevice) : nullptr;
    void* rows = shared ? shared.get() : pixels.data();
    const std::size_t rowBytes = size.width * sizeof(float4);
    check(cudaMemcpy2DToArray(images.sourceArray, 0, 0, rows, rowBytes, rowBytes, size.height,
                              cudaMemcpyDefault));

    runChecked(checked, launch, images, starting);
    own_.write("findings", std::array<std::int64_t, 4>{});
    runOwn("inspect", size, images.result, launch.isData, launch.hasAlpha);
    check(cudaMemcpy2DFromArray(rows, rowBytes, images.resultArray, 0, 0, rowBytes, size.height,
                                cudaMemcpyDefault));
    const auto [unwritten, nonFinite, color, alpha] = own_.read<std::array<std::int64_t, 4>>("findings");

    starting();
    runOwn("erase", size, images.result);
    double milliseconds = timed([&] { images.filter(kernel, launch); });
    // The first launch also pays for bringing its code in.
    for (int again = 0; launch.mayRepeat && milliseconds < 1 && again < 2; ++again)
        milliseconds = std::min(milliseconds, timed([&] { images.filter(kernel, launch); }));
    return {milliseconds,
            millisecondsToCopy(images, size),
            kernel.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
            kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + launch.sharedBytes,
            kernel.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
            unwritten,
            nonFinite,
            color > 0,
            alpha > 0,
            launch.isData};
}

} // namespace texel::jit
