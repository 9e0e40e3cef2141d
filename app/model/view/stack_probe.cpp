#include "model/view/stack_probe.h"

#include "core/view/pixel_value.h"

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

QString valueUnder(const Engine& engine, const Stratum& stratum, QPointF unit) {
    const DisplayImage& picture = stratum.sheet.closeup && stratum.sheet.closeup.part.contains(unit)
                                      ? stratum.sheet.closeup
                                      : stratum.sheet.whole;
    const Size size = picture.surface.size();
    const Point at{
        std::clamp(int((unit.x() - picture.part.x()) / picture.part.width() * size.width), 0, size.width - 1),
        std::clamp(int((unit.y() - picture.part.y()) / picture.part.height() * size.height), 0,
                   size.height - 1)};
    const Image pixel = engine.download(picture.surface, {at.x, at.y, 1, 1});
    QStringList numbers;
    for (const int channel : pixel.format().ownChannels())
        numbers << valueText(PixelValue::at(pixel, 0, 0).channels[rowOf(pixel.format(), channel)], 5);
    return stratum.name + (picture.isExact ? ": " : ": ≈") + numbers.join(", ");
}

} // namespace

StackProbe::StackProbe(const ImageSet& images, const ViewModel& viewModel, Comparison& comparison,
                       const Stage& stage)
    : images_(images), viewModel_(viewModel), comparison_(comparison), stage_(stage) {
    include({&tileJob_, &strataJob_});
    connect(&viewModel, &ViewModel::cursorMoved, this, &StackProbe::update);
    connect(&stage, &Stage::changed, this, &StackProbe::update);
}

void StackProbe::update() {
    const ViewState& view = viewModel_.state();
    const std::optional<QPointF>& cursor = viewModel_.cursor();
    const bool isPlain = view.stack == StackView::Frame && images_.overlays().empty();
    std::vector<PaneContent> contents = cursor && !isPlain ? stage_.contents() : std::vector<PaneContent>();
    contents.resize(viewModel_.paneUnderCursor() + 1);
    const PaneContent& content = contents.back();
    readStrata(content.strata, cursor.value_or(QPointF()));

    Tile tile;
    QString name;
    inTile_.reset();
    if (const Mosaic* mosaic = content.mosaic.get()) {
        const QPointF pixel(cursor->x() * mosaic->size().width, cursor->y() * mosaic->size().height);
        const ImageVersion third = comparison_.thirdUnderCursor();
        inTile_ = QPointF(std::fmod(pixel.x() / mosaic->tile.width, 1),
                          std::fmod(pixel.y() / mosaic->tile.height, 1));
        if (const std::optional<int> index = mosaic->tileAt(pixel)) {
            tile = {{stage_.showingOf(images_.side(0)).image,
                     stage_.showingOf(third.document ? third : images_.side(1)).image},
                    view.tilesAlong,
                    *index};
            const Slice& slice = mosaic->slices[*index];
            name = slice.channel >= 0 ? "C " + slice.label : io::placeText(mosaic->axes, slice.part.frame);
        }
    }
    if (tile != tile_)
        readTile(tile);
    comparison_.pointIntoTile(pixels_, inTile_);
    if (name != tileName_) {
        tileName_ = name;
        emit changed();
    }
}

void StackProbe::readTile(const Tile& tile) {
    // A live image keeps its last values until the next have come.
    if (tile.index != tile_.index)
        pixels_ = {};
    tile_ = tile;
    if (tile.index < 0 || !stage_.engine())
        return tileJob_.cancel();
    tileJob_.start([this, tile, engine = *stage_.engine()](const JobContext& context) {
        const auto pixelsOf = [&](const Subject& subject) {
            SliceReader reader(engine, subject, context.stop);
            const std::vector<Slice> slices = reader.tilesAlong(tile.along);
            return reader
                .subjectOf(tile.index < std::ssize(slices) ? slices[tile.index]
                                                           : Slice{reader.first().frame.part})
                .result;
        };
        const Surface a = pixelsOf(tile.subjects[0]);
        context.deliver(
            [this, pixels = Sides{engine, a,
                                  tile.subjects[0] == tile.subjects[1] ? a : pixelsOf(tile.subjects[1])}] {
                comparison_.pointIntoTile(pixels_ = pixels, inTile_);
            });
    });
}

void StackProbe::readStrata(const std::vector<Stratum>& strata, QPointF unit) {
    if (strata.empty() ? strata_.first.empty() : std::pair(strata, unit) == strata_)
        return;
    strata_ = {strata, unit};
    strataJob_.start([this, strata, unit, engine = stage_.engine()](const JobContext& context) {
        QStringList values;
        for (const Stratum& stratum : strata)
            if (stratum.sheet.whole && engine)
                values << valueUnder(*engine, stratum, unit);
        context.deliver([this, values] {
            values_ = values;
            emit changed();
        });
    });
}

} // namespace texelview
