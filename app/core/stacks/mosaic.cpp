#include "core/stacks/mosaic.h"
#include <QSize>
#include <texel/view.h>

#include "base/messages.h"

#include <texel/error.h>
#include <texel/memory.h>

#include <cmath>
#include <cstring>

namespace texelview {

using namespace texel;

namespace {

Image tileImage(const Upload& tile, Size size, bool blends) {
    const auto& [engine, surface] = tile;
    if (surface.size() == size)
        return engine.download(surface);
    Step resize = makeStep(StepKind::Resize, {double(size.width), double(size.height)});
    resize.filter = blends && !surface.format().isLabels() ? Filter::Bilinear : Filter::Nearest;
    return engine.download(engine.run(surface, {&resize, 1}));
}

bool isFlat(const Image& image) {
    const std::size_t pixel = image.format().pixelBytes();
    for (int y = 1; y < image.height(); ++y)
        if (std::memcmp(image.row(0), image.row(y), image.rowBytes()) != 0)
            return false;
    return std::memcmp(image.row(0), image.row(0) + pixel, image.rowBytes() - pixel) == 0;
}

/// A page of another size keeps its shape.
Size fittedInto(Size own, Size room) {
    const QSize fitted =
        QSize(own.width, own.height).scaled(room.width, room.height, Qt::KeepAspectRatio).expandedTo({1, 1});
    return {fitted.width(), fitted.height()};
}

} // namespace

Mosaic::Mosaic(std::vector<Slice> all, io::Axes ofStack, Size ofTile)
    : slices(std::move(all)), axes(std::move(ofStack)), tile(ofTile) {
    // About square, and with full rows where a column or two more gives those.
    const int square =
        std::clamp(int(std::ceil(std::sqrt(double(count()) * tile.height / tile.width))), 1, count());
    columns = square;
    for (int more = std::min(square + 2, count()); more >= square; --more)
        columns = count() % more == 0 && 2 * more <= 3 * square ? more : columns;
    if (double(std::max(columns, grid().height)) * std::max(tile.width, tile.height) > 1e9)
        refuse(Text::tr("its frames are too many and too large for a mosaic"));
}

std::optional<int> Mosaic::tileAt(QPointF pixel) const {
    const Point cell{int(std::floor(pixel.x() / tile.width)), int(std::floor(pixel.y() / tile.height))};
    const bool isOnTile = Rect::of(grid()).contains(cell) && cell.y * columns + cell.x < count();
    return isOnTile ? std::optional(cell.y * columns + cell.x) : std::nullopt;
}

SheetPlan SheetPlan::within(const Engine& engine, const Mosaic& mosaic, Rect cells, int level,
                            int pixelBytes) {
    const auto share =
        double(std::min({engine.budget().limit() / 8, hostBudget().limit() / 8, std::size_t{128} << 20}));
    constexpr double longestSide = 16384;
    for (SheetPlan plan{cells, level};; ++plan.level) {
        const Size tile = plan.tileOf(mosaic);
        const double width = double(tile.width) * cells.width;
        const double height = double(tile.height) * cells.height;
        if (tile.pixels() == 1 ||
            (width * height * pixelBytes <= share && std::max(width, height) <= longestSide))
            return plan;
    }
}

Size SheetPlan::tileOf(const Mosaic& mosaic) const {
    const auto side = [&](int length) { return int(std::ceil(std::ldexp(length, -level))); };
    return {side(mosaic.tile.width), side(mosaic.tile.height)};
}

Surface drawSheet(const Engine& engine, const Mosaic& mosaic, SheetPlan plan, bool blends,
                  const TileMaker& tileAt, const std::stop_token& stop) {
    const Size size = plan.tileOf(mosaic);
    Image sheet;
    Image tile;
    Format format;
    for (int cell = 0; cell < plan.cells.size().pixels(); ++cell) {
        if (stop.stop_requested())
            throw Cancelled();
        const Point place{cell % plan.cells.width, cell / plan.cells.width};
        // A cell past the end repeats the last tile, and so changes no range.
        if (const int index = (plan.cells.y + place.y) * mosaic.columns + plan.cells.x + place.x;
            index < mosaic.count() || !tile) {
            const Upload next = tileAt(std::min(index, mosaic.count() - 1));
            const Size own = next.surface.size();
            const bool hasItsShape =
                std::abs(double(own.width) * mosaic.tile.height / (double(own.height) * mosaic.tile.width) -
                         1) < 0.05;
            tile = tileImage(next, hasItsShape ? size : fittedInto(own, size), blends);
        }
        if (!sheet) {
            sheet = Image(
                checkedSize(double(size.width) * plan.cells.width, double(size.height) * plan.cells.height),
                format = tile.format());
            std::memset(sheet.row(0), 0, sheet.bytes());
        }
        const Format& own = tile.format();
        if (own.depth != format.depth || own.channels != format.channels || own.meaning != format.meaning)
            refuse(Text::tr("its frames are of several types, and make no mosaic"));
        format.hasAlpha |= own.hasAlpha;
        format.isGrey &= own.isGrey;
        sheet.paste(tile, {place.x * size.width, place.y * size.height});
    }
    sheet = sheet.withFormat(format);
    return engine.upload(std::move(sheet).frozen());
}

std::vector<std::optional<double>> flatValuesIn(const Engine& engine, const Surface& sheet,
                                                const Mosaic& mosaic) {
    const auto [width, height] = mosaic.tile;
    // A few pixels of each rule out nearly all tiles, and spare their way to the host.
    const int level = std::max(std::ilogb(std::min(width, height)) - 3, 0);
    const Image few = engine.download(level > 0 ? reduced(engine, sheet, level) : sheet);
    const int rim = level > 0 ? 2 : 0;
    std::vector<std::optional<double>> values(mosaic.count());
    for (int index = 0; index < mosaic.count(); ++index) {
        const auto [x, y] = mosaic.cornerOf(index);
        const Image inner = few.part({(x >> level) + rim, (y >> level) + rim, (width >> level) - 2 * rim,
                                      (height >> level) - 2 * rim});
        if (isFlat(inner) && (level == 0 || isFlat(engine.download(sheet, {x, y, width, height}))))
            values[index] = inner.number(0, 0, 0);
    }
    return values;
}

} // namespace texelview
