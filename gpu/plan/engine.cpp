#include "texel/engine.h"

#include "plan/backend.h"
#include "texel/error.h"
#include "texel/pipeline.h"

namespace texel {

using detail::Access;

const detail::SurfaceData& Access::data(const Engine& engine, const Surface& surface) {
    if (!surface || surface.data_->backend != engine.backend_)
        throw Error("the surface is empty or belongs to another engine");
    return *surface.data_;
}

Surface Access::surface(const Engine& engine, PlanePtr plane, Format format) {
    auto data = std::make_shared<SurfaceData>();
    data->backend = engine.backend_;
    data->plane = std::move(plane);
    data->format = std::move(format);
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

bool Engine::isCuda() const {
    return backend_->isCuda();
}

std::string Engine::deviceName() const {
    return backend_->deviceName();
}

std::size_t Engine::deviceBytes() const {
    return backend_->deviceBytes();
}

MemoryBudget& Engine::budget() const {
    return backend_->budget();
}

bool Engine::needsTiles(Size size) const {
    return !size.fitsIn(backend_->largestPlane());
}

Surface Engine::upload(const Image& image) const {
    if (!image)
        throw Error("the image is empty");
    const auto queue = backend_->begin();
    auto plane = queue->upload(image);
    queue->finish();
    return Access::surface(*this, std::move(plane), image.format());
}

Image Engine::download(const Surface& surface) const {
    return download(surface, Rect::of(surface.size()));
}

Image Engine::download(const Surface& surface, Rect region) const {
    const auto& data = Access::data(*this, surface);
    checkedRegion(region, surface.size());
    const auto queue = backend_->begin();
    Image image = queue->download(*data.plane, region, data.format);
    queue->finish();
    return image;
}

Surface Engine::run(const Surface& source, std::span<const Step> steps, const RunOptions& options) const {
    return Pipeline(*this, 0).run(source, steps, options).surface;
}

Image Engine::process(const Image& source, std::span<const Step> steps, const RunOptions& options) const {
    return download(run(upload(source), steps, options));
}

} // namespace texel
