#include "base/messages.h"
#include "core/panes/pane_marks.h"
#include "core/view/pixel_value.h"
#include "io/qt_image.h"

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

struct KeyEntry {
    /// Null for words alone.
    QImage swatch;
    QString text;
};

QImage swatchOf(Rgb color) {
    QImage swatch(1, 1, QImage::Format_RGB32);
    swatch.fill(qRgb(color[0], color[1], color[2]));
    return swatch;
}

/// Drawn as flow is, so that the two cannot disagree.
QImage flowWheel() {
    constexpr int side = 96;
    Image vectors({side, side},
                  {.depth = Depth::F32, .hasAlpha = false, .channels = 2, .meaning = SampleMeaning::Data});
    const auto at = [](int place) { return float(2 * place + 1 - side) / side; };
    for (int i = 0; i < side * side; ++i)
        std::ranges::copy(std::array{at(i % side), at(i / side)}, vectors.row<float>(0) + 2 * i);
    const Engine cpu = Engine::cpu();
    QImage wheel =
        io::toQImage(smallPicture(cpu, cpu.upload(vectors), vectors.size(), {Interval{0, 1}, ColorMap::Flow}))
            .convertToFormat(QImage::Format_ARGB32);
    for (int i = 0; i < side * side; ++i)
        if (std::hypot(at(i % side), at(i / side)) > 1)
            wheel.setPixel(i % side, i / side, 0);
    return wheel;
}

KeyEntry entryOfFlow(const ValueLook& look, bool isArrows) {
    static const QImage wheel = flowWheel();
    const QString longest = valueText(std::max(std::abs(look.range->low), std::abs(look.range->high)), 3);
    return {isArrows ? QImage() : wheel,
            (isArrows ? Text::tr("longest arrow %1") : Text::tr("up to %1")).arg(longest)};
}

void addEntries(std::vector<KeyEntry>& entries, const Stratum& stratum) {
    const ValueLook& look = stratum.values.look;
    const QString ends =
        look.range ? Text::tr("%1 to %2").arg(valueText(look.range->low, 4), valueText(look.range->high, 4))
                   : QString();
    if (stratum.overlay && !stratum.overlay->problem.isEmpty())
        return entries.push_back(
            {{}, Text::tr("%1 is not drawn: %2").arg(stratum.name, stratum.overlay->problem)});
    if (look.tint)
        return entries.push_back(
            {swatchOf(*look.tint), ends.isEmpty() ? stratum.name : stratum.name + ":  " + ends});
    entries.push_back({{}, stratum.name});
    if (look.map == ColorMap::Flow && look.range)
        return entries.push_back(entryOfFlow(look, stratum.isArrows()));
    if (look.map != ColorMap::Labels)
        return entries.push_back(
            {QImage(colorsOf(look, {})[0].data(), 256, 1, QImage::Format_RGBX8888).copy(), ends});
    for (const std::int64_t label : stratum.overlay->labels)
        if (label != 0)
            entries.push_back({swatchOf(colorOfLabel(label)), QString::number(label)});
}

} // namespace

QRectF paintKey(QPainter& painter, const ScenePane& pane, double unit) {
    std::vector<KeyEntry> entries;
    if (const ValueLook& look = pane.content.values.look; look.map == ColorMap::Flow && look.range)
        entries.push_back(entryOfFlow(look, false));
    for (const Stratum& stratum : pane.content.strata)
        addEntries(entries, stratum);
    const QRectF shown = shownBoxOf(pane);
    const QRectF room(pane.clip.x, pane.clip.y, pane.clip.width, pane.clip.height);
    const double line = 16 * unit;
    const double margin = 6 * unit;
    // A long list of labels is cut short, but not the entries that follow it.
    const int most = std::clamp(int(room.height() / 2 / line), 3, 24);
    const auto isLabel = [](const KeyEntry& entry) {
        return entry.swatch.width() == 1 && entry.text.toLongLong() != 0;
    };
    if (const auto extra = std::min(std::ssize(entries) - most + 1, std::ranges::count_if(entries, isLabel));
        extra > 1) {
        auto gap = entries.end();
        for (auto left = extra; left > 0; --left)
            gap = entries.erase(std::find_if(entries.rbegin(), entries.rend(), isLabel).base() - 1);
        entries.insert(gap, {{}, Text::tr("and %1 more").arg(extra)});
    }
    if (entries.empty() || shown.isEmpty())
        return {};

    setPixelSize(painter, 11 * unit);
    const auto sizeOf = [&](const QImage& swatch) {
        return swatch.isNull() ? QSizeF(-margin, 0)
                               : (swatch.height() > 1  ? QSizeF(40, 40)
                                  : swatch.width() > 1 ? QSizeF(56, 10)
                                                       : QSizeF(10, 10)) *
                                     unit;
    };
    QRectF box(0, 0, 0, 2 * margin);
    for (const auto& [swatch, text] : entries) {
        box.setWidth(std::max(box.width(), sizeOf(swatch).width() +
                                               painter.fontMetrics().horizontalAdvance(text) + 3 * margin +
                                               2));
        box.setHeight(box.height() + std::max(line, sizeOf(swatch).height()));
    }
    box.setWidth(std::min(box.width(), room.width() - 2 * margin));
    // Like the labels, it keeps off an image that leaves it room.
    if (room.right() - shown.right() >= box.width() + 2 * margin)
        box.moveTopLeft({shown.right() + margin, std::max(shown.top(), room.top() + margin)});
    else if (shown.top() - room.top() >= box.height() + 28 * unit)
        box.moveBottomRight(shown.topRight() - QPointF(0, 28 * unit));
    else
        box.moveTopRight(shown.topRight() + QPointF(-margin, margin));

    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.fillRect(box, QColor(0, 0, 0, 200));
    painter.setPen(QColor(0xececec));
    for (double top = box.top() + margin; const auto& [swatch, text] : entries) {
        const QSizeF size = sizeOf(swatch);
        const double height = std::max(line, size.height());
        if (!swatch.isNull())
            painter.drawImage(QRectF(QPointF(box.left() + margin, top + (height - size.height()) / 2), size),
                              swatch);
        const QRectF words(QPointF(box.left() + 2 * margin + size.width(), top),
                           QPointF(box.right() - margin, top + height));
        painter.drawText(words, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(text, Qt::ElideMiddle, int(words.width()) + 1));
        top += height;
    }
    painter.restore();
    return box;
}

} // namespace texelview
