#include "tensor/frames.h"

#include "base/build.h"
#include "math/edge.h"
#include "plan/backend.h"
#include "tensor/device.h"
#include "texel/error.h"
#include "texel/parallel.h"

namespace texel {

Tensor Tensor::slice(int first, int count) const {
    Tensor part = *this;
    part.data += first * strides.frame;
    part.frames = std::min(count, frames - first);
    return part;
}

namespace detail {
namespace {

bool isInterleaved(const Tensor& tensor) {
    return !tensor.isBfloat && tensor.strides.column == tensor.format.pixelBytes() &&
           (tensor.format.channels == 1 || tensor.strides.channel == tensor.sampleBytes());
}

/// Calls visit(sample in the tensor, its offset in an image's row, a word of its size there).
void forEachSample(const Tensor& tensor, std::byte* row, const auto& visit) {
    const auto as = [&, width = tensor.size.width, channels = tensor.format.channels,
                     strides = tensor.strides](auto word) {
        for (int c = 0; c < channels; ++c)
            for (std::ptrdiff_t x = 0; x < width; ++x)
                visit(row + x * strides.column + c * strides.channel, (x * channels + c) * sizeof word, word);
    };
    switch (traitsOf(tensor.format.depth).bytes) {
    case 1: return as(std::uint8_t{});
    case 2: return as(std::uint16_t{});
    case 4: return as(std::uint32_t{});
    default: return as(std::uint64_t{});
    }
}

void readRow(const Tensor& tensor, std::byte* row, std::byte* pixels) {
    if (isInterleaved(tensor))
        std::memcpy(pixels, row, tensor.size.width * tensor.strides.column);
    else if (tensor.isBfloat)
        forEachSample(tensor, row, [pixels](const std::byte* sample, std::size_t at, auto) {
            std::memset(pixels + at, 0, 2);
            std::memcpy(pixels + at + 2, sample, 2);
        });
    else
        forEachSample(tensor, row, [pixels](const std::byte* sample, std::size_t at, auto word) {
            std::memcpy(pixels + at, sample, sizeof word);
        });
}

void writeRow(const Tensor& tensor, std::byte* row, const std::byte* pixels) {
    if (isInterleaved(tensor))
        std::memcpy(row, pixels, tensor.size.width * tensor.strides.column);
    else if (tensor.isBfloat)
        forEachSample(tensor, row, [pixels](std::byte* sample, std::size_t at, auto) {
            const auto half = std::uint16_t(math::toBfloat(*reinterpret_cast<const unsigned*>(pixels + at)));
            std::memcpy(sample, &half, sizeof half);
        });
    else
        forEachSample(tensor, row, [pixels](std::byte* sample, std::size_t at, auto word) {
            std::memcpy(sample, pixels + at, sizeof word);
        });
}

/// Calls work(row of the tensor, row of the sheet).
void forEachSheetRow(const Tensor& tensor, Sheet sheet, bool withMargins,
                     const std::function<void(std::byte*, int)>& work) {
    const Size size = sheet.sizeFor(tensor);
    const int rows = (1 << 16) / size.width + 1;
    parallelFor((size.height + rows - 1) / rows, [&](int band, int) {
        for (int y = band * rows; y < std::min((band + 1) * rows, size.height); ++y) {
            const auto [frame, place] = std::div(y, sheet.rowsPerFrame(tensor.size));
            const int own = math::edgeIndex(place - sheet.margin, tensor.size.height, sheet.edge);
            if (withMargins || own == place - sheet.margin)
                work(tensor.data + frame * tensor.strides.frame + own * tensor.strides.row, y);
        }
    });
}

bool isAligned(const Tensor& tensor) {
    const auto [frame, row, column, channel] = tensor.strides;
    return (reinterpret_cast<std::intptr_t>(tensor.data) | frame | row | column | channel) %
               tensor.sampleBytes() ==
           0;
}

} // namespace

int Sheet::mostFrames(const Engine& engine, Size frame) const {
    constexpr int mostPixels = 1 << 23;
    const int rows = std::min(mostPixels / frame.width, Access::backend(engine).largestPlane().height);
    return std::max(rows / rowsPerFrame(frame), 1);
}

void checkTensor(const Engine& engine, const Tensor& tensor) {
    checkedSize(tensor.size.width, tensor.size.height);
    if (!tensor.data || tensor.frames < 1 || tensor.format.channels < 1 || tensor.format.channels > 4)
        throw Error("a tensor needs memory, a frame or more, and 1 to 4 channels");
    if (tensor.isBfloat && tensor.format.depth != Depth::F32)
        throw Error("the format of a bfloat16 tensor is float32");
    if (tensor.memoryKind == MemoryKind::Device && (!engine.isCuda() || !isAligned(tensor)))
        throw Error("a tensor in device memory needs a CUDA engine, and its samples aligned");
}

void follow(const Engine& engine, CallerStream stream) {
    if constexpr (builtWithCuda)
        if (engine.isCuda())
            followOnCuda(engine, stream);
}

Surface surfaceOf(const Engine& engine, const Tensor& tensor, Sheet sheet) {
    if constexpr (builtWithCuda)
        if (tensor.memoryKind == MemoryKind::Device)
            return gatherOnCuda(engine, tensor, sheet);
    Image image(sheet.sizeFor(tensor), tensor.format);
    forEachSheetRow(tensor, sheet, true, [&](std::byte* row, int y) { readRow(tensor, row, image.row(y)); });
    return engine.upload(std::move(image).frozen());
}

void copyToTensor(const Engine& engine, Surface surface, const Tensor& tensor, Sheet sheet) {
    if constexpr (builtWithCuda)
        if (tensor.memoryKind == MemoryKind::Device)
            return scatterOnCuda(engine, surface, tensor, sheet);
    const Image image = engine.download(std::move(surface));
    forEachSheetRow(tensor, sheet, false,
                    [&](std::byte* row, int y) { writeRow(tensor, row, image.row(y)); });
}

void forEachFrame(const Engine& engine, const Tensor& tensor, const std::function<void(int)>& work) {
    const bool areSmall = !engine.isCuda() && tensor.size.pixels() <= 1 << 20;
    parallelFor(
        tensor.frames, [&](int frame, int) { work(frame); }, areSmall ? tensor.frames : 1);
}

Tensor planesLike(const Tensor& tensor, Size size, const Format& format) {
    const std::ptrdiff_t sample = traitsOf(format.depth).bytes;
    const std::ptrdiff_t plane = sample * size.pixels();
    return {nullptr,
            tensor.frames,
            size,
            format,
            {plane * format.channels, sample * size.width, sample, plane},
            tensor.memoryKind};
}

} // namespace detail
} // namespace texel
