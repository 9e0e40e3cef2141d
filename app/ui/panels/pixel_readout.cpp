#include "core/stacks/slices.h"
#include "ui/panels/panels.h"

#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/theme.h"

namespace texelview {

namespace {

/// `place` is in an image of this size, which lies over the spectrum.
QString frequencyText(const texel::Surface& spectrum, texel::Point place, texel::Size size) {
    const texel::Size whole = *spectrum.format().spectrumSize;
    const auto along = [](int at, int length, int own, int origin, int all) {
        const int zero = all / 2;
        return QString::number((std::floor((at + 0.5) * own / length) + origin - zero) / all, 'f', 4);
    };
    return Text::tr("%1, %2 cycles/px")
        .arg(along(place.x, size.width, spectrum.size().width, spectrum.origin().x, whole.width),
             along(place.y, size.height, spectrum.size().height, spectrum.origin().y, whole.height));
}

/// One line: the place, and then the channels of A, of B and of their difference.
class PixelReadout : public QFrame {
public:
    PixelReadout(const ImageSet& images, Comparison& comparison, const StackProbe& stack)
        : images_(images), comparison_(comparison), stack_(stack) {
        setObjectName("readout");
        setAccessibleName(Text::tr("The pixel under the pointer"));
        QHBoxLayout* row = makeRow(this, 0, {10, 0, 6, 0});
        row->setSizeConstraint(QLayout::SetNoConstraint);
        setFixedHeight(fontMetrics().height() + 9);
        setMinimumWidth(1);
        tile_->setContentsMargins(0, 0, gap / 2, 0);
        row->addWidget(tile_);
        row->addWidget(place_);
        for (int group = 0; group < 3; ++group) {
            row->addWidget(titles_[group] = plainLabel({}, "heading"));
            titles_[group]->setContentsMargins(gap, 0, 0, 0);
            for (int channel = 0; channel < 4; ++channel) {
                QLabel* cell = cells_[group][channel] = figureLabel();
                cell->setObjectName(QString("value%1%2").arg(channel).arg(group));
                cell->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
                row->addWidget(cell);
            }
        }
        frequency_->setContentsMargins(gap, 0, 0, 0);
        row->addWidget(frequency_);
        more_->setContentsMargins(gap, 0, 0, 0);
        more_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(more_, 1);
        nonFinite_->setProperty("isLink", true);
        row->addWidget(nonFinite_);
        connect(nonFinite_, &QToolButton::clicked, this,
                [this] { comparison_.findNonFinite(*withNonFinite()->source); });
        connect(&comparison.probe(), &Probe::changed, this, &PixelReadout::refreshSoon);
        connect(&stack, &StackProbe::changed, this, &PixelReadout::refreshSoon);
        connect(&comparison, &Comparison::figuresChanged, this, &PixelReadout::refreshSoon);
        refresh();
    }

protected:
    void resizeEvent(QResizeEvent*) override { refresh(); }

private:
    static constexpr int gap = 16;

    int widthOf(const QString& text) const { return fontMetrics().horizontalAdvance(text); }

    /// Null if no open image has a NaN or an infinity.
    const Frame* withNonFinite() const {
        std::vector<Document*> all = images_.all();
        if (images_.current())
            all.insert(all.begin(), {images_.side(1).document, images_.side(0).document});
        const auto found =
            std::ranges::find_if(all, [](const Document* each) { return each->image().nonFinitePixels > 0; });
        return found == all.end() ? nullptr : &(*found)->image();
    }

    /// Empty without a calibration.
    QString worldText(texel::Point pixel) const {
        const ImageVersion& a = images_.side(0);
        const io::Axis* own = a.document ? io::axisNamed(a.document->image().info.axes, 'X') : nullptr;
        if (!own || own->spacing == 0)
            return {};
        const io::Axes axes = axesOfResult(a.subjectOn({}));
        const QString across = distanceText(*io::axisNamed(axes, 'X'), pixel.x);
        return across.isEmpty()
                   ? across
                   : QString("x %1, y %2").arg(across, distanceText(*io::axisNamed(axes, 'Y'), pixel.y));
    }

    /// Text must not hold up a live image's frame.
    void refreshSoon() { comparison_.keepsChanging() ? soon_.start() : refresh(); }

    void refresh() {
        const Sides& pair = comparison_.probe().pointedAt();
        const auto& reading = comparison_.probe().reading();
        place_->setText(reading ? QString("%1, %2").arg(reading->position.x).arg(reading->position.y)
                                : Text::tr("Pixel"));
        const texel::Surface& spectrum = pair.b.format().spectrumSize ? pair.b : pair.a;
        frequency_->setVisible(reading &&
                               spectrum.format().spectrumSize.value_or(texel::Size{}).pixels() > 0);
        if (!frequency_->isHidden())
            frequency_->setText(frequencyText(spectrum, reading->position, pair.a.size()));
        tile_->setText(stack_.tileName());
        tile_->setVisible(!stack_.tileName().isEmpty());
        more_->setText((QStringList(reading ? worldText(reading->position) : QString()) + stack_.values())
                           .join("     ")
                           .trimmed());
        const Frame* faulty = withNonFinite();
        nonFinite_->setVisible(faulty != nullptr);
        if (faulty)
            nonFinite_->setText(Text::tr("Find NaN or ∞ (%1)").arg(faulty->nonFinitePixels));
        // The cells stay as they are while a result is on its way.
        if ((pair.a && pair.b) || images_.count() == 0)
            layOut(pair);
        const auto [a, b] = reading.value_or(Probe::Reading{}).values;
        for (int channel = 0; channel < 4; ++channel) {
            show(*cells_[0][channel], a ? std::optional(a->channels[channel]) : std::nullopt, false);
            show(*cells_[1][channel], b ? std::optional(b->channels[channel]) : std::nullopt, false);
            show(*cells_[2][channel], a && b ? PixelValue::difference(*a, *b, channel) : std::nullopt, true);
        }
    }

    void show(QLabel& cell, std::optional<long double> number, bool isSigned) const {
        const QString sign = isSigned && number > 0 && std::isfinite(*number) ? "+" : "";
        int digits = 6;
        while (number && digits > 1 && widthOf(sign + valueText(*number, digits)) + 6 > cell.minimumWidth())
            --digits;
        cell.setText(number ? sign + valueText(*number, digits) : "–");
        cell.setToolTip(number ? cell.accessibleName() + ' ' + valueText(*number, 17) : QString());
    }

    /// The difference gives way before the values lose their digits.
    void layOut(const Sides& pair) {
        const ImageVersion third = comparison_.thirdUnderCursor();
        const bool hasTwo = comparison_.hasPair() || third.document;
        const std::array formats{pair.a.format(), pair.b.format(), pair.a.format()};
        const std::array names{rowNames(formats[0]), rowNames(formats[1]), rowNames(formats[0])};
        const QString other =
            third.document ? fontMetrics().elidedText(third.label(), Qt::ElideMiddle, 120) : "B";
        const std::array<QString, 3> titles{
            hasTwo ? "A" : QStringList(names[0].begin(), names[0].end()).join(' ').simplified(), other,
            third.document ? Text::tr("less A") : "B − A"};
        place_->setFixedWidth(
            std::max(widthOf(QString("%1, %2").arg(pair.a.size().width).arg(pair.a.size().height)),
                     widthOf(Text::tr("Pixel"))) +
            4);
        int groups = images_.count() == 0 ? 0 : hasTwo ? 3 : 1;
        const auto roomForEach = [&] {
            int room = width() - 20 - place_->minimumWidth();
            for (const QWidget* extra : std::initializer_list<QWidget*>{tile_, frequency_, nonFinite_})
                room -= extra->isHidden() ? 0 : extra->sizeHint().width();
            int count = 0;
            for (int group = 0; group < groups; ++group) {
                room -= titles_[group]->sizeHint().width();
                count += 4 - int(std::ranges::count(names[group], QString()));
            }
            return room / std::max(count, 1);
        };
        const auto wanted = [&](const texel::Format& format) {
            const auto& traits = traitsOf(format.depth);
            return widthOf(traits.isFloat ? "-0.0000000" : QString(traits.bytes * 5 / 2 + 2, '0')) + 6;
        };
        for (int group = 0; group < 3; ++group)
            titles_[group]->setText(titles[group]);
        if (groups == 3 && roomForEach() < std::min(wanted(formats[0]), widthOf("-0.0000") + 6))
            groups = 2;
        for (int group = 0; group < 3; ++group) {
            titles_[group]->setVisible(group < groups);
            for (int channel = 0; channel < 4; ++channel) {
                QLabel* cell = cells_[group][channel];
                cell->setVisible(group < groups && !names[group][channel].isEmpty());
                cell->setFixedWidth(std::clamp(roomForEach(), 1, wanted(formats[group])));
                cell->setAccessibleName(names[group][channel]);
                QPalette colors = cell->palette();
                colors.setColor(QPalette::WindowText, channel < 3 && !names[group][1].isEmpty()
                                                          ? colorOf(texel::Format{}, channel).lighter(125)
                                                          : QColor(0xe2e2e2));
                cell->setPalette(colors);
            }
        }
    }

    const ImageSet& images_;
    Comparison& comparison_;
    const StackProbe& stack_;
    QLabel* tile_ = plainLabel({}, "tile");
    QLabel* more_ = plainLabel({}, "alsoHere");
    QLabel* place_ = plainLabel({}, "hint");
    QLabel* frequency_ = plainLabel({}, "frequency");
    QToolButton* nonFinite_ = textButton("findNonFinite", {}, Text::tr("Go to the next such pixel"));
    std::array<QLabel*, 3> titles_{};
    std::array<std::array<QLabel*, 4>, 3> cells_{};
    Delay soon_{0, [this] { refresh(); }};
};

} // namespace

QWidget* makePixelReadout(const ImageSet& images, Comparison& comparison, const StackProbe& stack) {
    return new PixelReadout(images, comparison, stack);
}

} // namespace texelview
