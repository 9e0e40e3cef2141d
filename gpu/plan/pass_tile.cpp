#include "plan/pass_tile.h"

#include "math/edge.h"
#include "plan/rotation.h"

#include <cstring>

namespace texel::detail {

namespace {

Span copied(Span read, int length, int largest) {
    const bool isInside = read.first >= 0 && read.first + read.count <= length;
    return isInside || length > largest ? read : Span{0, length};
}

Rect rectOf(Span x, Span y) {
    return {x.first, y.first, x.count, y.count};
}

/// Narrows the filter to `outputs`, and gives the source that it then expects.
Span narrowTo(AxisFilter& filter, Span outputs, int largest) {
    const Span source = copied(reachOf(filter, outputs), filter.sourceLength, largest);
    filter.origin += outputs.first * filter.step - source.first;
    filter.sourceLength = source.count;
    filter.length = outputs.count;
    return source;
}

} // namespace

PassTile tileOf(const Pass& pass, Rect part, Size source, Size largest) {
    PassTile tile{pass, part};
    tile.pass.needed = part;
    if (auto* resample = std::get_if<Resample>(&tile.pass.operation)) {
        tile.source = rectOf(narrowTo(resample->x, {part.x, part.width}, largest.width),
                             narrowTo(resample->y, {part.y, part.height}, largest.height));
        tile.edgeX = resample->x.edge;
        tile.edgeY = resample->y.edge;
    } else if (auto* rotate = std::get_if<Rotate>(&tile.pass.operation)) {
        math::Rotation& turn = rotate->rotation;
        const Rect read = rotationFootprint(turn, part, math::tapCount(rotate->filter));
        tile.source = rectOf(copied({read.x, read.width}, source.width, largest.width),
                             copied({read.y, read.height}, source.height, largest.height));
        turn = {turn.cosine, turn.sine, turn.sourceX(part.x, part.y) - tile.source.x,
                turn.sourceY(part.x, part.y) - tile.source.y};
        tile.edgeX = tile.edgeY = rotate->edge;
    } else if (auto* remap = std::get_if<Remap>(&tile.pass.operation)) {
        tile.source = sourceNeeded(tile.pass, source);
        const Point first = remap->sourceOf(part.x, part.y);
        remap->origin = {first.x - tile.source.x, first.y - tile.source.y};
    } else if (auto* pointwise = std::get_if<Pointwise>(&tile.pass.operation)) {
        const Rect whole = pointwise->wholeImage.value_or(Rect::of(pass.size));
        pointwise->wholeImage = {whole.x - part.x, whole.y - part.y, whole.width, whole.height};
    }
    tile.pass.size = part.size();
    tile.pass.needed = Rect::of(part.size());
    return tile;
}

Image cutOut(const Image& image, Rect region, Edge edgeX, Edge edgeY) {
    Image tile(region.size(), image.format());
    const std::size_t pixel = bytesPerPixel(image.format().depth);
    for (int y = 0; y < region.height; ++y) {
        const int row = math::edgeIndex(region.y + y, image.height(), edgeY);
        for (int x = 0, run = 0; x < region.width; x += run) {
            const int column = math::edgeIndex(region.x + x, image.width(), edgeX);
            run = column >= 0 && column == region.x + x ? std::min(region.width - x, image.width() - column)
                                                        : 1;
            if (row < 0 || column < 0)
                std::memset(tile.row(y) + x * pixel, 0, run * pixel);
            else
                std::memcpy(tile.row(y) + x * pixel, image.row(row) + column * pixel, run * pixel);
        }
    }
    return tile;
}

void paste(const Image& tile, Point position, Image& whole) {
    const std::size_t offset = std::size_t(position.x) * bytesPerPixel(whole.format().depth);
    for (int y = 0; y < tile.height(); ++y)
        std::memcpy(whole.row(position.y + y) + offset, tile.row(y), tile.rowBytes());
}

} // namespace texel::detail
