#include "ui/viewport/view_input.h"

#include "ui/widgets/keys.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QPointingDevice>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

/// Wayland calls every mouse a touchpad, but gives only fingers a phase or pixels. X11 knows the device, but
/// may give a wheel pixels too.
bool comesFromFingers(const QWheelEvent& event) {
    const bool isCalledTouchpad = event.pointingDevice()->type() == QInputDevice::DeviceType::TouchPad;
    const bool namesAreTrue = !QGuiApplication::platformName().startsWith("wayland");
    return event.phase() != Qt::NoScrollPhase ||
           (isCalledTouchpad && (namesAreTrue || !event.pixelDelta().isNull()));
}

/// Of the screen's pixel, which is what the frame sampled.
QPointF middleOfPixel(QPointF point) {
    return {std::floor(point.x()) + 0.5, std::floor(point.y()) + 0.5};
}

} // namespace

ViewInput::ViewInput(ViewModel& viewModel, ImageView& view)
    : QObject(&view), viewModel_(viewModel), view_(view) {
    view.installEventFilter(this);
}

void ViewInput::zoomTo(double zoom) {
    const Scene scene = view_.scene();
    if (scene.panes.empty())
        return;
    const Rect first = scene.panes[0].area;
    viewModel_.setState(scene.zoomed(mouse_.value_or(QPointF(first.width / 2.0, first.height / 2.0)), zoom));
}

void ViewInput::zoomStep(int direction) {
    // Powers of two, and between them one and a half times as much.
    std::vector<double> levels;
    for (int power = std::ilogb(zoomRange.low); power <= std::ilogb(zoomRange.high); ++power)
        levels.insert(levels.end(), {std::ldexp(1, power), std::ldexp(1.5, power)});
    const double zoom = view_.scene().zoom();
    const auto above = std::ranges::upper_bound(levels, zoom * (direction > 0 ? 1.02 : 0.98));
    zoomTo(direction > 0 ? *std::min(above, levels.end() - 1) : *(std::max(above, levels.begin() + 1) - 1));
}

Rect ViewInput::visiblePart() const {
    const Scene scene = view_.scene();
    if (scene.panes.empty() || scene.panes[0].content.mosaic)
        return {};
    ScenePane pane = scene.panes[0];
    pane.clip = pane.area;
    return pane.visiblePixels();
}

void ViewInput::measureVisiblePart() {
    if (const Rect part = visiblePart(); !part.empty())
        viewModel_.set(&ViewState::region, part);
}

void ViewInput::profileVisibleRow() {
    const Rect part = visiblePart();
    const int row = part.y + part.height / 2;
    if (!part.empty())
        viewModel_.set(&ViewState::line, QLineF(part.x + 0.5, row + 0.5, part.right() - 0.5, row + 0.5));
}

bool ViewInput::eventFilter(QObject*, QEvent* event) {
    switch (event->type()) {
    case QEvent::MouseButtonPress: press(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseMove: move(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseButtonRelease: release(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseButtonDblClick:
        mouse_ = view_.toFrame(static_cast<QMouseEvent*>(event)->position());
        if (startedOnMosaic_ && viewModel_.state().stack != StackView::Mosaic)
            return true;
        if (viewModel_.state().zoom)
            viewModel_.set(&ViewState::zoom, std::nullopt);
        else
            zoomTo(1);
        return true;
    case QEvent::Wheel: wheel(*static_cast<QWheelEvent*>(event)); return true;
    case QEvent::NativeGesture:
        if (const auto& gesture = *static_cast<QNativeGestureEvent*>(event);
            gesture.gestureType() == Qt::ZoomNativeGesture) {
            mouse_ = view_.toFrame(gesture.position());
            zoomTo(view_.scene().zoom() * (1 + gesture.value()));
        }
        return true;
    case QEvent::KeyPress: return key(*static_cast<QKeyEvent*>(event));
    case QEvent::Leave:
        mouse_.reset();
        viewModel_.setCursor({});
        return false;
    default: return false;
    }
}

ViewInput::Drag ViewInput::dragFor(QPointF point, Qt::KeyboardModifiers modifiers) const {
    const bool takesMarks = viewModel_.state().stack != StackView::Mosaic;
    if (takesMarks && modifiers.testFlag(Qt::ShiftModifier))
        return Drag::Region;
    if (takesMarks && modifiers.testFlag(Qt::ControlModifier))
        return Drag::Line;
    const ViewState& state = viewModel_.state();
    const bool nearDivider =
        std::abs(point.x() - state.wipe * view_.framePixels().width) < 12 * view_.scale();
    return state.mode == ViewMode::Wipe && nearDivider ? Drag::Wipe : Drag::Pan;
}

QPointF ViewInput::inFirstImage(const Scene& scene, QPointF point) const {
    const QPointF unit = scene.paneAt(start_)->toUnit(point);
    const Size first = scene.panes[0].content.picture.size;
    return {std::clamp(unit.x(), 0.0, 1.0) * first.width, std::clamp(unit.y(), 0.0, 1.0) * first.height};
}

void ViewInput::press(const QMouseEvent& event) {
    start_ = last_ = view_.toFrame(event.position());
    hasMoved_ = false;
    startedOnMosaic_ = viewModel_.state().stack == StackView::Mosaic;
    drag_ = event.button() == Qt::LeftButton     ? dragFor(start_, event.modifiers())
            : event.button() == Qt::MiddleButton ? Drag::Pan
                                                 : Drag::None;
    if (drag_ == Drag::Pan)
        view_.setCursor(Qt::ClosedHandCursor);
}

void ViewInput::move(const QMouseEvent& event) {
    const QPointF point = view_.toFrame(event.position());
    const Scene scene = view_.scene();
    if (!scene.paneAt(start_))
        return;
    const QPointF from = inFirstImage(scene, start_);
    const QPointF to = inFirstImage(scene, point);
    switch (drag_) {
    case Drag::None:
        view_.setCursor(dragFor(point, event.modifiers()) == Drag::Wipe ? Qt::SplitHCursor : Qt::CrossCursor);
        break;
    case Drag::Pan:
        // A hand that clicks is not quite still.
        hasMoved_ |= (point - start_).manhattanLength() > 3 * view_.scale();
        if (!hasMoved_)
            return;
        viewModel_.setState(scene.panned(start_, point - last_));
        break;
    case Drag::Wipe:
        viewModel_.set(&ViewState::wipe, std::clamp(point.x() / scene.size.width, 0.0, 1.0));
        break;
    case Drag::Line: viewModel_.set(&ViewState::line, QLineF(from, to)); break;
    case Drag::Region:
        if (const QRect box = QRectF(from, to).normalized().toAlignedRect(); !box.isEmpty())
            viewModel_.set(&ViewState::region, Rect{box.x(), box.y(), box.width(), box.height()});
        break;
    }
    last_ = point;
    hover(point);
}

void ViewInput::release(const QMouseEvent& event) {
    const bool isClick = drag_ == Drag::Pan && !hasMoved_ && event.button() == Qt::LeftButton;
    drag_ = Drag::None;
    move(event);
    const Scene scene = view_.scene();
    if (const ScenePane* pane = scene.paneAt(start_); pane && isClick)
        emit clicked(scene, int(pane - scene.panes.data()), pane->toImage(middleOfPixel(start_)));
}

void ViewInput::hover(QPointF point) {
    mouse_ = point;
    const Scene scene = view_.scene();
    const ScenePane* pane = scene.paneAt(point);
    if (!pane)
        return;
    const QPointF unit = pane->toUnit(middleOfPixel(point));
    viewModel_.setCursor(QRectF(0, 0, 1, 1).contains(unit) ? std::optional(unit) : std::nullopt,
                         int(pane - scene.panes.data()));
}

void ViewInput::wheel(const QWheelEvent& event) {
    const QPointF point = view_.toFrame(event.position());
    mouse_ = point;
    if (comesFromFingers(event) && !event.modifiers().testFlag(Qt::ControlModifier)) {
        const QPointF distance =
            event.pixelDelta().isNull() ? QPointF(event.angleDelta()) / 2 : QPointF(event.pixelDelta());
        viewModel_.setState(view_.scene().panned(point, view_.toFrame(distance)));
    } else if (const int turn = event.angleDelta().y(); turn % QWheelEvent::DefaultDeltasPerStep != 0) {
        zoomTo(view_.scene().zoom() * std::exp2(turn / 240.0));
    } else {
        for (int notch = 0; notch < std::abs(turn) / QWheelEvent::DefaultDeltasPerStep; ++notch)
            zoomStep(turn);
    }
    hover(point);
}

bool ViewInput::key(const QKeyEvent& event) {
    const QPointF way = -arrowDirection(event.key());
    if (way.isNull() || !event.modifiers().testFlag(Qt::ShiftModifier))
        return false;
    viewModel_.setState(view_.scene().panned({}, view_.toFrame(way * 64)));
    return true;
}

} // namespace texelview
