#include "io/codecs/upright.h"

#include "io/support/parallel.h"

#include <cstring>

namespace texelview::io {

namespace {

bool startsFromBottom(int orientation) {
    return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

} // namespace

texel::Image upright(const texel::Image& stored, int orientation, texel::Rect crop) {
    const texel::Rect area = crop.empty() ? texel::Rect::of(stored.size()) : crop;
    if (orientation == 1 && area.size() == stored.size())
        return stored;
    const bool fromRight = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool fromBottom = startsFromBottom(orientation);
    std::ptrdiff_t stepX = fromRight ? -1 : 1, stepY = fromBottom ? -stored.width() : stored.width();
    if (orientation >= 5)
        std::swap(stepX, stepY);
    texel::Image result(orientation >= 5 ? texel::Size{area.height, area.width} : area.size(),
                        stored.format());
    // In tiles, so that walking down the stored columns stays in the cache.
    constexpr int tile = 32;
    const Bands bands(result, tile);
    const std::ptrdiff_t anyBytes = stored.format().pixelBytes();
    const auto turn = [&](auto bytes) {
        const std::byte* origin = stored.row(fromBottom ? area.bottom() - 1 : area.y) +
                                  (fromRight ? area.right() - 1 : area.x) * anyBytes;
        parallelFor(bands.count(), [&](int band, int) {
            for (int left = 0; left < result.width(); left += tile) {
                const int right = std::min(left + tile, result.width());
                for (int y = bands.top(band); y < bands.bottom(band); ++y) {
                    std::byte* out = result.row(y);
                    for (int x = left; x < right; ++x)
                        std::memcpy(out + x * bytes, origin + (y * stepY + x * stepX) * bytes, bytes);
                }
            }
        });
    };
    anyBytes == 4   ? turn(std::integral_constant<int, 4>{})
    : anyBytes == 8 ? turn(std::integral_constant<int, 8>{})
                    : turn(anyBytes);
    return result;
}

texel::Image uprightBand(const texel::Image& rows, int top, int height, int orientation) {
    const int place = startsFromBottom(orientation) ? height - top - rows.height() : top;
    return upright(rows, orientation)
        .withOrigin(orientation >= 5 ? texel::Point{place, 0} : texel::Point{0, place});
}

} // namespace texelview::io
