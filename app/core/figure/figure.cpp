#include "core/figure/figure.h"

#include "base/messages.h"
#include "core/batch/step_changes.h"
#include "io/recipes/step_text.h"

#include <QPoint>

namespace texelview {
namespace {

using namespace texel;

int lineHeight(int fontSize) {
    return fontSize * 4 / 3;
}

} // namespace

void Figure::measure(const MetricList& metrics, const std::stop_token& stop) {
    std::vector<RangedPane> ranged;
    std::vector<Scores*> rivals;
    const Subject& reference = panes.at(0).subject;
    for (Pane& pane : panes) {
        const auto& [frame, recipe, result] = pane.subject;
        const bool isReference = &pane == panes.data();
        const bool isOnCanvas = result && frame.info.windows.sharesDisplayWith(reference.frame.info.windows);
        pane.image = isOnCanvas ? placedOn(engine, result, frame.info.windows.data, canvas) : result;
        pane.values = paneValuesFor(result.format(), frame.opening, view.values, isReference ? 0 : 1);
        pane.values.look.marksNonFinite = frame.nonFinitePixels > 0;
        ranged.push_back({pane.image, pane.values});
        if (isReference || !result || !reference.result || metrics.empty())
            continue;
        const FramePair pair(engine, {reference, pane.subject}, view.matching, canvas, stop);
        pane.problem = pair.briefMismatch();
        if (!pane.problem.isEmpty())
            continue;
        const PairMeasures measures = pair.measure(metrics, {.region = view.region, .stop = stop});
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
    if (!figure.panes.at(0).image)
        refuse(figure.panes[0].problem);
    const Size source = figure.panes[0].image.size();
    const auto& [frame, recipe, result] = figure.panes[0].subject;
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

    textTop_ = (insets_.empty() ? picture_.height() : insets_[0].bottom() + 1) + between;
    int lines = 0;
    for (const Figure::Pane& pane : figure.panes)
        lines = std::max(lines, int(pane.scores.size()) + (pane.image && !pane.problem.isEmpty()));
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

QRect FigureLayout::line(int pane, int index) const {
    return {picture(pane).topLeft() + QPoint(0, textTop_ + index * lineHeight(fontSize_)),
            QSize(cell_.width(), lineHeight(fontSize_))};
}

} // namespace texelview
