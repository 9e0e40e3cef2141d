#include "ui/widgets/picture_view.h"

#include "base/messages.h"

#include <QMouseEvent>
#include <QPainter>

namespace texelview {

PictureView::PictureView() {
    setAccessibleName(tr("Preview"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(320, 200);
    connect(&job_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        picture_ = {};
        caption_ = messageOf(failure);
        update();
    });
}

void PictureView::request(const std::function<QImage()>& draw) {
    caption_ = tr("Drawing…");
    update();
    job_.start([this, draw](const JobContext& context) {
        context.deliver([this, picture = draw()] {
            picture_ = picture;
            scaled_ = {};
            caption_ = tr("%1 × %2 pixels").arg(picture.width()).arg(picture.height());
            update();
        });
    });
}

QRect PictureView::area() const {
    return rect().adjusted(0, 0, 0, picture_.isNull() ? 0 : -fontMetrics().height() - 6);
}

QSize PictureView::sizeShown() const {
    const QSize room = (area().size() - QSize(20, 20)) * devicePixelRatio();
    return picture_.size().scaled(room.boundedTo(picture_.size()), Qt::KeepAspectRatio).expandedTo({1, 1});
}

QRect PictureView::place() const {
    QRect box({}, sizeShown() / devicePixelRatio());
    box.moveCenter(area().center());
    return box;
}

void PictureView::allowDragging() {
    takesDrags_ = true;
    setCursor(Qt::CrossCursor);
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    if (takesDrags_ && !picture_.isNull() && event->button() == Qt::LeftButton)
        drag_ = QLineF(event->position(), event->position());
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    if (drag_)
        drag_->setP2(event->position());
    update();
}

void PictureView::mouseReleaseEvent(QMouseEvent*) {
    const auto inPicture = [&](QPointF at) {
        return (at - place().topLeft()) * picture_.width() / place().width();
    };
    if (drag_)
        emit dragged(inPicture(drag_->p1()), inPicture(drag_->p2()));
    drag_.reset();
    update();
}

void PictureView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(area(), QColor(0x141414));
    painter.setPen(palette().placeholderText().color());
    painter.drawText(rect(),
                     Qt::AlignHCenter | Qt::TextWordWrap |
                         (picture_.isNull() ? Qt::AlignVCenter : Qt::AlignBottom),
                     caption_);
    if (picture_.isNull())
        return;
    if (scaled_.size() != sizeShown())
        scaled_ = picture_.scaled(sizeShown(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter.drawImage(place(), scaled_);
    painter.setPen(QColor(0x4c4c4c));
    painter.drawRect(place().adjusted(-1, -1, 0, 0));
    painter.setPen(QColor(0xffd24a));
    if (drag_)
        painter.drawRect(QRectF(drag_->p1(), drag_->p2()).normalized());
}

} // namespace texelview
