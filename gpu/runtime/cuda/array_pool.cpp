#include "runtime/cuda/array_pool.h"

#include <bit>

namespace texel::cuda {
namespace {

/// Up to the next of eight sizes an octave, so that a slider meets few different ones.
int roomFor(int length, int largest) {
    const int grain = std::max(16, int(std::bit_floor(unsigned(length))) / 8);
    return std::min((length + grain - 1) / grain * grain, largest);
}

cudaChannelFormatDesc channelsOf(ArrayLayout layout) {
    if (layout == ArrayLayout::ofHalves())
        return {16, 16, 16, 16, cudaChannelFormatKindFloat};
    // Integer pixels stay packed in 32-bit words: a fetch then fills one register or two instead of four.
    const auto bits = [&](int word) { return std::clamp(8 * layout.elementBytes - 32 * word, 0, 32); };
    return {bits(0), bits(1), bits(2), bits(3),
            layout.holdsFloats ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

} // namespace

Array::Array(Size allocated, ArrayLayout elements) : capacity(allocated), layout(elements) {
    const cudaChannelFormatDesc channels = channelsOf(layout);
    check(cudaMallocArray(array.out(), &channels, capacity.width, capacity.height,
                          cudaArraySurfaceLoadStore | (gathers() ? cudaArrayTextureGather : 0)));
    surface = makeSurface(array);
    const cudaResourceDesc resource = resourceOf(array);
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
    sampling.filterMode = cudaFilterModePoint;
    sampling.readMode = cudaReadModeElementType;
    check(cudaCreateTextureObject(texture.out(), &resource, &sampling, nullptr));
}

ArrayPool::ArrayPool(int device, cudaStream_t stream, Size largest, DeviceRoom& room)
    : device_(device), stream_(stream), largest_(largest), room_(room) {
    room.addPool([this] { return releaseOldest(); });
}

Array ArrayPool::take(Size image, ArrayLayout layout) {
    const Size size{image.width * layout.elementsPerPixel, image.height};
    if (!size.fitsIn(largest_))
        throw DeviceOutOfMemory("an image of " + toString(image) + " is larger than this GPU's arrays (" +
                                toString(largest_) + ')');
    const Size wanted{roomFor(size.width, largest_.width), roomFor(size.height, largest_.height)};
    if (std::optional<Array> idle = takeIdle(size, wanted, layout))
        return std::move(*idle);
    room_.leaveRoomBeside(std::size_t(wanted.pixels()) * layout.elementBytes);
    Array array = room_.insist([&] { return Array(wanted, layout); });
    const std::scoped_lock lock(mutex_);
    totalBytes_ += array.bytes();
    return array;
}

std::optional<Array> ArrayPool::takeIdle(Size size, Size wanted, ArrayLayout layout) {
    // What an image does not fill of its array cannot be reclaimed while the image lives.
    const std::size_t needed = std::size_t(wanted.pixels()) * layout.elementBytes;
    const std::size_t most = needed + std::min(3 * needed, room_.budget().limit() / 32);
    const std::scoped_lock lock(mutex_);
    auto best = idle_.end();
    for (auto array = idle_.begin(); array != idle_.end(); ++array) {
        const bool fits = array->layout == layout && size.fitsIn(array->capacity) && array->bytes() <= most;
        if (fits && (best == idle_.end() || array->bytes() < best->bytes()))
            best = array;
    }
    if (best == idle_.end())
        return {};
    Array array = std::move(*best);
    idle_.erase(best);
    idleBytes_ -= array.bytes();
    return array;
}

bool ArrayPool::releaseOldest() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty())
        return false;
    trim(idleBytes_ - 1);
    return true;
}

void ArrayPool::giveBack(Array array) noexcept {
    const std::scoped_lock lock(mutex_);
    idleBytes_ += array.bytes();
    idle_.push_front(std::move(array));
    trim(room_.budget().limit());
}

std::size_t ArrayPool::bytes() const {
    const std::scoped_lock lock(mutex_);
    return totalBytes_;
}

void ArrayPool::trim(std::size_t budget) noexcept {
    if (idleBytes_ <= budget)
        return;
    checkRelease(cudaSetDevice(device_));
    checkRelease(cudaStreamSynchronize(stream_));
    for (; idleBytes_ > budget; idle_.pop_back()) {
        idleBytes_ -= idle_.back().bytes();
        totalBytes_ -= idle_.back().bytes();
    }
}

} // namespace texel::cuda
