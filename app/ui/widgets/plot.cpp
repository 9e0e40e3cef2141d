#include "ui/widgets/plot.h"

#include "core/view/pixel_value.h"

#include <QMouseEvent>
#include <QPainter>

namespace texelview {
namespace {

constexpr double handleReach = 7;

} // namespace

Plot::Plot(const QString& name, QString whenEmpty) : whenEmpty_(std::move(whenEmpty)) {
    setAccessibleName(name);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    setFont(small);
}

void Plot::display(const PlotData& given) {
    if (given == data_)
        return;
    data_ = given;
    layOut();
}

void Plot::setLogarithmic(bool isLogarithmic) {
    isLogarithmic_ = isLogarithmic;
    layOut();
}

void Plot::allowRange(std::optional<texel::Interval> range) {
    takesRange_ = true;
    range_ = range;
    layOut();
}

void Plot::mirrorIn(Plot& other) const {
    std::tie(other.data_, other.isLogarithmic_, other.takesRange_, other.range_) =
        std::tie(data_, isLogarithmic_, takesRange_, range_);
    other.layOut();
}

void Plot::setMarker(double place) {
    marker_ = place;
    update();
}

void Plot::layOut() {
    curves_ = {};
    y_ = data_.yAxis(isLogarithmic_);
    update();
    emit changed();
}

QRectF Plot::area() const {
    int left = fontMetrics().horizontalAdvance("000");
    for (const double tick : ticksOf(y_, height() / 40 + 1))
        left = std::max(left, fontMetrics().horizontalAdvance(tickText(tick)));
    return QRectF(rect()).adjusted(left + 8, 8, -8, -fontMetrics().height() - 4);
}

double Plot::xOf(double value) const {
    return area().left() + area().width() * std::clamp(data_.x.placeOf(value), 0.0, 1.0);
}

double Plot::yOf(double value) const {
    return 1 - std::clamp(y_.placeOf(value), 0.0, 1.0);
}

/// With no more digits than a pixel is worth.
double Plot::valueAt(double x) const {
    const auto exact = [&](double at) { return data_.x.valueAt((at - area().left()) / area().width()); };
    x = std::clamp(x, area().left(), area().right());
    const double unit = std::pow(10, std::floor(std::log10(exact(x + 1) - exact(x))));
    return unit > 0 ? QString::number(std::round(exact(x) / unit) * unit, 'g', 14).toDouble() : exact(x);
}

std::size_t Plot::placeUnderMouse() const {
    const double wanted = (mouseX_.value_or(0) - area().left()) / area().width();
    return std::ranges::min_element(data_.places, {},
                                    [&](double place) { return std::abs(data_.x.placeOf(place) - wanted); }) -
           data_.places.begin();
}

QStringList Plot::readout() const {
    if (!mouseX_ || data_.places.empty())
        return {};
    const std::size_t index = placeUnderMouse();
    QStringList lines{data_.xName + ' ' + valueText(data_.places[index], 4)};
    if (marker_) {
        QStringList named;
        for (const PlotData::Series& each : data_.series)
            named << each.name + ' ' +
                         (std::isfinite(each.values[index]) ? valueText(each.values[index], 4) : "–");
        return lines << named.join("   ");
    }
    for (const int side : {0, 1}) {
        QStringList values;
        for (const PlotData::Series& each : data_.series)
            if (each.side == side)
                values << valueText(each.values[index], 4);
        if (!values.isEmpty())
            lines << (side == 0 ? "A  " : "B  ") + values.join("  ");
    }
    return lines;
}

std::optional<double> Plot::endOpposite(double x) const {
    if (!range_)
        return {};
    const double toLow = std::abs(x - xOf(range_->low));
    const double toHigh = std::abs(x - xOf(range_->high));
    return std::min(toLow, toHigh) > handleReach ? std::nullopt
                                                 : std::optional(toLow < toHigh ? range_->high : range_->low);
}

void Plot::mousePressEvent(QMouseEvent* event) {
    anchor_ = endOpposite(event->position().x()).value_or(valueAt(event->position().x()));
    if (marker_)
        mouseMoveEvent(event);
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    mouseX_ = x;
    if (marker_ && !data_.places.empty() && event->buttons().testFlag(Qt::LeftButton))
        emit picked(data_.places[placeUnderMouse()]);
    setCursor(endOpposite(x) ? Qt::SplitHCursor : Qt::ArrowCursor);
    if (const double value = valueAt(x); takesRange_ && !data_.places.empty() &&
                                         event->buttons().testFlag(Qt::LeftButton) && value != anchor_ &&
                                         std::abs(x - xOf(anchor_)) >= 2)
        emit rangeDragged({std::min(anchor_, value), std::max(anchor_, value)});
    update();
}

void Plot::mouseDoubleClickEvent(QMouseEvent*) {
    emit doubleClicked();
}

void Plot::leaveEvent(QEvent*) {
    mouseX_.reset();
    update();
}

void Plot::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x1e1e1e));
    painter.drawRoundedRect(rect(), 4, 4);
    if (data_.places.empty()) {
        painter.setPen(palette().placeholderText().color());
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, whenEmpty_);
        return;
    }
    if (curves_.size() != size() * devicePixelRatio()) {
        curves_ = QPixmap(size() * devicePixelRatio());
        curves_.setDevicePixelRatio(devicePixelRatio());
        curves_.fill(Qt::transparent);
        QPainter still(&curves_);
        still.setRenderHint(QPainter::Antialiasing);
        still.setFont(font());
        still.setPen(Qt::NoPen);
        still.setBrush(painter.brush());
        still.drawRoundedRect(rect(), 4, 4);
        paintAxes(still);
        for (const PlotData::Series& each : data_.series)
            paintSeries(still, each);
    }
    painter.drawPixmap(0, 0, curves_);
    if (marker_)
        painter.fillRect(QRectF(xOf(*marker_) - 1, 2, 2, area().bottom()), QColor(0xffd24a));
    paintRange(painter);
    paintReadout(painter);
}

void Plot::paintAxes(QPainter& painter) const {
    const QRectF box = area();
    const QColor grid(255, 255, 255, 22);
    painter.setPen(QColor(0x9c9c9c));
    for (const double tick : data_.series.empty() ? std::vector<double>() : ticksOf(y_, height() / 40 + 1)) {
        const double y = std::round(box.top() + box.height() * yOf(tick));
        painter.fillRect(QRectF(box.left(), y, box.width(), 1), grid);
        painter.drawText(QRectF(0, y - 10, box.left() - 4, 20), Qt::AlignRight | Qt::AlignVCenter,
                         tickText(tick));
    }
    double freeFrom = 0;
    for (const double tick : ticksOf(data_.x, int(box.width() / 70) + 1)) {
        if (data_.placesAreWhole && tick != std::round(tick))
            continue;
        const double x = std::round(xOf(tick));
        const double wide = fontMetrics().horizontalAdvance(tickText(tick));
        const double left = std::min(x - wide / 2, width() - wide - 3);
        painter.fillRect(QRectF(x, box.top(), 1, box.height() + 2), grid);
        if (left >= freeFrom) {
            painter.drawText(QPointF(left, box.bottom() + 2 + fontMetrics().ascent()), tickText(tick));
            freeFrom = left + wide + 6;
        }
    }
}

void Plot::paintSeries(QPainter& painter, const PlotData::Series& series) const {
    const QRectF box = area();
    const auto count = double(series.values.size());
    QPolygonF run;
    const auto finishRun = [&] {
        if (series.side == 0 && !run.isEmpty()) {
            painter.setCompositionMode(QPainter::CompositionMode_Plus);
            painter.setPen(Qt::NoPen);
            painter.setBrush(series.color.darker(380));
            painter.drawPolygon(QPolygonF(run) << QPointF(run.last().x(), box.bottom())
                                               << QPointF(run.first().x(), box.bottom()));
            painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
        }
        painter.setPen(QPen(series.side == 0 ? series.color.darker(190) : series.color, 0));
        painter.drawPolyline(std::exchange(run, {}));
    };
    for (std::size_t i = 0; i < series.values.size(); ++i) {
        const auto add = [&](double place) {
            run << QPointF(box.left() + box.width() * place,
                           box.top() + box.height() * yOf(series.values[i]));
        };
        if (!std::isfinite(series.values[i])) {
            finishRun();
        } else if (data_.areCounts) {
            add(double(i) / count);
            add(double(i + 1) / count);
        } else {
            add(data_.x.placeOf(data_.places[i]));
        }
    }
    finishRun();
}

void Plot::paintRange(QPainter& painter) const {
    if (!range_)
        return;
    const QRectF box = area();
    const auto [left, right] = std::minmax({xOf(range_->low), xOf(range_->high)});
    for (const QRectF outside : {QRectF(box.topLeft(), QPointF(left, box.bottom())),
                                 QRectF(QPointF(right, box.top()), box.bottomRight())})
        painter.fillRect(outside, QColor(0, 0, 0, 120));
    painter.setPen(palette().link().color());
    painter.setBrush(palette().link());
    for (const double x : {left, right}) {
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()));
        painter.drawPolygon(QPolygonF({{x - 4, box.top() - 5}, {x + 4, box.top() - 5}, {x, box.top() + 1}}));
    }
}

void Plot::paintReadout(QPainter& painter) const {
    const QString text = readout().join('\n');
    if (text.isEmpty())
        return;
    const QRectF box = area();
    const double x = xOf(data_.places[placeUnderMouse()]);
    painter.setPen(QColor(255, 255, 255, 110));
    painter.drawLine(QLineF(x, box.top(), x, box.bottom()));
    const int corner = Qt::AlignTop | (x < box.center().x() ? Qt::AlignRight : Qt::AlignLeft);
    const QRectF plate = painter.boundingRect(box.adjusted(3, 0, -3, 0), corner, text);
    painter.fillRect(plate.adjusted(-3, -1, 3, 1), QColor(0, 0, 0, 200));
    painter.setPen(QColor(0xececec));
    painter.drawText(plate, Qt::AlignLeft, text);
}

} // namespace texelview
