#pragma once

#include "model/document/image_set.h"
#include "model/view/view_model.h"
#include "ui/viewport/image_view.h"

#include <QEvent>
#include <QPointer>

namespace texelview {

/// Steps that are set by dragging on the image: a crop's handles, and a horizon to straighten.
class StepTools : public QObject {
    Q_OBJECT

public:
    StepTools(ImageSet& images, ViewModel& viewModel, ImageView& view);

    /// Shows the image as it reaches that step of the current image, with handles.
    void startCropping(int index, bool isNew);
    void startStraightening();
    void finish();
    /// Also puts a crop back as it was, or removes a new one.
    void cancel();

signals:
    void finished();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void check();
    const ScenePane* cropPane(const Scene& scene) const;
    Qt::Edges edgesNear(const ScenePane& pane, QPointF point) const;
    bool key(QKeyEvent& event);
    void dragCrop(QEvent::Type type, QPointF point);
    void dragHorizon(QEvent::Type type, QPointF point);
    void paint(QPainter& painter, const Scene& scene) const;

    ImageSet& images_;
    ViewModel& viewModel_;
    ImageView& view_;
    QPointer<Document> cropped_;
    Path croppedPath_;
    int cropIndex_ = 0;
    /// Empty for a new step.
    std::optional<texel::Step> cropBefore_;
    std::optional<ViewMode> modeBefore_;
    bool isStraightening_ = false;
    /// In the frame's pixels, while a button is down.
    std::optional<QLineF> drag_;
    texel::Rect cropAtPress_;
    Qt::Edges edges_;
};

} // namespace texelview
