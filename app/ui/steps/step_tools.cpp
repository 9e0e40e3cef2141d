#include "ui/steps/step_tools.h"

#include "base/connections.h"
#include "model/document/step_edits.h"
#include "ui/widgets/keys.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace texelview {

using namespace texel;

namespace {

QRectF onFrame(const ScenePane& pane, Rect rect) {
    return {pane.toFrame(QPointF(rect.x, rect.y)), pane.toFrame(QPointF(rect.right(), rect.bottom()))};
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

StepTools::StepTools(ImageSet& images, ViewModel& viewModel, ImageView& view)
    : QObject(&view), images_(images), viewModel_(viewModel), view_(view) {
    view.installEventFilter(this);
    view.paintTool = [this](QPainter& painter, const Scene& scene) { paint(painter, scene); };
    connectAll(this, &StepTools::check, images, &ImageSet::currentChanged, &ImageSet::imageChanged,
               &ImageSet::stepsChanged);
    connect(&viewModel, &ViewModel::modeChanged, this, &StepTools::check);
}

void StepTools::startCropping(int index, bool isNew) {
    finish();
    modeBefore_ = viewModel_.state().mode;
    viewModel_.chooseMode(ViewMode::Single);
    viewModel_.set(&ViewState::zoom, std::nullopt);
    cropIndex_ = index;
    cropped_ = images_.current();
    croppedPath_ = cropped_->path();
    cropBefore_ = isNew ? std::nullopt : std::optional(cropped_->steps().steps().at(index));
    cropped_->stopBefore(index);
    view_.setFocus();
}

void StepTools::startStraightening() {
    finish();
    isStraightening_ = true;
    view_.setCursor(Qt::CrossCursor);
    view_.setFocus();
}

void StepTools::finish() {
    const bool wasActive = std::exchange(isStraightening_, false) || modeBefore_;
    drag_.reset();
    const std::optional<ViewMode> mode = std::exchange(modeBefore_, {});
    if (const QPointer<Document> document = std::exchange(cropped_, nullptr)) {
        document->steps().endGesture();
        document->stopBefore({});
    }
    if (mode && viewModel_.state().mode == ViewMode::Single)
        viewModel_.chooseMode(*mode);
    view_.repaintOverlay();
    if (wasActive)
        emit finished();
}

void StepTools::cancel() {
    const QPointer<Document> document = cropped_;
    finish();
    if (document && cropBefore_)
        document->steps().replace(cropIndex_, *cropBefore_);
    else if (document)
        document->steps().remove(cropIndex_);
}

void StepTools::check() {
    if (!cropped_)
        return;
    const auto& steps = cropped_->steps().steps();
    if (cropped_ != images_.current() || cropped_->path() != croppedPath_ ||
        viewModel_.state().mode != ViewMode::Single || cropIndex_ >= std::ssize(steps) ||
        describe(steps[cropIndex_].kind).tool != ImageTool::Rectangle)
        finish();
    view_.repaintOverlay();
}

const ScenePane* StepTools::cropPane(const Scene& scene) const {
    return cropped_ && scene.panes.size() == 1 ? scene.paneAt({}) : nullptr;
}

Qt::Edges StepTools::edgesNear(const ScenePane& pane, QPointF point) const {
    const QRectF box = onFrame(pane, rectangleOf(cropped_->steps().steps()[cropIndex_]));
    const double reach = 10 * view_.devicePixelRatio();
    Qt::Edges edges;
    edges.setFlag(Qt::LeftEdge, point.x() < std::min(box.left() + reach, box.center().x()));
    edges.setFlag(Qt::RightEdge, point.x() > std::max(box.right() - reach, box.center().x()));
    edges.setFlag(Qt::TopEdge, point.y() < std::min(box.top() + reach, box.center().y()));
    edges.setFlag(Qt::BottomEdge, point.y() > std::max(box.bottom() - reach, box.center().y()));
    return edges;
}

bool StepTools::eventFilter(QObject*, QEvent* event) {
    if (!cropped_ && !isStraightening_)
        return false;
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress || type == QEvent::ShortcutOverride)
        return key(*static_cast<QKeyEvent*>(event));
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease)
        return false;
    const auto& mouse = *static_cast<QMouseEvent*>(event);
    // The middle button still pans.
    if ((mouse.buttons() | mouse.button()).testFlag(Qt::MiddleButton))
        return false;
    const QPointF point = view_.toFrame(mouse.position());
    if (type == QEvent::MouseButtonPress)
        drag_ = QLineF(point, point);
    if (drag_)
        drag_->setP2(point);
    if (cropped_)
        dragCrop(type, point);
    else
        dragHorizon(type, point);
    if (type == QEvent::MouseButtonRelease)
        drag_.reset();
    view_.repaintOverlay();
    return true;
}

bool StepTools::key(QKeyEvent& event) {
    const QPoint way = arrowDirection(event.key());
    const Scene scene = view_.scene();
    const ScenePane* pane = cropPane(scene);
    const bool finishes = event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter;
    if (!finishes && (!pane || way.isNull()))
        return false;
    // Accepting the override keeps the arrows from browsing.
    event.accept();
    if (event.type() == QEvent::ShortcutOverride)
        return true;
    if (finishes) {
        finish();
        return true;
    }
    const Step step = cropped_->steps().steps()[cropIndex_];
    const QPoint by = way * int(std::ceil(4 * view_.devicePixelRatio() / pane->zoom()));
    const auto [x, y, width, height] = rectangleOf(step);
    const Rect crop = event.modifiers().testFlag(Qt::ShiftModifier)
                          ? Rect{x, y, width + by.x(), height + by.y()}
                          : Rect{x + by.x(), y + by.y(), width, height};
    cropped_->steps().replace(cropIndex_, withRectangle(step, crop, pane->content.picture.size));
    return true;
}

void StepTools::dragCrop(QEvent::Type type, QPointF point) {
    const Scene scene = view_.scene();
    const ScenePane* pane = cropPane(scene);
    if (!pane)
        return;
    StepStack& stack = cropped_->steps();
    if (!drag_ || type == QEvent::MouseButtonPress) {
        edges_ = edgesNear(*pane, point);
        cropAtPress_ = rectangleOf(stack.steps()[cropIndex_]);
        view_.setCursor(cursorFor(edges_));
        if (drag_)
            stack.beginGesture();
        return;
    }

    const Size size = pane->content.picture.size;
    const QPoint moved = ((drag_->p2() - drag_->p1()) / pane->zoom()).toPoint();
    const Rect& was = cropAtPress_;
    const auto edge = [&](Qt::Edge which, int at, int by, int low, int high) {
        return edges_.testFlag(which) ? std::max(low, std::min(at + by, high)) : at;
    };
    const int left = edge(Qt::LeftEdge, was.x, moved.x(), 0, was.right() - 1);
    const int top = edge(Qt::TopEdge, was.y, moved.y(), 0, was.bottom() - 1);
    const int right = edge(Qt::RightEdge, was.right(), moved.x(), was.x + 1, size.width);
    const int bottom = edge(Qt::BottomEdge, was.bottom(), moved.y(), was.y + 1, size.height);
    const Rect crop = edges_ ? Rect{left, top, right - left, bottom - top}
                             : Rect{was.x + moved.x(), was.y + moved.y(), was.width, was.height};
    stack.replace(cropIndex_, withRectangle(stack.steps()[cropIndex_], crop, size));
    if (type == QEvent::MouseButtonRelease)
        stack.endGesture();
}

void StepTools::dragHorizon(QEvent::Type type, QPointF point) {
    Document* document = images_.current();
    if (type != QEvent::MouseButtonRelease || !drag_ || drag_->length() < 8 || !document)
        return;
    io::Recipe recipe = document->steps().recipe();
    // A line on the original is measured before any turn that the steps have already made.
    const Scene scene = view_.scene();
    const ScenePane* pane = scene.paneAt(point);
    if (pane && pane->content.picture == document->original() && !recipe.steps.empty() &&
        describe(recipe.steps.back().kind).tool == ImageTool::Horizon)
        recipe.steps.back().set("degrees", std::round(recipe.steps.back().number("degrees") / 90) * 90);
    document->steps().set(straightened(recipe, *drag_));
    finish();
}

void StepTools::paint(QPainter& painter, const Scene& scene) const {
    const double unit = view_.devicePixelRatio();
    if (isStraightening_ && drag_) {
        painter.setRenderHint(QPainter::Antialiasing);
        for (const QPen& pen : {QPen(QColor(0, 0, 0, 140), 4 * unit), QPen(QColor(0xffd24a), 1.5 * unit)}) {
            painter.setPen(pen);
            painter.drawLine(*drag_);
        }
    }
    const ScenePane* pane = cropPane(scene);
    if (!pane)
        return;
    const QRectF box = onFrame(*pane, rectangleOf(cropped_->steps().steps()[cropIndex_]));
    QPainterPath outside;
    outside.addRect(onFrame(*pane, Rect::of(pane->content.picture.size)));
    outside.addRect(box);
    painter.fillPath(outside, QColor(0, 0, 0, 150));
    painter.setPen(QPen(Qt::white, unit));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box);
    painter.setPen(QPen(Qt::black, unit));
    painter.setBrush(Qt::white);
    for (const double x : {box.left(), box.center().x(), box.right()})
        for (const double y : {box.top(), box.center().y(), box.bottom()})
            if (QPointF(x, y) != box.center())
                painter.drawRect(QRectF(x - 4 * unit, y - 4 * unit, 8 * unit, 8 * unit));
}

} // namespace texelview
