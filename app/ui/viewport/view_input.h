#pragma once

#include "ui/viewport/image_view.h"

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace texelview {

/// Turns the mouse, the keys and gestures over the image area into changes of the view.
class ViewInput : public QObject {
    Q_OBJECT

public:
    ViewInput(ViewModel& viewModel, ImageView& view);

    /// About the mouse if it is over the image area, and otherwise about the middle.
    void zoomTo(double zoom);
    /// To the next or previous of the round zoom levels.
    void zoomStep(int direction);
    /// What Shift+drag and Ctrl+drag do, for the keyboard.
    void measureVisiblePart();
    void profileVisibleRow();

signals:
    /// Without a drag; at a place in that pane's picture.
    void clicked(const texelview::Scene& scene, int pane, QPointF pixel);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag { None, Pan, Wipe, Region, Line };

    texel::Rect visiblePart() const;
    Drag dragFor(QPointF point, Qt::KeyboardModifiers modifiers) const;
    /// In the first pane's pixels, kept inside its image.
    QPointF inFirstImage(const Scene& scene, QPointF point) const;
    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void hover(QPointF point);
    void wheel(const QWheelEvent& event);
    bool key(const QKeyEvent& event);

    ViewModel& viewModel_;
    ImageView& view_;
    Drag drag_ = Drag::None;
    QPointF start_;
    QPointF last_;
    bool hasMoved_ = false;
    /// The first click of two may have opened a tile, and the second must not zoom into that.
    bool startedOnMosaic_ = false;
    std::optional<QPointF> mouse_;
};

} // namespace texelview
