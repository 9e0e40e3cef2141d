#pragma once

#include "model/document/image_set.h"

namespace texelview {

/// How the images are shown, and where the mouse is on them.
class ViewModel : public QObject {
    Q_OBJECT

public:
    explicit ViewModel(const ImageSet& images);

    const ViewState& state() const { return state_; }
    void setState(ViewState next);
    template <typename Value, typename New>
    void set(Value ViewState::*field, New value) {
        ViewState next = state_;
        next.*field = std::move(value);
        setState(next);
    }
    /// Until this is called, the mode follows from how many images and steps there are.
    void chooseMode(ViewMode mode);
    /// Goes back to that for an image that has nothing to be compared with.
    void forgetModeIfAlone();
    /// For a tool: shows the image being edited alone and whole, and afterwards goes back to the mode.
    void beginEditing(int margin);
    void endEditing();
    bool flickersByTimer() const { return flickerTimer_.isActive(); }
    void setFlickerTimer(bool running);
    void setDisplaySpace(const texel::ColorSpace& space);
    texel::Look look() const;

    template <typename Value>
    void setMatching(Value Matching::*field, Value value) {
        ViewState next = state_;
        next.matching.*field = std::move(value);
        setState(next);
    }

    /// From 0 to 1 across the image under the mouse.
    const std::optional<QPointF>& cursor() const { return cursor_; }
    void setCursor(std::optional<QPointF> cursor, int pane = 0);
    int paneUnderCursor() const { return pane_; }

signals:
    /// The state or the look.
    void changed();
    void modeChanged();
    void cursorMoved();

private:
    ViewMode naturalMode() const;

    const ImageSet& images_;
    ViewState state_;
    texel::MapKind usualMap_ = texel::MapKind::Absolute;
    bool modeIsChosen_ = false;
    std::optional<ViewMode> chosenBeforeEditing_;
    texel::ColorSpace display_;

    std::optional<QPointF> cursor_;
    int pane_ = 0;
    QTimer flickerTimer_;
};

} // namespace texelview
