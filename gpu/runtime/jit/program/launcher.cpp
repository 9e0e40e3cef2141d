#include "runtime/jit/program/launcher.h"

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
    if (size.width > ofDevice(cudaDevAttrMaxSurface2DWidth) ||
        size.height > ofDevice(cudaDevAttrMaxSurface2DHeight))
        throw Failure{Refused, "the image is larger than this GPU's arrays, and a kernel sees it whole"};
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
                                   " threads, and it can run " + std::to_string(most) +
                                   " at most; define BLOCK_WIDTH and BLOCK_HEIGHT"};
    const int most = ofDevice(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                     kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (launch.sharedBytes > most)
        throw Failure{Refused, "SHARED_BYTES can be " + std::to_string(most) + " at most on this GPU"};
    kernel.allowSharedBytes(launch.sharedBytes);
}

std::string causeOf(cudaError_t fault) {
    switch (fault) {
    case cudaErrorIllegalAddress:
        return "it read or wrote out of bounds; check its arrays' indices, that threads past the image's "
               "edge write nothing, "
               "and that surf2Dwrite gets x * sizeof(float4)";
    case cudaErrorMisalignedAddress:
        return "it read or wrote at a misaligned address; surf2Dwrite takes x in bytes, as x * "
               "sizeof(float4)";

    case cudaErrorAssert: return "an assertion failed";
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

} // namespace

KernelReport::Run Launcher::run(const Module& users, const Launch& launch, std::string& pixels,
                                const std::function<void()>& starting) {
    const Module::Kernel kernel = users.kernel("filter");
    checkResources(kernel, launch);
    const Size size = launch.size;
    const cuda::ArrayHandle sourceArray = makeArray(size);
    const cuda::ArrayHandle resultArray = makeArray(size);
    const cuda::TextureObject texture = makeTexture(sourceArray, launch.hasTransparentEdge);
    const cuda::SurfaceObject surface = cuda::makeSurface(resultArray);
    const cudaTextureObject_t source = texture;
    const cudaSurfaceObject_t result = surface;

    const std::shared_ptr<void> shared = launch.onDevice ? openShared(*launch.onDevice) : nullptr;
    void* rows = shared ? shared.get() : pixels.data();
    const std::size_t rowBytes = size.width * sizeof(float4);
    check(cudaMemcpy2DToArray(sourceArray, 0, 0, rows, rowBytes, rowBytes, size.height, cudaMemcpyDefault));

    const auto runOwn = [&](const char* name, auto... arguments) {
        own_.kernel(name).launch(gridOf(size, {16, 16}), {16, 16}, 0, nullptr, arguments...);
    };
    const auto runUsers = [&] {
        const float4 p{launch.p[0], launch.p[1], launch.p[2], launch.p[3]};
        kernel.launch(gridOf(size, launch.block), dim3(launch.block.width, launch.block.height),
                      launch.sharedBytes, nullptr, source, result, size.width, size.height, p);
    };
    for (int trial = 0; copiedSize_ != size && trial < 5; ++trial) {
        const double time = timed([&] { runOwn("copy", source, result, size.width, size.height); });
        copyMilliseconds_ = trial == 0 ? time : std::min(copyMilliseconds_, time);
    }
    copiedSize_ = size;

    runOwn("erase", result, size.width, size.height);
    starting();
    double milliseconds = timed(runUsers);
    if (users.read<int>("texelHasStrayed") != 0)
        throw Failure{Refused, "it read or wrote out of bounds, through a pointer or a __device__ array"};
    // The first launch also pays for bringing its code in.
    for (int again = 0; launch.mayRepeat && milliseconds < 1 && again < 2; ++again)
        milliseconds = std::min(milliseconds, timed(runUsers));

    own_.kernel("setFindings").launch(1, 4, 0, nullptr, 0);
    runOwn("inspect", result, size.width, size.height, launch.isData, launch.hasAlpha);
    check(cudaMemcpy2DFromArray(rows, rowBytes, resultArray, 0, 0, rowBytes, size.height, cudaMemcpyDefault));
    const auto [unwritten, nonFinite, color, alpha] = own_.read<std::array<std::int64_t, 4>>("findings");
    return {milliseconds,
            copyMilliseconds_,
            kernel.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
            kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + launch.sharedBytes,
            kernel.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
            unwritten,
            nonFinite,
            color > 0,
            alpha > 0};
}

} // namespace texel::jit
