// Stands in for the CUDA back end in a build without nvcc.
#include "plan/backend.h"
#include "texel/error.h"
#include "texel/gl_presenter.h"
#include "texel/jpeg.h"
#include "texel/shared_buffer.h"

namespace texel {
namespace {

[[noreturn]] void refuse() {
    throw DeviceError("this copy was built without CUDA, as " TEXEL_WHY_NO_CUDA);
}

} // namespace

std::shared_ptr<detail::Backend> detail::makeCudaBackend(int) {
    refuse();
}

int detail::countCudaDevices() {
    refuse();
}

bool detail::cudaDriverIsPresent() {
    return false;
}

std::optional<DeviceId> deviceIdOf(const Engine&) {
    return {};
}

SharedBuffer makeSharedBuffer(const Engine&, std::size_t) {
    refuse();
}

Surface decodeJpeg(const Engine&, std::span<const std::byte>, Size, const ColorSpace&) {
    return {};
}

struct GlPresenter::State {};

GlPresenter::GlPresenter(const Engine&, unsigned, Size) {
    refuse();
}

GlPresenter::~GlPresenter() = default;

void GlPresenter::present(const Surface&) {
    refuse();
}

} // namespace texel
