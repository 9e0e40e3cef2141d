
#include "base/last_copy.h"
#include "plan/backend.h"
#include "texel/error.h"
#include "texel/pipeline.h"

namespace texel {

using detail::Access;

namespace {

/// The surface may share the image's pixels.
Surface borrow(const Engine& engine, const Image& image) {
    if (!image)
        throw Error("the image is empty");
    if (image.memoryKind() == MemoryKind::Device && (!engine.isCuda() || engine.needsTiles(image.size())))
        throw Error("an image in device memory needs a CUDA engine whose arrays hold it");
    const auto queue = Access::backend(engine).begin();
    auto plane = queue->upload(image);
    queue->finish();
    return Access::surface(engine, std::move(plane), image.format(), image.origin());
}

/// Someone may be watching for a frame or a few pixels, so those do not wait behind steps.
detail::Lane laneFor(Size download) {
    constexpr std::int64_t aFramesWorth = 1 << 24;
    return download.pixels() <= aFramesWorth ? detail::Lane::View : detail::Lane::Work;
}

Rect around(Rect a, Rect b) {
    const Point corner{std::min(a.x, b.x), std::min(a.y, b.y)};
    return {corner.x, corner.y, std::max(a.right(), b.right()) - corner.x,
            std::max(a.bottom(), b.bottom()) - corner.y};
}

/// The image may share the surface's pixels.
Image pixelsOf(const Engine& engine, const Surface& surface, Rect region, detail::Lane lane) {
    const auto& data = Access::data(engine, surface);
    checkedRegion(region, surface.size());
    const auto queue = Access::backend(engine).begin({}, lane);
    const Image image = queue->download(*data.plane, region, data.format);
    queue->finish();
    return image.withOrigin({data.origin.x + region.x, data.origin.y + region.y});
}

} // namespace

const detail::SurfaceData& Access::data(const Engine& engine, const Surface& surface) {
    if (!surface || surface.data_->backend != engine.backend_)
        throw Error("the surface is empty or belongs to another engine");
    return *surface.data_;
}

Surface Access::surface(const Engine& engine, PlanePtr plane, Format format, Point origin) {
    auto data = std::make_shared<SurfaceData>();
    data->backend = engine.backend_;
    data->plane = std::move(plane);
    data->format = std::move(format);
    data->origin = origin;
    return surface(std::move(data));
}

Surface Access::surface(std::shared_ptr<const SurfaceData> data) {
    Surface surface;
    surface.data_ = std::move(data);
    return surface;
}

math::ColorMatrix detail::toColorMatrix(const Matrix3& matrix) {
    math::ColorMatrix result{};
    std::copy(matrix.begin(), matrix.end(), result.m);
    return result;
}

Size Surface::size() const {
    return data_ ? data_->plane->size : Size{};
}

const Format& Surface::format() const {
    static const Format none;
    return data_ ? data_->format : none;
}

Point Surface::origin() const {
    return data_ ? data_->origin : Point{};
}

Engine Engine::cpu() {
    static const Engine engine(detail::makeHostBackend());
    return engine;
}

Engine Engine::cuda(int device) {
    return Engine(detail::makeCudaBackend(device));
}

bool Engine::cudaMayWork() {
    return detail::cudaDriverIsPresent();
}

int Engine::cudaDeviceCount() {
    return detail::countCudaDevices();
}

bool Engine::isCuda() const {
    return backend_->isCuda();
}

Capabilities Engine::capabilities() const {
    return backend_->capabilities();
}

std::string Engine::deviceName() const {
    return backend_->deviceName();
}

std::size_t Engine::deviceBytes() const {
    return backend_->deviceBytes();
}

void Engine::releaseIdleMemory(std::size_t keptBytes) const {
    backend_->releaseIdleMemory(keptBytes);
}

MemoryBudget& Engine::budget() const {
    return backend_->budget();
}

bool Engine::needsTiles(Size size) const {
    return !size.fitsIn(backend_->largestPlane());
}

Surface Engine::upload(const Image& image) const {
    const bool staysOnHost = !capabilities().hasOwnMemory || needsTiles(image.size());
    const bool mayChange = image && !image.isFrozen() && image.memoryKind() == MemoryKind::Host;
    return borrow(*this, staysOnHost && mayChange ? image.clone() : image);
}

Surface Engine::update(const Surface& surface, const Image& patch, Point at) const {
    return update(Surface(surface), patch, at);
}

Surface Engine::update(Surface&& surface, const Image& patch, Point at) const {
    const auto& old = Access::data(*this, surface);
    if (!patch || patch.format().depth != old.format.depth || patch.format().channels != old.format.channels)
        throw Error("a patch must have its image's depth and channels");
    auto data = std::make_shared<detail::SurfaceData>();
    data->changed = checkedRegion({at.x, at.y, patch.width(), patch.height()}, surface.size());
    data->backend = backend_;
    data->format = old.format;
    data->origin = old.origin;
    const bool isLastCopy = detail::isLastCopy(Access::shared(surface)) && detail::isLastCopy(old.plane);
    const bool needsNoCopy = patch.size() == surface.size() &&
                             (capabilities().hasOwnMemory ? !needsTiles(patch.size()) : patch.isFrozen());
    // A program may be waiting for this, so it does not queue behind steps.
    const auto queue = backend_->begin({}, detail::Lane::View);
    if (needsNoCopy) {
        data->plane = queue->upload(patch);
    } else if (isLastCopy && queue->patchInPlace(const_cast<detail::Plane&>(*old.plane), patch, at)) {
        data->plane = old.plane;
        data->parent = old.parent;
        data->changed = around(old.changed, data->changed);
    } else {
        data->plane = queue->patched(*old.plane, patch, at);
        data->parent = Access::shared(surface);
    }
    queue->finish();
    surface = {};
    return Access::surface(std::move(data));
}

Image Engine::download(const Surface& surface) const {
    return download(surface, Rect::of(surface.size()));
}

Image Engine::download(Surface&& surface) const {
    Image image = pixelsOf(*this, surface, Rect::of(surface.size()), laneFor(surface.size()));
    surface = {};
    return std::move(image).thawed();
}

Image Engine::download(const Surface& surface, Rect region) const {
    return pixelsOf(*this, surface, region, laneFor(region.size())).thawed();
}

Surface Engine::run(const Surface& source, std::span<const Step> steps, const RunOptions& options) const {
    return Pipeline(*this, 0).run(source, steps, options).surface;
}

Image Engine::process(const Image& source, std::span<const Step> steps, const RunOptions& options) const {
    // No surface outlives the call, so none can see the source change.
    Surface result = run(borrow(*this, source), steps, options);
    // Copies on two streams contend inside the driver, which costs a batch a tenth or more.
    Image image = pixelsOf(*this, result, Rect::of(result.size()), detail::Lane::Work);
    result = {};
    return std::move(image).thawed();
}

} // namespace texel
