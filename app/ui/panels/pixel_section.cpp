#include "ui/panels/panels.h"

#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/theme.h"

#include <QGridLayout>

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

/// Both, where the two images call the row differently.
QString nameOf(const QString& inA, const QString& inB) {
    return inA == inB || inA.isEmpty() || inB.isEmpty() ? std::max(inA, inB) : inA + '/' + inB;
}

} // namespace

QWidget* makePixelSection(Comparison& comparison) {
    auto* section = new Section("pixel", Text::tr("Pixel"));
    QLabel* position = figureLabel("hint");
    section->header().addWidget(position, 1);
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    grid->setHorizontalSpacing(2);
    section->body().addLayout(grid);
    QLabel* frequency = figureLabel("hint");
    frequency->setObjectName("frequency");
    section->body().addWidget(frequency);

    // For each channel, across: its name, and below that A, B and their difference.
    std::array<std::array<QLabel*, 4>, 4> cells{};
    const std::array titles{plainLabel("A", "hint"), plainLabel("B", "hint"), plainLabel("B − A", "hint")};
    for (int row = 0; row < 4; ++row)
        grid->addWidget(cells[row][0] = figureLabel("hint"), 0, row + 1);
    for (int column = 0; column < 3; ++column) {
        grid->addWidget(titles[column], column + 1, 0);
        for (int row = 0; row < 4; ++row) {
            grid->addWidget(cells[row][column + 1] = figureLabel(), column + 1, row + 1);
            cells[row][column + 1]->setObjectName(QString("value%1%2").arg(row).arg(column));
        }
    }

    const auto refresh = [=, &comparison] {
        const auto& reading = comparison.probe().reading();
        const Sides& pair = comparison.comparer().sides();
        position->setText(reading ? QString("%1, %2").arg(reading->position.x).arg(reading->position.y)
                                  : QString());
        const texel::Surface& spectrum = pair.b.format().spectrumSize ? pair.b : pair.a;
        frequency->setVisible(spectrum.format().spectrumSize.value_or(texel::Size{}).pixels() > 0);
        frequency->setText(reading && !frequency->isHidden()
                               ? frequencyText(spectrum, reading->position, pair.a.size())
                               : "–");
        const auto [a, b] = reading.value_or(Probe::Reading{}).values;
        const std::array names{rowNames(pair.a.format()), rowNames(pair.b.format())};
        const auto count = std::max<std::ptrdiff_t>(4 - std::ranges::count(names[0], QString()), 1);
        for (QLabel* title : titles)
            title->setVisible(comparison.hasPair());
        for (int row = 0; row < 4; ++row) {
            const auto difference = a && b ? PixelValue::difference(*a, *b, row) : std::nullopt;
            const std::array numbers{a ? std::optional(a->channels[row]) : std::nullopt,
                                     b ? std::optional(b->channels[row]) : std::nullopt, difference};
            for (int column = 0; column < 3; ++column) {
                const auto& number = numbers[column];
                const QString sign = column == 2 && number > 0 && std::isfinite(*number) ? "+" : "";
                cells[row][column + 1]->setText(number ? sign + fittingText(*number, *section, int(count))
                                                       : "–");
                cells[row][column + 1]->setToolTip(number ? valueText(*number, 17) : QString());
            }
            // The rows stay as they are while a result is on its way.
            if (!pair.a || !pair.b)
                continue;
            cells[row][0]->setText(nameOf(names[0][row], names[1][row]));
            const bool isUsed = !cells[row][0]->text().isEmpty();
            grid->setColumnStretch(row + 1, isUsed);
            for (int line = 0; line < 4; ++line)
                cells[row][line]->setVisible(isUsed && (line < 2 || comparison.hasPair()));
        }
    };
    QObject::connect(&comparison.probe(), &Probe::changed, section, refresh);
    QObject::connect(&comparison, &Comparison::figuresChanged, section, refresh);
    refresh();
    return section;
}

} // namespace texelview
