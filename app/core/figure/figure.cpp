#include "core/figure/figure.h"
#include "core/panes/slice_reader.h"
#include "core/view/looks.h"

#include "base/messages.h"
#include "core/effects/step_changes.h"
#include "io/recipes/step_text.h"

#include <QPoint>

namespace texelview {
namespace {

using namespace texel;

int lineHeight(int fontSize) {
    return fontSize * 4 / 3;
}

int barHeight(int fontSize) {
    return fontSize * 3 / 2;
}

/// As of one picture; empty unless the reference has as many.
std::optional<Measures> measuresOfTiles(const Figure& figure, const Subject& image, const MetricList& metrics,
                                        const std::stop_token& stop) {
    std::array readers{SliceReader(figure.engine, figure.panes[0].subject, stop),
                       SliceReader(figure.engine, image, stop)};
    std::array<std::vector<Slice>, 2> slices;
    for (const int side : {0, 1})
        slices[side] = readers[side].tilesAlong(figure.view.tilesAlong);
    if (slices[0].size() != slices[1].size())
        return {};
    std::vector<std::pair<Measures, int>> tiles;
    std::int64_t differing = 0;
    for (std::size_t i = 0; i < slices[0].size(); ++i) {
        const FramePair pair(figure.engine,
                             {readers[0].subjectOf(slices[0][i]), readers[1].subjectOf(slices[1][i])},
                             figure.view.matching, {}, stop);
        if (!pair.mismatch().isEmpty())
            refuse(pair.mismatch());
        differing +=
            tiles.emplace_back(pair.measure(metrics, {.stop = stop}), 1).first.errors.differingPixels;
    }
    return pooled(tiles, differing);
}

void arrange(PaneContent& content, const Showing& showing, const Figure& figure,
             const std::stop_token& stop) {
    const PaneWish wish = showing.wishIn(figure.view);
    showing.dress(content,
                  wish.isPlain() ? Arrangement{} : Arranger(figure.engine).arrange(wish, {.stop = stop}));
}

} // namespace

void Figure::measure(const MetricList& metrics, const std::stop_token& stop) {
    std::vector<RangedPane> ranged;
    std::vector<Scores*> rivals;
    const Subject& reference = panes.at(0).subject;
    const bool hasStack =
        std::ranges::any_of(panes, [](const Pane& pane) { return isStack(pane.subject.frame.info); });
    for (Pane& pane : panes) {
        const auto& [frame, recipe, result, alignment] = pane.subject;
        const bool isReference = &pane == panes.data();
        const bool isOnCanvas = result && frame.info.windows.sharesDisplayWith(reference.frame.info.windows);
        pane.content = {DisplayImage::of(
            isOnCanvas ? placedOn(engine, result, frame.info.windows.data, canvas) : result)};
        pane.content.values.look.marksNonFinite = frame.nonFinitePixels > 0;
        if (result)
            arrange(pane.content, {pane.subject, pane.look, pane.overlays, {}, hasStack}, *this, stop);
        pane.content.listRanged(ranged);
        if (isReference || !result || !reference.result || (metrics.empty() && !view.figure.showsMaps))
            continue;
        const FramePair pair(engine, {reference, pane.subject}, view.matching, canvas, stop);
        pane.problem = pair.briefMismatch();
        if (!pane.problem.isEmpty())
            continue;
        if (view.figure.showsMaps) {
            pane.map = {pane.content.mosaic
                            ? DisplayImage{}
                            : DisplayImage::of(
                                  colored(engine, pair.map(view.map, {.stop = stop}), view.map, view.gain))};
            arrange(pane.map,
                    {.image = pane.subject,
                     .errors = {{reference, view.matching, view.map, view.gain}},
                     .isBesideStack = hasStack},
                    *this, stop);
        }
        if (metrics.empty())
            continue;
        PairMeasures measures = pair.measure(metrics, {.region = view.region, .stop = stop});
        if (pane.content.mosaic && pane.content.mosaic->slices[0].channel < 0)
            static_cast<Measures&>(measures) =
                measuresOfTiles(*this, pane.subject, metrics, stop).value_or(measures);
        pane.scores = scoresOf(measures, metrics);
        pane.caveats = caveatsOf(measures);
        pane.failures = failuresOf(measures);
        rivals.push_back(&pane.scores);
    }
    markBest(rivals);
    findRanges(engine, ranged, view);
}

FigureLayout::FigureLayout(const Figure& figure) {
    const FigureChoices& choices = figure.view.figure;
    if (!figure.panes.at(0).content.picture)
        refuse(figure.panes[0].problem);
    const Size source = figure.panes[0].content.picture.size;
    const auto& [frame, recipe, result, alignment] = figure.panes[0].subject;
    const double aspect = pixelAspectAfter(frame.metadata.pixelAspect, frame.info.size, recipe.steps);
    const int count = int(figure.panes.size());
    constexpr int mostColumns = 6;
    const int rows = (count + mostColumns - 1) / mostColumns;
    columns_ = (count + rows - 1) / rows;
    gap_ = std::max(choices.width / 180, 1);
    const int width = (choices.width - (columns_ + 1) * gap_) / columns_;
    if (width < 8 * std::max(int(choices.insets.size()), 1))
        refuse(Text::tr("a width of %1 is too little for these panes").arg(choices.width));
    // About 8 points when the figure spans a page, and less where narrow panes call for it.
    fontSize_ = std::max(std::min(choices.width / 62, width / 12), 6);
    const Size picture =
        checkedSize(width, std::max(std::round(width / aspect * source.height / source.width), 1.0));
    picture_ = {picture.width, picture.height};

    double shapes = 0;
    for (const Rect& inset : choices.insets) {
        if (inset.empty() || intersection(inset, Rect::of(source)) != inset)
            refuse(Text::tr("the inset %1+%2+%3 leaves the image, which is %4")
                       .arg(io::text(inset.size()))
                       .arg(inset.x)
                       .arg(inset.y)
                       .arg(io::text(source)));
        shapes += aspect * inset.width / inset.height;
    }
    // Insets of one height fill the pane's width, unless that would make them taller than it is wide.
    const int between = std::max(gap_ / 2, 1);
    const int room = width - between * (int(choices.insets.size()) - 1);
    const double height = choices.insets.empty() ? 0 : room / std::max(shapes, 1.0);
    double left = (room - height * shapes) / 2;
    for (const Rect& inset : choices.insets) {
        const double right = left + height * aspect * inset.width / inset.height;
        insets_.emplace_back(qRound(left), picture_.height() + between,
                             std::max(qRound(right) - qRound(left), 1), std::max(qRound(height), 1));
        left = right + between;
    }

    barTop_ = (insets_.empty() ? picture_.height() : insets_[0].bottom() + 1) + between;
    const bool hasBars = std::ranges::any_of(
        figure.panes, [](const Figure::Pane& pane) { return hasColorBar(pane.content.values.look); });
    const bool hasMaps =
        std::ranges::any_of(figure.panes, [](const Figure::Pane& pane) { return bool(pane.map.picture); });
    mapTop_ = barTop_ + (hasBars ? barHeight(fontSize_) + between : 0);
    textTop_ = mapTop_ + (hasMaps ? picture_.height() + barHeight(fontSize_) + 2 * between : 0);
    int lines = 0;
    for (const Figure::Pane& pane : figure.panes)
        lines = std::max(lines, int(pane.scores.size()) + (pane.content.picture && !pane.problem.isEmpty()));
    cell_ = {width, textTop_ + (1 + lines) * lineHeight(fontSize_)};
    size_ = {choices.width, checkedSize(choices.width, rows * (double(cell_.height()) + gap_) + gap_).height};
}

QRect FigureLayout::picture(int pane) const {
    const int margin = (size_.width() - columns_ * (cell_.width() + gap_) + gap_) / 2;
    return {QPoint(margin + pane % columns_ * (cell_.width() + gap_),
                   gap_ + pane / columns_ * (cell_.height() + gap_)),
            picture_};
}

QRect FigureLayout::inset(int pane, int index) const {
    return insets_.at(index).translated(picture(pane).topLeft());
}

QRect FigureLayout::bar(int pane, bool isOfMap) const {
    const int top = isOfMap ? mapTop_ + picture_.height() + std::max(gap_ / 2, 1) : barTop_;
    return {picture(pane).topLeft() + QPoint(0, top), QSize(cell_.width(), barHeight(fontSize_))};
}

QRect FigureLayout::line(int pane, int index) const {
    return {picture(pane).topLeft() + QPoint(0, textTop_ + index * lineHeight(fontSize_)),
            QSize(cell_.width(), lineHeight(fontSize_))};
}

} // namespace texelview
