#include "ui/viewport/annotations.h"
#include "core/panes/pane_marks.h"

#include "base/messages.h"
#include "model/compare/probe.h"
#include "ui/widgets/theme.h"

#include <QPainter>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

const QColor accent(0x8ab8f0);
const QColor shade(0, 0, 0, 215);

QRectF rectOf(Rect rect) {
    return QRect(rect.x, rect.y, rect.width, rect.height);
}

QRectF imageRect(const ScenePane& pane) {
    return {pane.placement.x, pane.placement.y, pane.placement.width, pane.placement.height};
}

class Annotator {
    Q_DECLARE_TR_FUNCTIONS(Annotator)

public:
    Annotator(QPainter& painter, const RenderedFrame& frame, const AnnotationOptions& options)
        : painter_(painter), frame_(frame), scene_(frame.scene), view_(frame.scene.view), options_(options),
          unit_(options.scale) {}

    QRectF covered() const { return covered_; }

    void paint() {
        for (std::size_t i = 0; i < scene_.panes.size(); ++i) {
            const ScenePane& pane = scene_.panes[i];
            if (pane.clip.empty())
                continue;
            painter_.setClipRect(rectOf(pane.clip));
            covered_ |= pane.content.picture ? imageRect(pane) & rectOf(pane.clip) : rectOf(pane.clip);
            if (!pane.content.picture) {
                setFontSize(14);
                painter_.setPen(QColor(0xb4b4b4));
                painter_.drawText(rectOf(pane.clip), Qt::AlignCenter | Qt::TextWordWrap, pane.content.label);
            } else if (options_.annotations) {
                paintPixelGrid(pane, frame_.pixels[i]);
                paintTiles(painter_, pane, unit_);
                paintArrows(painter_, pane, unit_);
                paintMarks(pane);
                if (view_.showsScaleBar)
                    paintScaleBar(painter_, pane, unit_);
                if (!hasKeyOfNext(i))
                    covered_ |= paintKey(painter_, pane, unit_);
                if (scene_.footer == 0)
                    paintLabel(pane, view_.mode == ViewMode::Wipe && i == 1);
                paintColorBar(pane, view_.mode == ViewMode::Wipe && i == 0);
            } else {
                paintArrows(painter_, pane, unit_);
            }
        }
        painter_.setClipping(false);
        for (const ScenePane& pane : scene_.panes)
            if (options_.annotations && scene_.footer > 0 && pane.content.picture)
                paintFooter(pane);
        if (options_.annotations)
            paintDividers();
        if (options_.annotations && view_.showsMaps() && scene_.paneAt({}))
            paintLegend(scene_.panes[0], false, colorScale(view_.map), rangeOfMap(view_.map, view_.gain),
                        engineWords(mapCatalog()[int(view_.map)].legend));
    }

private:
    /// One key then serves both.
    bool hasKeyOfNext(std::size_t index) const {
        if (index + 1 == scene_.panes.size() || scene_.panes[index + 1].clip.empty())
            return false;
        const PaneContent& own = scene_.panes[index].content;
        const PaneContent& next = scene_.panes[index + 1].content;
        const auto keyOf = [](const Stratum& each) {
            return std::tuple(each.name, each.values.look, each.overlay ? each.overlay->problem : QString(),
                              each.overlay ? each.overlay->labels : std::vector<std::int64_t>());
        };
        const bool hasItsWheel = own.values.look.map != ColorMap::Flow || own.values.look == next.values.look;
        return next.picture && hasItsWheel && std::ranges::equal(own.strata, next.strata, {}, keyOf, keyOf);
    }

    double margin() const { return std::round(8 * unit_); }
    double hairline() const { return std::max(1.0, std::round(unit_)); }

    void setFontSize(double points) {
        QFont font = painter_.font();
        font.setPixelSize(int(std::lround(points * unit_)));
        painter_.setFont(font);
    }

    QRectF pillFor(const QString& text, double widest) {
        setFontSize(12);
        const double width = painter_.fontMetrics().horizontalAdvance(text) + 2 * margin() + 2;
        return {0, 0, std::min(width, widest), std::round(22 * unit_)};
    }

    void plate(const QRectF& box) {
        covered_ |= box;
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(shade);
        painter_.drawRoundedRect(box, 4 * unit_, 4 * unit_);
        painter_.setRenderHint(QPainter::Antialiasing, false);
        painter_.setPen(QColor(0xececec));
    }

    void pill(const QRectF& box, const QString& text) {
        plate(box);
        painter_.drawText(
            box, Qt::AlignCenter | Qt::TextSingleLine,
            painter_.fontMetrics().elidedText(text, Qt::ElideMiddle, int(box.width() - 2 * margin())));
    }

    enum class LabelPlace { Above, Beside, Below, Within };

    /// The room that a pane's image leaves there, less what its label needs.
    double spareRoom(const ScenePane& pane, LabelPlace place) {
        const QRectF area = rectOf(pane.area);
        const QRectF image = imageRect(pane) & area;
        const QRectF label = pillFor(pane.content.label, area.width());
        if (place == LabelPlace::Beside)
            return std::min(image.left() - area.left(), area.right() - image.right()) - margin() -
                   label.width();
        return (place == LabelPlace::Above ? image.top() - area.top() : area.bottom() - image.bottom()) -
               label.height();
    }

    /// The first for which every pane has room, so that all labels lie alike.
    LabelPlace labelPlace() {
        for (const LabelPlace place : {LabelPlace::Above, LabelPlace::Beside, LabelPlace::Below})
            if (std::ranges::all_of(scene_.panes, [&](const ScenePane& pane) {
                    return !pane.content.picture || spareRoom(pane, place) >= 0;
                }))
                return place;
        return LabelPlace::Within;
    }

    void paintLabel(const ScenePane& pane, bool atRight) {
        const QRectF area = rectOf(pane.area);
        const QRectF image = imageRect(pane) & area;
        const double gap = margin() / 2;
        const LabelPlace place = labelPlace();
        const double spare = spareRoom(pane, place);
        QRectF box = pillFor(pane.content.label, pane.clip.width - 2 * margin());
        double inset = 0;
        double top = image.top();
        if (place == LabelPlace::Above) {
            top -= box.height() + std::min(gap, spare);
        } else if (place == LabelPlace::Below) {
            top = image.bottom() + std::min(gap, spare);
        } else if (place == LabelPlace::Beside) {
            inset = -box.width() - gap;
            top += image.top() - area.top() < gap ? gap : 0;
        } else if (scene_.panes.size() == 1 && image.left() - area.left() >= 70 * unit_) {
            // Alone and whole, the image is named elsewhere too, and is not covered for it.
            return;
        } else {
            inset = margin();
            top += margin();
        }
        const QRectF clip = rectOf(pane.clip);
        const double left = atRight ? image.right() - inset - box.width() : image.left() + inset;
        box.moveTopLeft(
            {std::round(std::max(std::min(left, clip.right() - gap - box.width()), clip.left() + gap)),
             std::round(top)});
        if (box.width() > 3 * margin() && scene_.view.margin == 0)
            pill(box, pane.content.label);
    }

    void paintFooter(const ScenePane& pane) {
        const auto& [isShown, scores, problem, bytes, scale] = pane.content.footer;
        const QRectF area = rectOf(pane.area);
        const QRectF image = imageRect(pane) & area;
        QRectF room(area.left() + margin() / 2, (image.isEmpty() ? area : image).bottom() + 3 * unit_,
                    area.width() - margin(), scene_.footer - 3 * unit_);
        setFontSize(12);
        const QString sized = pane.content.label + "  ·  " + bytesText(bytes);
        const bool hasRoom = bytes > 0 && painter_.fontMetrics().horizontalAdvance(sized) <= room.width();
        QRectF named;
        painter_.setPen(QColor(0xffffff));
        painter_.drawText(QRectF(room.topLeft(), QSizeF(room.width(), footerLine * unit_)),
                          Qt::AlignCenter | Qt::TextSingleLine,
                          hasRoom ? sized
                                  : painter_.fontMetrics().elidedText(pane.content.label, Qt::ElideMiddle,
                                                                      int(room.width())),
                          &named);
        covered_ |= named;
        room.setTop(room.top() + footerLine * unit_);
        setFontSize(11);
        QList<std::pair<QString, QColor>> items;
        if (!problem.isEmpty())
            items.emplace_back(problem, 0xf0b070);
        for (const Score& score : problem.isEmpty() ? scores : Scores())
            items.emplace_back((score.isBest ? "★ " : "") + labelOf(*score.metric) + ' ' + score.text(),
                               score.isBest ? 0x8fdc9f : 0xb4b4b4);

        const auto widthOf = [&](const QString& text) {
            return painter_.fontMetrics().horizontalAdvance(text) + 1.5 * margin();
        };
        for (QRectF line(room.topLeft(), QSizeF(room.width(), footerLine * unit_));
             !items.isEmpty() && line.bottom() <= room.bottom(); line.translate(0, line.height())) {
            double width = 0;
            int count = 0;
            while (count < items.size() &&
                   (count == 0 || width + widthOf(items[count].first) <= line.width() + 1.5 * margin()))
                width += widthOf(items[count++].first);
            for (double left = std::max(line.center().x() - width / 2 + 0.75 * margin(), line.left());
                 count > 0; --count) {
                const auto [text, color] = items.takeFirst();
                painter_.setPen(color);
                QRectF drawn;
                painter_.drawText(QRectF(QPointF(left, line.top()), line.bottomRight()), Qt::AlignVCenter,
                                  painter_.fontMetrics().elidedText(text, Qt::ElideRight, int(line.width())),
                                  &drawn);
                covered_ |= drawn;
                left += widthOf(text);
            }
        }
    }

    /// Light on dark, so that it shows on any image.
    template <typename Draw>
    void outlined(const QColor& color, Draw draw) {
        painter_.setBrush(Qt::NoBrush);
        painter_.setPen(QPen(QColor(0, 0, 0, 130), 3 * hairline()));
        draw();
        painter_.setPen(QPen(color, hairline()));
        draw();
    }

    void paintMarks(const ScenePane& pane) {
        // They lie in one frame, which a mosaic is not.
        const Size first = pane.content.mosaic ? Size{} : scene_.panes[0].content.picture.size;
        const Size own = pane.content.picture.size;
        const auto place = [&](QPointF p) {
            return pane.toFrame({p.x() * own.width / first.width + pane.content.shift.x,
                                 p.y() * own.height / first.height + pane.content.shift.y});
        };
        const auto box = [&](Rect r) {
            return QRectF(place(QPointF(r.x, r.y)), place(QPointF(r.right(), r.bottom())));
        };
        if (view_.region && first.width > 0)
            outlined(accent, [&] { painter_.drawRect(box(*view_.region)); });
        for (const auto& [pixel, color] :
             {std::pair{view_.marker, QColor(0xffd24a)}, {view_.plotted, accent}}) {
            const double gap = 3 * unit_;
            if (pixel && first.width > 0)
                outlined(color, [&, at = *pixel] {
                    painter_.drawRect(box({at.x, at.y, 1, 1}).adjusted(-gap, -gap, gap, gap));
                });
        }
        painter_.setRenderHint(QPainter::Antialiasing);
        if (view_.line && first.width > 0) {
            outlined(accent, [&] {
                painter_.drawLine(place(view_.line->p1()), place(view_.line->p2()));
                painter_.drawEllipse(place(view_.line->p1()), 3 * unit_, 3 * unit_);
            });
        }
        painter_.setRenderHint(QPainter::Antialiasing, false);
        if (options_.cursor && scene_.panes.size() > 1 &&
            pane.area != scene_.panes[pane.area == scene_.panes[0].area].area) {
            const QPointF at = pane.toFrame({options_.cursor->x() * own.width + pane.content.shift.x,
                                             options_.cursor->y() * own.height + pane.content.shift.y})
                                   .toPoint();
            outlined(Qt::white, [&] {
                for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
                    painter_.drawLine(at + way * 4 * unit_, at + way * 11 * unit_);
            });
        }
    }

    void paintPixelGrid(const ScenePane& pane, const Image& pixels) {
        if (!view_.showsPixelValues || pane.zoom() < valuesZoom)
            return;
        const Rect visible = pane.visiblePixels();
        const QRectF shown = imageRect(pane) & rectOf(pane.clip);
        const QColor line(128, 128, 128, 110);
        for (int x = visible.x; x <= visible.right(); ++x)
            painter_.fillRect(
                QRectF(std::round(pane.toFrame(QPointF(x, 0)).x()), shown.top(), 1, shown.height()), line);
        for (int y = visible.y; y <= visible.bottom(); ++y)
            painter_.fillRect(
                QRectF(shown.left(), std::round(pane.toFrame(QPointF(0, y)).y()), shown.width(), 1), line);

        setFontSize(std::min(12.0, pane.zoom() / unit_ / 5.4));
        const std::array<QString, 4> names = rowNames(pixels.format());
        const ColorScale colors = colorsOf(pane.content.values.look, pixels.format());
        for (int y = 0; y < pixels.height(); ++y) {
            for (int x = 0; x < pixels.width(); ++x) {
                const PixelValue value = PixelValue::at(pixels, x, y);
                QStringList lines;
                for (int row = 0; row < 4; ++row)
                    if (!names[row].isEmpty())
                        lines << valueText(value.channels[row], 4);
                const QRectF cell(pane.toFrame(QPointF(visible.x + x, visible.y + y)), pane.pixel());
                painter_.setPen(isBright(value, pane, colors) ? Qt::black : Qt::white);
                painter_.drawText(cell, Qt::AlignCenter, lines.join('\n'));
            }
        }
    }

    /// As it is shown, roughly.
    bool isBright(const PixelValue& value, const ScenePane& pane, const ColorScale& colors) const {
        const ValueLook& look = pane.content.values.look;
        const Format& format = pane.content.picture.surface.format();
        const auto [r, g, b, a] = value.channels;
        const bool isOneChannel = view_.channel >= Channel::Red && view_.channel <= Channel::Alpha;
        const auto number =
            double(isOneChannel ? value.channels[int(view_.channel) - int(Channel::Red)]
                   : format.isData() && look.map != ColorMap::Grey ? r
                                                                   : 0.3 * r + 0.6 * g + 0.1 * b);
        if (!look.showsNumbers(format))
            return number / value.white * std::exp2(view_.exposure / (value.isLight ? 1 : 2.2)) >
                   (value.isLight ? 0.27 : 0.55);
        if (look.map == ColorMap::Flow)
            return true;
        if (look.map == ColorMap::Labels || !std::isfinite(number) || double(r) == format.noData)
            return number != 0 && double(r) != format.noData;
        const auto [low, high] = look.range.value_or(typeRange(format));
        const auto color = colors[int(
            255 * std::clamp((number * std::exp2(view_.exposure) - low) / (high - low), 0.0, 1.0))];
        return qGray(color[0], color[1], color[2]) > 130;
    }

    void paintDividers() {
        for (const ScenePane& pane : scene_.panes) {
            const QRectF area = rectOf(pane.area).adjusted(0, 0, 0, scene_.footer);
            // An image that ends within the gutter would lose its last pixels to it.
            const QRectF image = imageRect(pane);
            const auto hasRoom = [](double end, double border) {
                return end <= border - gutter / 2.0 + 1 || end >= border + 1;
            };
            if (area.right() + area.width() <= scene_.size.width && hasRoom(image.right(), area.right()))
                painter_.fillRect(
                    QRectF(area.right() - gutter / 2.0 + 1, area.top(), gutter - 2, area.height()),
                    QColor(0x141414));
            if (area.bottom() + area.height() <= scene_.size.height && hasRoom(image.bottom(), area.bottom()))
                painter_.fillRect(
                    QRectF(area.left(), area.bottom() - gutter / 2.0 + 1, area.width(), gutter - 2),
                    QColor(0x141414));
        }
        if (view_.mode != ViewMode::Wipe || scene_.panes.size() != 2)
            return;
        const QPointF grip(scene_.panes[1].clip.x, scene_.size.height - 28 * unit_);
        painter_.fillRect(QRectF(grip.x(), 0, hairline(), scene_.size.height), QColor(0xf0f0f0));
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(QColor(0xf0f0f0), 1.3 * unit_));
        painter_.setBrush(QColor(0x2b2b2b));
        painter_.drawEllipse(grip, 11 * unit_, 11 * unit_);
        for (const double side : {-unit_, unit_}) {
            const QPointF arrow[]{grip + QPointF(3, -3) * side, grip + QPointF(6, 0) * side,
                                  grip + QPointF(3, 3) * side};
            painter_.drawPolyline(arrow, 3);
        }
    }

    /// It is how the window says that a range is in force.
    void paintColorBar(const ScenePane& pane, bool atLeft) {
        const ValueLook& look = pane.content.values.look;
        if (!hasColorBar(look))
            return;
        const Format& format = pane.content.picture.surface.format();
        const auto [low, high] = look.range.value_or(typeRange(format));

        const double gain = std::exp2(view_.exposure);
        const bool isAutomatic = look.range && pane.content.values.mode != RangeMode::Manual;
        paintLegend(pane, atLeft, colorsOf(look, format), {low / gain, high / gain},
                    look.range && look.range == format.shownRange ? tr("the file's window")
                    : pane.content.values.mode == RangeMode::Full ? tr("all values")
                    : isAutomatic                                 ? tr("automatic range")
                                                                  : tr("display range"));
    }

    void paintLegend(const ScenePane& pane, bool atLeft, const ColorScale& scale, Interval ends,
                     const QString& title) {
        const QRectF area = rectOf(pane.area);
        QRectF box(0, 0, std::min(250 * unit_, pane.clip.width - 2 * margin()), 40 * unit_);
        // Like the labels, it keeps off an image that leaves it room.
        const QRectF image = imageRect(pane);
        const double below = area.bottom() - image.bottom() - box.height();
        // A footer follows its image, so the bar lies under it or over it.
        const double bottom =
            below >= 0
                ? area.bottom() + scene_.footer - std::min(margin(), std::floor(below / 2))
                : (scene_.footer > 0 ? std::min(image.bottom(), area.bottom()) : area.bottom()) - margin();
        const double beside =
            (atLeft ? image.left() - area.left() : area.right() - image.right()) - 1.5 * margin();
        if (below < 0 && beside >= 70 * unit_)
            box.setWidth(std::min(box.width(), beside));
        if (box.width() < 70 * unit_ || area.height() < 2 * box.height())
            return;
        box.moveBottomLeft({atLeft ? area.left() + margin() : area.right() - margin() - box.width(), bottom});
        plate(box);
        const QRectF inner = box.adjusted(margin(), 4 * unit_, -margin(), -margin());
        setFontSize(11);
        const auto widthOf = [&](const QString& text) {
            return painter_.fontMetrics().horizontalAdvance(text);
        };
        int digits = 5;
        while (digits > 2 &&
               widthOf(valueText(ends.low, digits) + "  " + valueText(ends.high, digits)) > inner.width())
            --digits;
        const QString low = valueText(ends.low, digits);
        const QString high = valueText(ends.high, digits);
        painter_.drawText(inner, Qt::AlignLeft, low);
        painter_.drawText(inner, Qt::AlignRight, high);
        if (widthOf(low + title + high) + 3 * margin() < inner.width())
            painter_.drawText(inner.adjusted(widthOf(low), 0, -widthOf(high), 0), Qt::AlignHCenter, title);
        const QImage colors(scale[0].data(), 256, 1, QImage::Format_RGBX8888);
        painter_.drawImage(QRectF(inner.left(), inner.bottom() - 10 * unit_, inner.width(), 10 * unit_),
                           colors.copy());
    }

    QPainter& painter_;
    const RenderedFrame& frame_;
    const Scene& scene_;
    const ViewState& view_;
    const AnnotationOptions& options_;
    double unit_;
    QRectF covered_;
};

} // namespace

QRect paintAnnotations(QPainter& painter, const RenderedFrame& frame, const AnnotationOptions& options) {
    painter.save();
    Annotator annotator(painter, frame, options);
    annotator.paint();
    painter.restore();
    return annotator.covered().toAlignedRect() & QRect(0, 0, frame.scene.size.width, frame.scene.size.height);
}

} // namespace texelview
