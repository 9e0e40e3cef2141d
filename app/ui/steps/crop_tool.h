#pragma once

#include "core/steps/framing.h"
#include "ui/viewport/image_view.h"

namespace texelview {

/// Frames the current image with handles. It shows the image as it reaches the crop, and writes the steps as
/// it goes.
class CropTool : public QObject {
    Q_OBJECT

public:
    CropTool(ImageSet& images, ViewModel& viewModel, ImageView& view);

    void start(const Framing& framing);
    void finish();
    /// Also puts the steps back as they were.
    void cancel();

    /// Empty unless it is in use.
    const std::optional<Framing>& framing() const { return framing_; }
    void edit(const std::function<void(Framing&)>& change);
    /// The changes between these undo as one.
    void setDragging(bool isDragging);
    /// The width and height that dragging keeps to; empty for any.
    const std::optional<QSizeF>& lock() const { return lock_; }
    /// Takes the largest crop of a shape. One that is not `isFixed` turns to suit the image.
    void chooseShape(std::optional<QSizeF> shape, bool isFixed);
    void turn(int quarters);

    void paint(QPainter& painter, const Scene& scene) const;

signals:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    /// Null while the picture is not that of the framing's canvas.
    const ScenePane* paneIn(const Scene& scene) const;
    Qt::Edges edgesNear(const ScenePane& pane, QPointF point) const;
    bool key(QKeyEvent& event);
    void mouse(const QMouseEvent& event);

    ImageSet& images_;
    ViewModel& viewModel_;
    ImageView& view_;
    QPointer<Document> document_;
    Path path_;
    io::Recipe before_;
    std::optional<Framing> framing_;
    std::optional<QSizeF> lock_;

    struct Drag {
        /// In the image's pixels.
        QPointF start;
        texel::Rect from;
        Qt::Edges edges;
    };
    std::optional<Drag> drag_;
};

} // namespace texelview
