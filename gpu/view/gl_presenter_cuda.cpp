#include "texel/gl_presenter.h"

#include "runtime/cuda/cuda_backend.h"
#include "runtime/cuda/current_device.h"

#include <cuda_gl_interop.h>

namespace texel {

using namespace cuda;
using detail::Access;

struct GlPresenter::State {
    Engine engine;
    int device;
    Size size;
    /// Its own, so that the UI thread never waits behind a step.
    Stream stream;
    GraphicsResource texture;
};

GlPresenter::GlPresenter(const Engine& engine, unsigned texture, Size size) {
    if (!engine.isCuda())
        throw DeviceError("the engine does not run on CUDA");
    const int device = static_cast<CudaBackend&>(Access::backend(engine)).device;
    check(cudaSetDevice(device));
    std::array<int, 8> drawing{};
    unsigned count = 0;
    const cudaError_t status = cudaGLGetDevices(&count, drawing.data(), drawing.size(), cudaGLDeviceListAll);
    checkRelease(status);
    if (status != cudaSuccess || std::count(drawing.begin(), drawing.begin() + count, device) == 0)
        throw DeviceError("the window is not drawn by " + engine.deviceName());

    state_ = std::make_unique<State>(State{engine, device, size, makeStream(true)});
    static_cast<CudaBackend&>(Access::backend(engine)).room.insist([&] {
        check(cudaGraphicsGLRegisterImage(state_->texture.out(), texture, GL_TEXTURE_2D,
                                          cudaGraphicsRegisterFlagsSurfaceLoadStore));
    });
}

GlPresenter::~GlPresenter() = default;

void GlPresenter::present(const Surface& frame) {
    const detail::Plane& plane = *Access::data(state_->engine, frame).plane;
    if (plane.size != state_->size || plane.storage() != Format{})
        throw Error("the frame does not match the texture");
    enterDevice(state_->device);
    const cudaStream_t stream = state_->stream;
    cudaGraphicsResource_t resource = state_->texture;
    check(cudaGraphicsMapResources(1, &resource, stream));
    try {
        // The array may be another one on each map.
        cudaArray_t array = nullptr;
        check(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
        const SurfaceObject target = makeSurface(array);
        launchRemap(arrayOf(plane).surface, target, plane.size, arrayOf(plane).layout, {}, stream);
        check(cudaStreamSynchronize(stream));
    } catch (const Error&) {
        checkRelease(cudaGraphicsUnmapResources(1, &resource, stream));
        throw;
    }
    check(cudaGraphicsUnmapResources(1, &resource, stream));
}

} // namespace texel
