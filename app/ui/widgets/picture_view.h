#pragma once

#include "base/job_queue.h"

#include <QImage>
#include <QWidget>

namespace texelview {

/// The preview of a picture that is about to be saved, with its size. It is drawn in the background, and the
/// newest request wins.
class PictureView : public QWidget {
    Q_OBJECT

public:
    PictureView();

    void request(const std::function<QImage()>& draw);
    /// Null until that of the last request is there.
    QImage picture() const { return job_.isRunning() ? QImage() : picture_; }

    /// Of a point of the picture, in this widget.
    QPointF placeOf(QPointF inPicture) const {
        return place().topLeft() + inPicture * place().width() / picture_.width();
    }
    void allowDragging();

signals:
    /// In the picture's pixels.
    void dragged(QPointF from, QPointF to);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRect area() const;
    QSize sizeShown() const;
    QRect place() const;

    bool takesDrags_ = false;
    std::optional<QLineF> drag_;
    QImage picture_;
    QImage scaled_;
    QString caption_;
    DisposableJob job_;
};

} // namespace texelview
