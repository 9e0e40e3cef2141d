#include "io/codecs/encoder.h"

#include <cstring>

namespace texelview::io {

int EncodeJob::bandCount() const {
    int count = channelCount();
    for (const EncodeJob& layer : furtherLayers)
        count += layer.channelCount();
    return count;
}

void EncodeJob::packBands(int y, void* stored) const {
    if (furtherLayers.empty())
        return packRow(y, stored);
    const std::size_t pixelBytes = bandRowBytes() / image.width();
    auto* out = static_cast<std::byte*>(stored);
    const auto place = [&](const EncodeJob& layer) {
        std::vector<std::byte> row(layer.rowBytes());
        layer.packRow(y, row.data());
        const std::size_t own = row.size() / image.width();
        for (int x = 0; x < image.width(); ++x)
            std::memcpy(out + x * pixelBytes, &row[x * own], own);
        out += own;
    };
    place(*this);
    std::ranges::for_each(furtherLayers, place);
}

} // namespace texelview::io
