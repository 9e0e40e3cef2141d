#include "plan/pass_tile.h"

#include "math/edge.h"
#include "plan/rotation.h"

#include "plan/backend.h"
#include "texel/error.h"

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
    PassTile tile{pass, part, Rect::of(part.size())};
    tile.pass.needed = part;
    tile.operands = part;
    const auto copiedFor = [&](Rect read) {
        return rectOf(copied({read.x, read.width}, source.width, largest.width),
                      copied({read.y, read.height}, source.height, largest.height));
    };
    const auto seenFrom = [&](Rect from, std::optional<Rect> place) {
        const Rect whole = place.value_or(Rect::of(pass.size));
        return Rect{whole.x - from.x, whole.y - from.y, whole.width, whole.height};
    };
    Size size = part.size();
    std::visit(
        Cases{[&](Resample& resample) {
                  tile.source = rectOf(narrowTo(resample.x, {part.x, part.width}, largest.width),
                                       narrowTo(resample.y, {part.y, part.height}, largest.height));
                  tile.edgeX = resample.x.edge;
                  tile.edgeY = resample.y.edge;
              },
              [&](Rotate& rotate) {
                  math::Rotation& turn = rotate.rotation;
                  tile.source = copiedFor(rotationFootprint(turn, part, math::tapCount(rotate.filter)));
                  turn = {turn.cosine, turn.sine, turn.sourceX(part.x, part.y) - tile.source.x,
                          turn.sourceY(part.x, part.y) - tile.source.y};
                  tile.edgeX = tile.edgeY = rotate.edge;
              },
              [&](Neighbourhood& filter) {
                  tile.source = copiedFor(grown(part, filter.reach));
                  tile.wanted = {part.x - tile.source.x, part.y - tile.source.y, part.width, part.height};
                  tile.edgeX = tile.edgeY = filter.step.edge;
                  size = tile.source.size();
                  tile.operands = tile.source;
                  filter.wholeImage = seenFrom(tile.source, filter.wholeImage);
              },
              [&](Remap& remap) {
                  tile.source = sourceNeeded(tile.pass, source);
                  const Point first = remap.sourceOf(part.x, part.y);
                  remap.origin = {first.x - tile.source.x, first.y - tile.source.y};
              },
              [&](Pointwise& pointwise) { pointwise.wholeImage = seenFrom(part, pointwise.wholeImage); },
              [](WholeImage&) { throw Error("a pass over the whole image has no tiles"); }, [](Convert&) {},
              [](Colorize&) {}, [](Renumbering&) {}},
        tile.pass.operation);
    tile.pass.size = size;
    tile.pass.needed = Rect::of(size);
    return tile;
}

std::optional<PassTile> onPartRead(const Pass& pass, Size source) {
    PassTile tile{pass, {}, Rect::of(pass.size)};
    auto* resample = std::get_if<Resample>(&tile.pass.operation);
    if (!resample || resample->x.edge != Edge::Clamp || resample->y.edge != Edge::Clamp)
        return {};
    const auto narrow = [](AxisFilter& filter) {
        const Span read = reachOf(filter, {0, filter.length});
        const int first = std::clamp(read.first, 0, filter.sourceLength - 1);
        filter.sourceLength = std::clamp(read.first + read.count, first + 1, filter.sourceLength) - first;
        filter.origin -= first;
        return Span{first, filter.sourceLength};
    };
    tile.source = rectOf(narrow(resample->x), narrow(resample->y));
    return 2 * tile.source.size().pixels() < source.pixels() ? std::optional(tile) : std::nullopt;
}

Image cutOut(const Image& image, Rect region, Edge edgeX, Edge edgeY) {
    Image tile(region.size(), image.format());
    const std::size_t pixel = image.format().pixelBytes();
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

Image runOnHost(const Pass& pass, const Image& source, const std::stop_token& stop) {
    const auto queue = Access::backend(Engine::cpu()).begin(stop);
    return queue->download(*queue->run(pass, *queue->upload(source)), Rect::of(pass.size),
                           pass.out.storage());
}

} // namespace texel::detail
