#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {

void compose(HostPlane& frame, std::uint32_t background, std::span<const detail::Layer> layers,
             const TransferCurve& display) {
    const RowEncoder encode({Depth::U8, display});
    const auto shade = rowKernels().shade;
    const Rect whole = Rect::of(frame.size);
    forEachTile(whole, stripFor(whole), {}, [&](Rect part) {
        for (int y = part.y; y < part.bottom(); ++y)
            std::fill_n(reinterpret_cast<std::uint32_t*>(frame.at(part.x, y)), part.width, background);
        const Scratch row(part.width);
        for (const auto& [pixels, position, shading, stencil] : layers) {
            const Rect shown =
                intersection(part, {position.x, position.y, pixels->size.width, pixels->size.height});
            for (int y = shown.y; y < shown.bottom(); ++y) {
                const std::byte* from = hostPlane(*pixels).at(shown.x - position.x, y - position.y);
                if (stencil) {
                    auto* out = reinterpret_cast<std::uint32_t*>(frame.at(shown.x, y));
                    for (int x = 0; x < shown.width; ++x)
                        out[x] = reinterpret_cast<const float*>(from)[x] > 0 ? *stencil : out[x];
                    continue;
                }
                shade(reinterpret_cast<const Rgba*>(from), shown.width, shading, shown.x, y, row.data());
                encode(row.data(), shown.width, frame.at(shown.x, y));
            }
        }
    });
}

} // namespace texel::host
