#include "ui/steps/crop_tool.h"

#include "ui/widgets/keys.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>

namespace texelview {

using namespace texel;

namespace {

QRectF onFrame(const ScenePane& pane, Rect rect) {
    return {pane.toFrame(QPointF(rect.x, rect.y)), pane.toFrame(QPointF(rect.right(), rect.bottom()))};
}

QList<QRectF> handlesOf(QRectF box, double reach) {
    QList<QRectF> handles;
    for (const double x : {box.left(), box.center().x(), box.right()})
        for (const double y : {box.top(), box.center().y(), box.bottom()})
            if (QPointF(x, y) != box.center())
                handles << QRectF(x - reach, y - reach, 2 * reach, 2 * reach);
    return handles;
}

Qt::CursorShape cursorFor(Qt::Edges edges) {
    const bool across = edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge);
    const bool down = edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge);
    if (across && down)
        return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor
                                                                           : Qt::SizeBDiagCursor;
    return across ? Qt::SizeHorCursor : down ? Qt::SizeVerCursor : Qt::SizeAllCursor;
}

} // namespace

CropTool::CropTool(ImageSet& images, ViewModel& viewModel, ImageView& view)
    : QObject(&view), images_(images), viewModel_(viewModel), view_(view) {
    view.installEventFilter(this);
    connectAll(this, &CropTool::follow, images, &ImageSet::currentChanged, &ImageSet::imageChanged,
               &ImageSet::stepsChanged);
    connect(&viewModel, &ViewModel::modeChanged, this, &CropTool::follow);
}

void CropTool::start(const Framing& framing) {
    finish();
    viewModel_.beginEditing(int(24 * view_.devicePixelRatio()));
    document_ = images_.current();
    path_ = document_->path();
    before_ = document_->steps().recipe();
    framing_ = framing;
    lock_ = framing.shape();
    edit([](Framing&) {});
    view_.setFocus();
}

void CropTool::finish() {
    if (!framing_)
        return;
    framing_.reset();
    drag_.reset();
    if (document_) {
        document_->steps().endGesture();
        document_->stopBefore({});
    }
    viewModel_.endEditing();
    view_.repaintAnnotations();
    emit changed();
}

void CropTool::cancel() {
    const bool wasInUse = framing_ && document_;
    finish();
    if (wasInUse)
        document_->steps().set(before_);
}

void CropTool::edit(const std::function<void(Framing&)>& change) {
    if (!framing_)
        return;
    change(*framing_);
    document_->stopBefore(framing_->stepsBeforeCrop());
    document_->steps().set(framing_->recipe());
    view_.repaintAnnotations();
    emit changed();
}

void CropTool::setDragging(bool isDragging) {
    if (framing_)
        isDragging ? document_->steps().beginGesture() : document_->steps().endGesture();
}

void CropTool::chooseShape(std::optional<QSizeF> shape, bool isFixed) {
    edit([&](Framing& framing) {
        if (shape)
            framing.setShape(*shape, isFixed);
        else
            framing.setRectangle(framing.rectangle());
        lock_ = framing.shape();
    });
}

void CropTool::turn(int quarters) {
    if (lock_)
        lock_->transpose();
    edit([&](Framing& framing) { framing.turn(quarters); });
}

void CropTool::follow() {
    if (!framing_)
        return;
    if (!document_ || document_ != images_.current() || document_->path() != path_ ||
        viewModel_.state().mode != ViewMode::Single)
        return finish();
    // Undo, or a card, has changed the steps.
    const io::Recipe& recipe = document_->steps().recipe();
    if (recipe == framing_->recipe())
        return;
    const Framing found(recipe, std::min(framing_->first(), int(recipe.steps.size())),
                        document_->image().info.size);
    if (found.recipe() != recipe)
        return finish();
    lock_ = found.shape();
    edit([&](Framing& framing) { framing = found; });
}

const ScenePane* CropTool::paneIn(const Scene& scene) const {
    const ScenePane* pane = framing_ && scene.panes.size() == 1 ? scene.paneAt({}) : nullptr;
    return pane && pane->content.picture.size == framing_->canvas() ? pane : nullptr;
}

Qt::Edges CropTool::edgesNear(const ScenePane& pane, QPointF point) const {
    const QRectF box = onFrame(pane, framing_->rectangle());
    const double reach = 10 * view_.devicePixelRatio();
    Qt::Edges edges;
    edges.setFlag(Qt::LeftEdge, point.x() < std::min(box.left() + reach, box.center().x()));
    edges.setFlag(Qt::RightEdge, point.x() > std::max(box.right() - reach, box.center().x()));
    edges.setFlag(Qt::TopEdge, point.y() < std::min(box.top() + reach, box.center().y()));
    edges.setFlag(Qt::BottomEdge, point.y() > std::max(box.bottom() - reach, box.center().y()));
    return edges;
}

bool CropTool::eventFilter(QObject*, QEvent* event) {
    const QEvent::Type type = framing_ ? event->type() : QEvent::None;
    if (type == QEvent::KeyPress || type == QEvent::ShortcutOverride)
        return key(*static_cast<QKeyEvent*>(event));
    if (type == QEvent::MouseButtonDblClick) {
        finish();
        return true;
    }
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease)
        return false;
    // The middle button still pans.
    const auto& click = *static_cast<QMouseEvent*>(event);
    if ((click.buttons() | click.button()).testAnyFlags(Qt::MiddleButton | Qt::RightButton))
        return false;
    mouse(click);
    return true;
}

bool CropTool::key(QKeyEvent& event) {
    const QPoint way = arrowDirection(event.key());
    const bool finishes = event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter;
    if (!finishes && way.isNull())
        return false;
    // Accepting the override keeps the arrows from browsing.
    event.accept();
    if (event.type() == QEvent::ShortcutOverride)
        return true;
    if (finishes) {
        finish();
        return true;
    }
    const QPoint by = way * int(std::ceil(4 * view_.devicePixelRatio() / view_.scene().zoom()));
    const Qt::Edges edges = !event.modifiers().testFlag(Qt::ShiftModifier) ? Qt::Edges()
                            : way.x() != 0                                 ? Qt::RightEdge
                                                                           : Qt::BottomEdge;
    const auto ratio = lock_ ? std::optional(lock_->width() / lock_->height()) : std::nullopt;
    edit([&](Framing& framing) {
        framing.setRectangle(dragged(framing.rectangle(), edges, by, ratio, framing.canvas()));
    });
    return true;
}

void CropTool::mouse(const QMouseEvent& event) {
    if (event.type() == QEvent::MouseButtonRelease) {
        drag_.reset();
        setDragging(false);
    }
    const Scene scene = view_.scene();
    const ScenePane* pane = paneIn(scene);
    if (!pane)
        return;
    const QPointF point = view_.toFrame(event.position());
    if (event.type() == QEvent::MouseButtonPress) {
        drag_ = {pane->toImage(point), framing_->rectangle(), edgesNear(*pane, point)};
        return setDragging(true);
    }
    if (!drag_)
        return view_.setCursor(cursorFor(edgesNear(*pane, point)));

    auto [start, from, edges] = *drag_;
    const QPoint by = (pane->toImage(point) - start).toPoint();
    const bool holdsShift = event.modifiers().testFlag(Qt::ShiftModifier);
    const auto ratio = lock_        ? std::optional(lock_->width() / lock_->height())
                       : holdsShift ? std::optional(double(from.width) / from.height)
                                    : std::nullopt;
    if (by.isNull())
        return;
    // The whole image has nowhere to move to, so a drag within it draws a new frame.
    if (!edges && from == Rect::of(framing_->canvas())) {
        from = {int(std::lround(start.x())), int(std::lround(start.y())), 0, 0};
        edges = Qt::Edges(by.x() < 0 ? Qt::LeftEdge : Qt::RightEdge) |
                (by.y() < 0 ? Qt::TopEdge : Qt::BottomEdge);
    }
    const Rect next = dragged(from, edges, by, ratio, framing_->canvas());
    edit([&](Framing& framing) { framing.setRectangle(next); });
}

void CropTool::paint(QPainter& painter, const Scene& scene) const {
    const ScenePane* pane = framing_ && scene.panes.size() == 1 ? scene.paneAt({}) : nullptr;
    if (!pane)
        return;
    // While a slider moves, the picture on screen may be that of an earlier canvas.
    const QRectF whole = onFrame(*pane, Rect::of(pane->content.picture.size));
    const auto [x, y, width, height] = framing_->rectangle();
    const Size canvas = framing_->canvas();
    const QRectF box =
        QTransform(whole.width() / canvas.width, 0, 0, whole.height() / canvas.height, whole.x(), whole.y())
            .mapRect(QRectF(x, y, width, height));
    const double unit = view_.devicePixelRatio();
    QPainterPath outside;
    outside.addRect(whole);
    outside.addRect(box);
    painter.fillPath(outside, QColor(0, 0, 0, 150));
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 50), 3 * unit), QPen(QColor(255, 255, 255, 140), unit)}) {
        painter.setPen(pen);
        for (const double third : {1 / 3.0, 2 / 3.0}) {
            const QPointF at = box.topLeft() + QPointF(box.width(), box.height()) * third;
            painter.drawLine(QLineF(at.x(), box.top(), at.x(), box.bottom()));
            painter.drawLine(QLineF(box.left(), at.y(), box.right(), at.y()));
        }
    }
    painter.setPen(QPen(Qt::white, unit));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box);
    painter.setPen(QPen(Qt::black, unit));
    painter.setBrush(Qt::white);
    painter.drawRects(handlesOf(box, 4 * unit));
}

} // namespace texelview
