#include "ui/widgets/picture_view.h"

#include "base/messages.h"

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

void PictureView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect area = rect().adjusted(0, 0, 0, picture_.isNull() ? 0 : -fontMetrics().height() - 6);
    painter.fillRect(area, QColor(0x141414));
    painter.setPen(palette().placeholderText().color());
    painter.drawText(rect(),
                     Qt::AlignHCenter | Qt::TextWordWrap |
                         (picture_.isNull() ? Qt::AlignVCenter : Qt::AlignBottom),
                     caption_);
    if (picture_.isNull())
        return;
    const QSize room = (area.size() - QSize(20, 20)) * devicePixelRatio();
    const QSize size =
        picture_.size().scaled(room.boundedTo(picture_.size()), Qt::KeepAspectRatio).expandedTo({1, 1});
    if (scaled_.size() != size)
        scaled_ = picture_.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    QRect place({}, size / devicePixelRatio());
    place.moveCenter(area.center());
    painter.drawImage(place, scaled_);
    painter.setPen(QColor(0x4c4c4c));
    painter.drawRect(place.adjusted(-1, -1, 0, 0));
}

} // namespace texelview
