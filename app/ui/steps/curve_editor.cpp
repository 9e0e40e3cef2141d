#include "ui/steps/curve_editor.h"

#include "ui/widgets/keys.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace texelview {
namespace {

/// The least distance between two points along x.
constexpr double gap = 0.01;

double rounded(double value) {
    return std::round(std::clamp(value, 0.0, 1.0) * 1000) / 1000;
}

} // namespace

CurveEditor::CurveEditor() {
    setFixedHeight(170);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Curve"));
    setToolTip(tr("Click to add a point, drag to move it, right-click to remove it.\nKeys: Page Up and Down "
                  "choose, arrows move, Insert adds, Delete removes."));
}

void CurveEditor::display(const Curves& curves, int edited) {
    curves_ = curves;
    channel_ = edited;
    points_ = curves[edited].empty() ? identity : curves[edited];
    chosen_ = std::min(chosen_, count() - 1);
    update();
}

void CurveEditor::setHistogram(const texel::Histogram& histogram) {
    for (int i = 0; i < 256; ++i)
        bars_[i] = std::sqrt(double(histogram[0][i]) + histogram[1][i] + histogram[2][i]);
    const double tallest = std::max(1.0, *std::max_element(bars_.begin() + 1, bars_.end() - 1));
    for (double& bar : bars_)
        bar = std::min(bar / tallest, 1.0);
    update();
}

QTransform CurveEditor::toWidget() const {
    constexpr double margin = 6;
    return QTransform::fromScale(width() - 2 * margin, 2 * margin - height()) *
           QTransform::fromTranslate(margin, height() - margin);
}

void CurveEditor::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QColor(0x8ab8f0) : QColor(0x222222));
    painter.setBrush(QColor(0x222222));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    const QTransform map = toWidget();
    const auto graph = [&](const auto& values) {
        QPolygonF line;
        for (int i = 0; i < 256; ++i)
            line << QPointF(i / 255.0, values[i]);
        return line;
    };
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x454545));
    painter.drawPolygon(map.map(graph(bars_) << QPointF(1, 0) << QPointF(0, 0)));
    painter.setPen(QColor(255, 255, 255, 26));
    for (const double at : {0.25, 0.5, 0.75}) {
        painter.drawLine(map.map(QLineF(at, 0, at, 1)));
        painter.drawLine(map.map(QLineF(0, at, 1, at)));
    }
    constexpr QRgb colors[]{0xe2e2e2, 0xf07068, 0x6cd07c, 0x70a4ff};
    for (int i = 0; i < std::ssize(curves_); ++i) {
        painter.setPen(QColor(colors[i]).darker(170));
        if (i != channel_ && !curves_[i].empty())
            painter.drawPolyline(map.map(graph(texel::sampleCurve(curves_[i], 256))));
    }
    painter.setPen(QPen(QColor(colors[channel_]), 1.5));
    painter.drawPolyline(map.map(graph(texel::sampleCurve(points_, 256))));
    for (int i = 0; i < count(); ++i) {
        painter.setBrush(QColor(i == chosen_ ? 0x4f8fe0 : 0x222222));
        painter.drawEllipse(map.map(point(i)), 4, 4);
    }
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
    const auto distance = [&](int i) { return QLineF(toWidget().map(point(i)), event->position()).length(); };
    for (int i = 0; i < count(); ++i)
        chosen_ = distance(i) < distance(chosen_) ? i : chosen_;
    const bool isOnPoint = distance(chosen_) < 10;
    emit dragStarted();
    if (event->button() == Qt::RightButton && isOnPoint)
        removeChosen();
    else if (event->button() == Qt::LeftButton && !isOnPoint)
        insert(toWidget().inverted().map(event->position()));
    update();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton))
        moveChosen(toWidget().inverted().map(event->position()));
}

void CurveEditor::mouseReleaseEvent(QMouseEvent*) {
    emit dragEnded();
}

void CurveEditor::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPointF way = arrowDirection(key);
    if (!way.isNull())
        moveChosen(point(chosen_) + QPointF(way.x(), -way.y()) * gap);
    else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown)
        chosen_ = (chosen_ + (key == Qt::Key_PageUp ? 1 : count() - 1)) % count();
    else if (key == Qt::Key_Insert)
        insert((point(chosen_) + point(chosen_ + 1 < count() ? chosen_ + 1 : chosen_ - 1)) / 2);
    else if (key == Qt::Key_Delete)
        removeChosen();
    else
        event->ignore();
    update();
}

void CurveEditor::insert(QPointF at) {
    const double x = rounded(at.x());
    int index = 0;
    for (int i = 0; i < count(); ++i) {
        if (std::abs(point(i).x() - x) < gap) {
            chosen_ = i;
            return;
        }
        index += point(i).x() < x;
    }
    points_.insert(points_.begin() + 2 * index, {x, rounded(at.y())});
    chosen_ = index;
    emit edited(std::vector(points_));
}

void CurveEditor::moveChosen(QPointF to) {
    const double low = chosen_ > 0 ? point(chosen_ - 1).x() + gap : 0;
    const double high = chosen_ + 1 < count() ? point(chosen_ + 1).x() - gap : 1;
    if (low <= high)
        points_[2 * chosen_] = rounded(std::clamp(to.x(), low, high));
    points_[2 * chosen_ + 1] = rounded(to.y());
    emit edited(std::vector(points_));
}

void CurveEditor::removeChosen() {
    if (count() <= 2)
        return;
    points_.erase(points_.begin() + 2 * chosen_, points_.begin() + 2 * chosen_ + 2);
    chosen_ = std::max(chosen_ - 1, 0);
    emit edited(std::vector(points_));
}

} // namespace texelview
