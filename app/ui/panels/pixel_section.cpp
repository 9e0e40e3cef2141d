#include "ui/panels/measure_panel.h"

#include "model/compare/pixel_value.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/theme.h"

#include <QCoreApplication>
#include <QGridLayout>

namespace texelview {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(MeasurePanel)
};

/// Both, where the two images call the row differently.
QString nameOf(const QString& inA, const QString& inB) {
    return inA == inB || inA.isEmpty() || inB.isEmpty() ? std::max(inA, inB) : inA + '/' + inB;
}

} // namespace

QWidget* makePixelSection(Comparison& comparison) {
    auto* section = new QWidget;
    QLabel* position = figureLabel("hint");
    beginSection(section, Text::tr("Pixel"), position);
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    grid->setHorizontalSpacing(2);
    static_cast<QVBoxLayout*>(section->layout())->addLayout(grid);

    // For each row: its name, A, B and their difference.
    std::array<std::array<QLabel*, 4>, 4> cells{};
    const QString titles[]{"A", "B", "B − A"};
    for (int row = 0; row < 4; ++row) {
        grid->addWidget(cells[row][0] = plainLabel({}, "hint"), row + 1, 0);
        cells[row][0]->setMaximumWidth(70);
    }
    for (int column = 0; column < 3; ++column) {
        grid->addWidget(figureLabel("hint", titles[column]), 0, column + 1);
        grid->setColumnStretch(column + 1, 1);
        for (int row = 0; row < 4; ++row) {
            grid->addWidget(cells[row][column + 1] = figureLabel(), row + 1, column + 1);
            cells[row][column + 1]->setObjectName(QString("value%1%2").arg(row).arg(column));
        }
    }

    const auto refresh = [=, &comparison] {
        const auto& reading = comparison.probe().reading();
        const Comparer::Pair& pair = comparison.comparer().pair();
        position->setText(reading ? QString("%1, %2").arg(reading->position.x).arg(reading->position.y)
                                  : QString());
        const auto [a, b] = reading.value_or(Probe::Reading{}).values;
        const std::array names{rowNames(pair.a.format()), rowNames(pair.b.format())};
        for (int row = 0; row < 4; ++row) {
            const auto difference = a && b ? PixelValue::difference(*a, *b, row) : std::nullopt;
            const std::array numbers{a ? std::optional(a->channels[row]) : std::nullopt,
                                     b ? std::optional(b->channels[row]) : std::nullopt, difference};
            for (int column = 0; column < 3; ++column) {
                const auto& number = numbers[column];
                const QString sign = column == 2 && number > 0 && std::isfinite(*number) ? "+" : "";
                cells[row][column + 1]->setText(number ? sign + valueText(*number) : "–");
                cells[row][column + 1]->setToolTip(number ? valueText(*number, 17) : QString());
            }
            // The rows stay as they are while a result is on its way.
            if (!pair.a || !pair.b)
                continue;
            cells[row][0]->setText(nameOf(names[0][row], names[1][row]));
            for (QLabel* cell : cells[row])
                cell->setVisible(!cells[row][0]->text().isEmpty());
        }
    };
    QObject::connect(&comparison.probe(), &Probe::changed, section, refresh);
    refresh();
    return section;
}

} // namespace texelview
