#pragma once

#include "model/compare/probe.h"
#include "model/document/image_set.h"
#include "model/session/engine_host.h"
#include "model/session/saved_comparison.h"
#include "model/view/frame_request.h"
#include "model/view/scene.h"

#include <QTimer>

namespace texelview {

enum class Severity { Information, Warning, Error };

/// Everything that the window shows, without the window. It ties the images, the engine, the view and
/// the measures together.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(BackendChoice choice, const CudaSource& cuda = {});

    EngineHost& engines() { return engines_; }
    ImageSet& images() { return images_; }
    Comparer& comparer() { return comparer_; }
    FramesAhead& framesAhead() { return framesAhead_; }
    const Probe& probe() const { return probe_; }

    const ViewState& view() const { return view_; }
    void setView(const ViewState& view);
    template <typename Value, typename New>
    void set(Value ViewState::*field, New value) {
        ViewState next = view_;
        next.*field = value;
        setView(next);
    }
    /// Until this is called, the mode is single for a lone image without steps, and side by side otherwise.
    void chooseMode(ViewMode mode);
    bool flickersByTimer() const { return flickerTimer_.isActive(); }
    void setFlickerTimer(bool running);
    void setDisplaySpace(const texel::ColorSpace& space);
    texel::Look look() const;

    void setMeasuring(bool wanted);
    /// From 0 to 1 across the image under the mouse.
    const std::optional<QPointF>& cursor() const { return cursor_; }
    void setCursor(std::optional<QPointF> cursor);
    /// Empty when A and B are the same size, or not known yet.
    QString whyNotComparable() const;
    void resizeBToMatchA();

    SavedComparison snapshot() const;
    std::vector<ImageVersion> sidesShown() const;
    std::vector<PaneContent> contents() const;
    /// Empty while a picture is on its way, when the last frame is better than a gap.
    std::optional<Scene> scene(texel::Size size);
    bool isBusy() const;

    /// Recovers from a GPU's failure, and reports any other.
    void handle(const std::exception_ptr& failure);

signals:
    void changed();
    void cursorMoved();
    /// The last notice no longer holds.
    void noticeWithdrawn();
    void notice(const QString& message, texelview::Severity severity);

private:
    void adopt(Document* document);
    void refresh();
    void updateProbe();
    void jumpTo(texel::Difference difference, int rank, int count);

    EngineHost engines_;
    ImageSet images_;
    Comparer comparer_;
    Probe probe_;
    FramesAhead framesAhead_;
    ViewState view_;
    bool modeIsChosen_ = false;
    bool measuring_ = false;
    texel::ColorSpace display_;
    std::optional<QPointF> cursor_;
    QTimer flickerTimer_;
};

} // namespace texelview
