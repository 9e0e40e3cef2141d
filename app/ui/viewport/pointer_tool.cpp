#include "ui/viewport/pointer_tool.h"

#include <QMouseEvent>
#include <QPainter>

namespace texelview {

PointerTool::PointerTool(ImageView& view) : QObject(&view), view_(view) {}

void PointerTool::start(Gesture gesture, Receiver receiver) {
    finish();
    gesture_ = gesture;
    receiver_ = std::move(receiver);
    // The last filter to be installed is the first to be asked.
    view_.installEventFilter(this);
    view_.setCursor(Qt::CrossCursor);
    view_.setFocus();
}

bool PointerTool::finish() {
    if (!receiver_)
        return false;
    receiver_ = nullptr;
    drag_.reset();
    view_.removeEventFilter(this);
    view_.repaintAnnotations();
    emit finished();
    return true;
}

bool PointerTool::eventFilter(QObject*, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease)
        return false;
    // The middle button still pans.
    const auto& mouse = *static_cast<QMouseEvent*>(event);
    if ((mouse.buttons() | mouse.button()).testFlag(Qt::MiddleButton))
        return false;
    const QPointF point = view_.toFrame(mouse.position());
    if (type == QEvent::MouseButtonPress)
        drag_ = QLineF(point, point);
    if (drag_)
        drag_->setP2(point);
    view_.repaintAnnotations();
    const std::optional<QLineF> drag =
        type == QEvent::MouseButtonRelease ? std::exchange(drag_, std::nullopt) : std::nullopt;
    const Scene scene = view_.scene();
    if (const ScenePane* pane = drag ? scene.paneAt(drag->p1()) : nullptr;
        pane && (gesture_ == Gesture::Click || drag->length() >= 8)) {
        const Receiver receiver = receiver_;
        finish();
        receiver(*pane, {pane->toImage(drag->p1()), pane->toImage(drag->p2())});
    }
    return true;
}

void PointerTool::paint(QPainter& painter) const {
    if (!drag_ || gesture_ == Gesture::Click)
        return;
    const double unit = view_.devicePixelRatio();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 140), 4 * unit), QPen(QColor(0xffd24a), 1.5 * unit)}) {
        painter.setPen(pen);
        painter.drawLine(*drag_);
    }
}

} // namespace texelview
