#include "ui/widgets/plot.h"

#include <QPainter>

namespace texelview {

Plot::Plot(const QString& name, QString whenEmpty) : whenEmpty_(std::move(whenEmpty)) {
    setAccessibleName(name);
    setMinimumHeight(64);
    setMaximumHeight(130);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
}

void Plot::display(const std::array<Curves, 2>& curves) {
    if (curves == curves_)
        return;
    curves_ = curves;
    update();
}

void Plot::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x1e1e1e));
    painter.drawRoundedRect(rect(), 4, 4);
    const QRectF area = QRectF(rect()).adjusted(4, 4, -4, -4);
    if (curves_[0][0].empty()) {
        painter.setPen(palette().placeholderText().color());
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, whenEmpty_);
        return;
    }

    const QColor fills[]{QColor(0x4a1414), QColor(0x123c16), QColor(0x14244e)};
    const QColor lines[]{QColor(0xf07068), QColor(0x6cd07c), QColor(0x70a4ff)};
    for (const int side : {0, 1}) {
        painter.setCompositionMode(side == 0 ? QPainter::CompositionMode_Plus
                                             : QPainter::CompositionMode_SourceOver);
        for (int c = 0; c < 3; ++c) {
            const std::vector<float>& values = curves_[side][c];
            QPolygonF points;
            for (std::size_t i = 0; i < values.size(); ++i)
                points << QPointF(area.left() + area.width() * double(i) / double(values.size() - 1),
                                  area.bottom() -
                                      area.height() * (values[i] > 0 ? std::min(values[i], 1.0F) : 0));
            painter.setPen(side == 0 ? QPen(Qt::NoPen) : QPen(lines[c], 0));
            painter.setBrush(fills[c]);
            if (side == 0)
                painter.drawPolygon(points << area.bottomRight() << area.bottomLeft());
            else
                painter.drawPolyline(points);
        }
    }
}

} // namespace texelview
