#include "core/panes/pane_marks.h"
#include "base/messages.h"

#include <QPainterPath>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

void addArrow(QPainterPath& path, QPointF from, QPointF way, double unit) {
    const double length = std::hypot(way.x(), way.y());
    path.moveTo(from);
    // At rest it is a dot.
    path.lineTo(from + (length < 0.5 ? QPointF(0.1, 0) : way));
    if (length < 3 * unit)
        return;
    const QPointF back = -way / length * std::min(length / 2.5, 5 * unit);
    const QPointF aside(-back.y() / 2, back.x() / 2);
    path.moveTo(from + way + back + aside);
    path.lineTo(from + way);
    path.lineTo(from + way + back - aside);
}

} // namespace

void paintTiles(QPainter& painter, const ScenePane& pane, double unit) {
    const Mosaic* mosaic = pane.content.mosaic.get();
    const Rect visible = pane.visiblePixels();
    if (!mosaic || visible.empty())
        return;
    const auto [width, height] = mosaic->tile;
    const QSizeF size(width * pane.pixel().width(), height * pane.pixel().height());
    if (std::min(size.width(), size.height()) < 6 * unit)
        return;
    setPixelSize(painter, std::clamp(std::min(size.width() / 4, size.height() / 3), 8 * unit, 11 * unit));
    const QFontMetricsF metrics(painter.font());
    const double seam = std::max(1.0, std::round(unit));
    const QRectF shown = shownBoxOf(pane);
    for (int row = visible.y / height; row <= (visible.bottom() - 1) / height; ++row) {
        for (int column = visible.x / width; column <= (visible.right() - 1) / width; ++column) {
            const int index = row * mosaic->columns + column;
            if (index >= mosaic->count())
                return;
            const QRectF box(pane.toFrame(QPointF(column * width, row * height)).toPoint(), size);
            if (column > 0)
                painter.fillRect(QRectF(box.left(), box.top(), seam, box.height() + 1), QColor(0x202020));
            if (row > 0)
                painter.fillRect(QRectF(box.left(), box.top(), box.width() + 1, seam), QColor(0x202020));
            if (!mosaic->flatValues.empty() && mosaic->flatValues[index]) {
                painter.setPen(QColor(0xffb020));
                const QString value = QString::number(*mosaic->flatValues[index], 'g', 4);
                const QString text = Text::tr("all %1").arg(value);
                painter.drawText(box, Qt::AlignCenter,
                                 metrics.horizontalAdvance(text) < box.width() ? text : value);
            }
            // Where tiles are small, only the first of each row has room to spare.
            const QString& label = mosaic->slices[index].label;
            const QRectF plate((box & shown).topLeft() + QPointF(seam, seam),
                               QSizeF(metrics.horizontalAdvance(label) + 4 * unit, metrics.height()));
            if (plate.height() > size.height() ||
                (plate.width() * plate.height() > size.width() * size.height() / 3 &&
                 column != visible.x / width))
                continue;
            painter.fillRect(plate, QColor(0, 0, 0, 170));
            painter.setPen(QColor(0xf0f0f0));
            painter.drawText(plate, Qt::AlignCenter, label);
        }
    }
}

void paintArrows(QPainter& painter, const ScenePane& pane, double unit) {
    for (const Stratum& stratum : pane.content.strata) {
        const Image vectors = stratum.overlay ? stratum.overlay->vectors : Image();
        if (!stratum.isArrows() || !vectors || !stratum.values.look.range)
            continue;
        const QSizeF pixel(pane.placement.width / vectors.width(), pane.placement.height / vectors.height());
        // A power of two, so that arrows stay at their pixels while the view moves.
        const int step = 1 << std::clamp(int(std::ceil(std::log2(16 * unit / pixel.height()))), 0, 20);
        const double gain =
            1.3 * step * pixel.height() /
            std::max(std::abs(stratum.values.look.range->low), std::abs(stratum.values.look.range->high));
        const QRectF shown = shownBoxOf(pane).translated(-pane.placement.x, -pane.placement.y);
        const auto firstOf = [&](double start, double size) {
            return int(start / size) / step * step + step / 2;
        };
        painter.save();
        painter.setClipRect(shownBoxOf(pane), Qt::IntersectClip);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(stratum.opacity);
        for (int y = firstOf(shown.top(), pixel.height());
             y < vectors.height() && (y - step) * pixel.height() < shown.bottom(); y += step) {
            QPainterPath row;
            for (int x = firstOf(shown.left(), pixel.width());
                 x < vectors.width() && (x - step) * pixel.width() < shown.right(); x += step) {
                const QPointF way(vectors.number(x, y, 0) * gain, vectors.number(x, y, 1) * gain);
                const bool isOnTile =
                    !pane.content.mosaic ||
                    pane.content.mosaic->tileAt(QPointF(x * pixel.width(), y * pixel.height()) / pane.zoom());
                if (way.manhattanLength() < 1e4 && isOnTile &&
                    vectors.number(x, y, 0) != vectors.format().noData)
                    addArrow(row,
                             {pane.placement.x + (x + 0.5) * pixel.width(),
                              pane.placement.y + (y + 0.5) * pixel.height()},
                             way, unit);
            }
            painter.strokePath(
                row, QPen(QColor(0, 0, 0, 170), 2.6 * unit, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter.strokePath(row, QPen(Qt::white, 1.1 * unit, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        }
        painter.restore();
    }
}

QRectF paintScaleBar(QPainter& painter, const ScenePane& pane, double unit) {
    const io::Axis& across = pane.content.across;
    const QRectF shown = shownBoxOf(pane);
    if (across.spacing <= 0 || shown.width() < 100 * unit || shown.height() < 60 * unit)
        return {};
    // The longest of 1, 2 and 5 that takes up to a quarter of the width.
    const double most = std::min(shown.width() / 4, 160 * unit) / pane.pixel().width() * across.spacing;
    const double power = std::pow(10, std::floor(std::log10(most)));
    const double length = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
    const double width = std::round(length / across.spacing * pane.pixel().width());
    setPixelSize(painter, 12 * unit);
    const QString text = distanceText(across, length / across.spacing);
    QRectF plate(0, 0, std::max<double>(width, painter.fontMetrics().horizontalAdvance(text)) + 12 * unit,
                 30 * unit);
    plate.moveBottomLeft(shown.bottomLeft() + QPointF(6, -6) * unit);
    painter.fillRect(plate, QColor(0, 0, 0, 150));
    painter.fillRect(QRectF(std::round(plate.center().x() - width / 2), std::round(plate.bottom() - 9 * unit),
                            width, std::round(4 * unit)),
                     Qt::white);
    painter.setPen(Qt::white);
    painter.drawText(plate.adjusted(0, 2 * unit, 0, 0), Qt::AlignHCenter | Qt::AlignTop, text);
    return plate;
}

} // namespace texelview
