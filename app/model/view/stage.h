#pragma once

#include "core/panes/scene.h"
#include "core/view/frame_request.h"
#include "model/compare/scoreboard.h"
#include "model/view/arrangements.h"

namespace texelview {

/// What belongs in the image area now: which images, under which labels, and where.
class Stage : public Activity {
    Q_OBJECT

public:
    Stage(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
          const Scoreboard& scoreboard, const EngineHost& engines);

    const std::optional<texel::Engine>& engine() const { return engines_.engine(); }
    std::vector<ImageVersion> sidesShown() const;
    std::vector<PaneContent> contents() const;
    /// Its pixels, its look and what lies over it.
    Showing showingOf(const ImageVersion& image) const;
    const Arrangements& arrangements() const { return arrangements_; }
    /// Why a mosaic, a composite or an overlay is not shown; empty if all are.
    QString problem() const;
    /// Empty while a picture is on its way, when the last frame is better than a gap.
    std::optional<Scene> scene(texel::Size size) const;
    /// Tells each document what part of it this scene shows, which is all that its previews then cover.
    void limitPreviewsTo(const Scene& scene);
    FramesAhead& framesAhead() { return framesAhead_; }
    /// Device pixels to one of the desktop's.
    void setTextScale(double scale) { textScale_ = scale; }

    /// Off while a table beside the grid has the same numbers.
    void setShowsScores(bool showsScores);

signals:
    /// The scene may be another, or work for it has ended.
    void changed();

private:
    /// For each pane.
    std::vector<Showing> showings() const;
    std::vector<PaneContent> frameContents() const;
    void update();
    bool namesFrames() const { return viewModel_.state().stack != StackView::Mosaic; }
    void addScores(std::vector<PaneContent>& contents, const std::vector<ImageVersion>& sides) const;
    PaneContent mapContent(const std::vector<ImageVersion>& sides) const;

    const ImageSet& images_;
    const ViewModel& viewModel_;
    const Comparison& comparison_;
    const Scoreboard& scoreboard_;
    const EngineHost& engines_;
    FramesAhead framesAhead_;
    Arrangements arrangements_;
    double textScale_ = 1;
    bool showsScores_ = true;
};

} // namespace texelview
