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
    QImage picture() const { return job_.isBusy() ? QImage() : picture_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage picture_;
    QImage scaled_;
    QString caption_;
    DisposableJob job_;
};

} // namespace texelview
