#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {

namespace {

/// `from` is a place in the layer.
void blendRow(const detail::Layer& layer, Point from, std::span<const std::uint32_t> shown,
              std::uint32_t* frame) {
    const HostPlane& pixels = hostPlane(*layer.pixels);
    const auto* hidden =
        layer.hidden ? reinterpret_cast<const float*>(hostPlane(*layer.hidden).at(from.x, from.y)) : nullptr;
    for (int x = 0; x < std::ssize(shown); ++x) {
        const auto near = [&](int dx, int dy) {
            return *reinterpret_cast<const Rgba*>(
                pixels.at(std::clamp(from.x + x + dx, 0, pixels.size.width - 1),
                          std::clamp(from.y + dy, 0, pixels.size.height - 1)));
        };
        if (!hidden || hidden[x] <= 0)
            frame[x] = layer.shading.blended(shown[x], frame[x], near);
    }
}

} // namespace

void compose(HostPlane& frame, std::uint32_t background, std::span<const detail::Layer> layers,
             const TransferCurve& display) {
    const RowEncoder encode({Depth::U8, display});
    const auto shade = rowKernels().shade;
    const Rect whole = Rect::of(frame.size);
    forEachTile(whole, stripFor(whole), {}, [&](Rect part) {
        for (int y = part.y; y < part.bottom(); ++y)
            std::fill_n(reinterpret_cast<std::uint32_t*>(frame.at(part.x, y)), part.width, background);
        const Scratch row(part.width);
        std::vector<std::uint32_t> encoded(part.width);
        for (const detail::Layer& layer : layers) {
            const auto& [pixels, position, shading, stencil, hidden] = layer;
            const Rect shown =
                intersection(part, {position.x, position.y, pixels->size.width, pixels->size.height});
            for (int y = shown.y; y < shown.bottom(); ++y) {
                const std::byte* from = hostPlane(*pixels).at(shown.x - position.x, y - position.y);
                auto* out = reinterpret_cast<std::uint32_t*>(frame.at(shown.x, y));
                if (stencil) {
                    for (int x = 0; x < shown.width; ++x)
                        out[x] = reinterpret_cast<const float*>(from)[x] > 0 ? *stencil : out[x];
                    continue;
                }
                shade(reinterpret_cast<const Rgba*>(from), shown.width, shading, shown.x, y, row.data());
                const bool replaces = shading.blend == Blend::Replace;
                encode(row.data(), shown.width,
                       reinterpret_cast<std::byte*>(replaces ? out : encoded.data()));
                if (!replaces)
                    blendRow(layer, {shown.x - position.x, y - position.y},
                             std::span(encoded).first(shown.width), out);
            }
        }
    });
}

} // namespace texel::host
