#pragma once

#include "core/pairs/scores.h"
#include "core/panes/showing.h"
#include "core/view/display_range.h"

#include <QGuiApplication>
#include <QImage>
#include <QRect>
#include <QSize>

namespace texelview {

/// Labelled panes, the first of which is the reference.
struct Figure {
    struct Pane {
        QString label;
        /// Without a result if there is only a problem to show.
        Subject subject;
        /// Why it has no image, or no scores.
        QString problem;
        ValueSettings look;
        std::vector<Overlay> overlays;

        /// These are found by measure(). The pictures lie on the canvas.
        PaneContent content;
        PaneContent map;
        Scores scores;
        QStringList caveats;
        /// Those of the caveats that say why a metric is missing.
        QStringList failures;
    };

    texel::Engine engine;
    std::vector<Pane> panes;
    ViewState view;
    /// Of all the panes; see texel::sharedCanvas().
    std::optional<texel::Rect> canvas;

    /// Finds the panes' display ranges and their scores.
    void measure(const MetricList& metrics, const std::stop_token& stop = {});
};

/// Where a figure's parts lie, in its pixels.
class FigureLayout {
public:
    /// Throws for an inset that leaves the reference, and for too little width.
    explicit FigureLayout(const Figure& figure);

    QSize size() const { return size_; }
    QRect picture(int pane) const;
    QRect inset(int pane, int index) const;
    QRect map(int pane) const { return picture(pane).translated(0, mapTop_); }
    /// A colour bar and its numbers, under the picture or under the map.
    QRect bar(int pane, bool isOfMap) const;
    /// The label is line 0, and the scores follow.
    QRect line(int pane, int index) const;
    int fontSize() const { return fontSize_; }

private:
    int columns_;
    int gap_;
    int fontSize_;
    QSize picture_;
    QSize cell_;
    QSize size_;
    /// Within a cell.
    std::vector<QRect> insets_;
    int barTop_ = 0;
    int mapTop_ = 0;
    int textTop_ = 0;
};

/// These need a QGuiApplication, for its fonts. Any thread will do.
QImage drawFigure(const Figure& figure);
/// A PDF with real text if the name says so, and otherwise an image.
void writeFigure(const Path& path, const Figure& figure, const io::WriteOptions& options);

} // namespace texelview
