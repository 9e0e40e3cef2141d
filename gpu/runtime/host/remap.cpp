#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {
namespace {

/// With PixelBytes of 0, pixels may have any size.
template <int PixelBytes>
void gather(const std::byte* from, std::ptrdiff_t stride, int count, std::size_t pixelBytes, std::byte* to) {
    const std::size_t bytes = PixelBytes > 0 ? PixelBytes : pixelBytes;
    for (int i = 0; i < count; ++i)
        std::memcpy(to + i * bytes, from + i * stride, bytes);
}

} // namespace

void run(const detail::Remap& remap, const Job& job) {
    const int pixelBytes = job.source.pixelBytes;
    const auto stride =
        remap.across.x * pixelBytes + remap.across.y * std::ptrdiff_t(job.source.image().stride());
    const auto copyRow = pixelBytes == 4    ? gather<4>
                         : pixelBytes == 8  ? gather<8>
                         : pixelBytes == 16 ? gather<16>
                                            : gather<0>;
    const Size tile = remap.across.y == 0 ? stripFor(job.pass.needed) : Size{64, 256};
    forEachTile(job.pass.needed, tile, job.stop, [&](Rect part) {
        for (int y = part.y; y < part.bottom(); ++y) {
            const Point first = remap.sourceOf(part.x, y);
            const std::byte* from = job.source.at(first.x, first.y);
            if (stride == pixelBytes)
                std::memcpy(job.target.at(part.x, y), from, std::size_t(part.width) * pixelBytes);
            else
                copyRow(from, stride, part.width, pixelBytes, job.target.at(part.x, y));
        }
    });
}

} // namespace texel::host
