#pragma once

#include "core/stacks/slices.h"

#include <QPointF>

namespace texelview {

/// Where a stack's slices lie when all are shown at once: in rows, with no gaps.
struct Mosaic {
    Mosaic(std::vector<Slice> all, io::Axes ofStack, texel::Size ofTile);

    std::vector<Slice> slices;
    io::Axes axes;
    texel::Size tile;
    int columns;
    /// For each tile, the one value that all its pixels have, if they do. Empty where nobody has looked.
    std::vector<std::optional<double>> flatValues;

    int count() const { return int(slices.size()); }
    texel::Size grid() const { return {columns, (count() + columns - 1) / columns}; }
    /// No image need ever be so large.
    texel::Size size() const { return {columns * tile.width, grid().height * tile.height}; }
    texel::Point cornerOf(int index) const {
        return {index % columns * tile.width, index / columns * tile.height};
    }
    /// Empty off the tiles.
    std::optional<int> tileAt(QPointF pixel) const;

    bool operator==(const Mosaic&) const = default;
};

/// Some of a mosaic's cells, at 1 / 2^level of their size.
struct SheetPlan {
    texel::Rect cells;
    int level = 0;

    /// The finest from `level` on that keeps within a share of the engine's budget.
    static SheetPlan within(const texel::Engine& engine, const Mosaic& mosaic, texel::Rect cells, int level,
                            int pixelBytes);
    texel::Size tileOf(const Mosaic& mosaic) const;

    bool operator==(const SheetPlan&) const = default;
};

/// An image on the engine that it lies on.
using TileMaker = std::function<Upload(int index)>;

/// It holds one tile at a time. Unless they `blend`, smaller tiles take the nearest pixels.
texel::Surface drawSheet(const texel::Engine& engine, const Mosaic& mosaic, SheetPlan plan, bool blends,
                         const TileMaker& tileAt, const std::stop_token& stop);

/// For Mosaic::flatValues, from a sheet of one channel with all tiles at full size.
std::vector<std::optional<double>> flatValuesIn(const texel::Engine& engine, const texel::Surface& sheet,
                                                const Mosaic& mosaic);

} // namespace texelview
