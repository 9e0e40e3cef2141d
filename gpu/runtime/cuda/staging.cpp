#include "runtime/cuda/staging.h"
#include <algorithm>

namespace texel::cuda {
namespace {

constexpr std::size_t bufferBytes = 2 << 20;

Image viewOf(void* memory, const Image& like, int rows) {
    return Image::wrap(memory, {like.width(), rows}, like.format(), like.rowBytes());
}

} // namespace

int Staging::rowsAtOnce(const Image& image) {
    if (image.memoryKind() == MemoryKind::Device || image.bytes() < bufferBytes)
        return 0;
    for (Buffer& buffer : buffers_) {
        if (!buffer.travelled)
            check(cudaEventCreateWithFlags(buffer.travelled.out(), cudaEventDisableTiming));
        if (!buffer.memory)
            check(cudaMallocHost(buffer.memory.out(), bufferBytes));
    }
    return int(bufferBytes / image.rowBytes());
}

void Staging::upload(const Image& image, cudaArray_t array, Point at) {
    const auto send = [&](const Image& rows, int top) {
        check(cudaMemcpy2DToArrayAsync(array, std::size_t(at.x) * image.format().pixelBytes(), at.y + top,
                                       rows.row(0), rows.stride(), rows.rowBytes(), rows.height(),
                                       cudaMemcpyDefault, stream_));
    };
    const int most = rowsAtOnce(image);
    if (most == 0)
        return send(image, 0);
    for (int top = 0; top < image.height(); top += most) {
        const Buffer& buffer = buffers_[top / most % 2];
        Image rows = viewOf(buffer.memory, image, std::min(most, image.height() - top));
        check(cudaEventSynchronize(buffer.travelled));
        rows.paste(image.part({0, top, rows.width(), rows.height()}), {});
        send(rows, top);
        check(cudaEventRecord(buffer.travelled, stream_));
    }
}

void Staging::download(cudaArray_t array, Point at, Image& image) {
    const auto fetch = [&](void* target, int top, int rows) {
        check(cudaMemcpy2DFromArrayAsync(target, image.rowBytes(), array,
                                         std::size_t(at.x) * image.format().pixelBytes(), at.y + top,
                                         image.rowBytes(), rows, cudaMemcpyDeviceToHost, stream_));
    };
    const int most = rowsAtOnce(image);
    if (most == 0)
        return fetch(image.row(0), 0, image.height());
    for (int top = 0; top < image.height() + most; top += most) {
        if (const Buffer& next = buffers_[top / most % 2]; top < image.height()) {
            fetch(next.memory, top, std::min(most, image.height() - top));
            check(cudaEventRecord(next.travelled, stream_));
        }
        if (const int before = top - most; before >= 0) {
            const Buffer& last = buffers_[before / most % 2];
            check(cudaEventSynchronize(last.travelled));
            image.paste(viewOf(last.memory, image, std::min(most, image.height() - before)), {0, before});
        }
    }
}

} // namespace texel::cuda
