#include "runtime/cuda/jpeg_decoder.h"
#include "runtime/cuda/cuda_backend.h"
#include "runtime/cuda/libraries.h"
#include "texel/jpeg.h"

namespace texel::cuda {
namespace {

/// Several streams share the cores well. The JPEG hardware took one file at a time, at a third of the rate.
constexpr int onCores = 2;
constexpr int interleavedRgb = 5;

const Library& nvjpeg() {
    static const Library library("libnvjpeg.so." + std::to_string(CUDART_VERSION / 1000));
    return library;
}

/// The decoders of a GPU share one, which is kept. Null if there can be none.
void* sharedHandle() {
    static std::mutex mutex;
    static std::map<int, void*> handles;
    int device = 0;
    check(cudaGetDevice(&device));
    const std::scoped_lock lock(mutex);
    const auto [entry, isNew] = handles.try_emplace(device);
    if (isNew && nvjpeg()("nvjpegCreateEx", onCores, nullptr, nullptr, 0U, &entry->second) != 0)
        entry->second = nullptr;
    return entry->second;
}

/// The layout of nvjpegImage_t.
struct Planes {
    std::array<std::byte*, 4> channels;
    std::array<std::size_t, 4> pitches;
};

} // namespace

JpegDecoder::JpegDecoder() {
    if (!nvjpeg() || !open())
        close();
}

bool JpegDecoder::open() {
    const auto make = [this](void*& object, const char* create, const char* destroy, auto... arguments) {
        if (nvjpeg()(create, arguments..., &object) != 0)
            return false;
        owned_.emplace_back(object, destroy);
        return true;
    };
    void* pinned = nullptr;
    void* onDevice = nullptr;
    library_ = sharedHandle();
    return library_ && make(decoder_, "nvjpegDecoderCreate", "nvjpegDecoderDestroy", library_, onCores) &&
           make(pinned, "nvjpegBufferPinnedCreate", "nvjpegBufferPinnedDestroy", library_, nullptr) &&
           make(onDevice, "nvjpegBufferDeviceCreate", "nvjpegBufferDeviceDestroy", library_, nullptr) &&
           make(state_, "nvjpegDecoderStateCreate", "nvjpegJpegStateDestroy", library_, decoder_) &&
           make(file_, "nvjpegJpegStreamCreate", "nvjpegJpegStreamDestroy", library_) &&
           make(options_, "nvjpegDecodeParamsCreate", "nvjpegDecodeParamsDestroy", library_) &&
           nvjpeg()("nvjpegStateAttachPinnedBuffer", state_, pinned) == 0 &&
           nvjpeg()("nvjpegStateAttachDeviceBuffer", state_, onDevice) == 0 &&
           nvjpeg()("nvjpegDecodeParamsSetOutputFormat", options_, interleavedRgb) == 0;
}

void JpegDecoder::close() {
    for (; !owned_.empty(); owned_.pop_back())
        nvjpeg()(owned_.back().second, owned_.back().first);
}

bool JpegDecoder::decode(std::span<const std::byte> file, Size size, std::byte* pixels,
                         cudaStream_t stream) const {
    Size found;
    int isUnsupported = 1;
    Planes planes{{pixels}, {std::size_t(size.width) * 3}};
    return !owned_.empty() &&
           nvjpeg()("nvjpegJpegStreamParse", library_, file.data(), file.size(), 0, 0, file_) == 0 &&
           nvjpeg()("nvjpegJpegStreamGetFrameDimensions", file_, &found.width, &found.height) == 0 &&
           found == size &&
           nvjpeg()("nvjpegDecoderJpegSupported", decoder_, file_, options_, &isUnsupported) == 0 &&
           isUnsupported == 0 &&
           nvjpeg()("nvjpegDecodeJpeg", library_, decoder_, state_, file_, &planes, options_, stream) == 0;
}

} // namespace texel::cuda

texel::Surface texel::decodeJpeg(const Engine& engine, std::span<const std::byte> file, Size size,
                                 const ColorSpace& space) {
    auto* backend = dynamic_cast<cuda::CudaBackend*>(&detail::Access::backend(engine));
    const Format rgb{.space = space, .hasAlpha = false, .channels = 3};
    if (!backend || engine.needsTiles({3 * size.width, size.height}))
        return {};
    detail::PlanePtr plane;
    {
        const auto queue = backend->begin({}, detail::Lane::Work);
        if (!backend->jpeg)
            backend->jpeg.emplace();
        const cuda::DeviceMemory::Block pixels = backend->work.memory.allocate(3 * size.pixels());
        // nvJPEG may also work outside the stream that the memory comes from.
        queue->finish();
        if (backend->jpeg->decode(file, size, pixels.get(), backend->work.stream))
            plane = queue->upload(
                Image::wrap(pixels.get(), size, rgb, 3 * std::size_t(size.width), MemoryKind::Device));
        queue->finish();
    }
    return plane ? engine.run(detail::Access::surface(engine, plane, rgb), {}, {.asRgba = true}) : Surface();
}
