#include "ui/panels/panel_parts.h"

#include "base/messages.h"
#include "core/view/pixel_value.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QToolTip>

namespace texelview {
namespace {

/// A window of its own, which follows the small one.
void enlarge(Plot& plot) {
    auto* dialog = plot.findChild<QDialog*>();
    if (!dialog) {
        dialog = new Dialog(&plot, plot.accessibleName(), {900, 520});
        auto* large = new Plot(plot.accessibleName(), {});
        large->setFont(QApplication::font());
        dialog->layout()->addWidget(large);
        plot.mirrorIn(*large);
        QObject::connect(&plot, &Plot::changed, large, [&plot, large] { plot.mirrorIn(*large); });
        QObject::connect(large, &Plot::rangeDragged, &plot, &Plot::rangeDragged);
        QObject::connect(large, &Plot::doubleClicked, &plot, &Plot::doubleClicked);
    }
    dialog->show();
    dialog->raise();
}

} // namespace

QLabel* figureLabel(const char* role) {
    QLabel* label = plainLabel({}, role);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QString fittingText(long double value, const QWidget& panel, int columns) {
    const QFontMetrics metrics = panel.fontMetrics();
    int digits = 6;
    while (digits > 1 && metrics.horizontalAdvance(valueText(value, digits)) >
                             metrics.horizontalAdvance("-0.0000") * 4 / columns)
        --digits;
    return valueText(value, digits);
}

QToolButton* textButton(const QString& name, const QString& text, const QString& description) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(description);
    button->setAccessibleName(description);
    button->setProperty("isSmall", true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

void addPlotButtons(QHBoxLayout& row, Plot& plot) {
    QToolButton* logarithm =
        textButton(plot.objectName() + "Log", Text::tr("log y"), Text::tr("A logarithmic scale upwards"));
    QToolButton* copy =
        textButton(plot.objectName() + "Csv", Text::tr("CSV"), Text::tr("Copy the numbers as CSV"));
    QToolButton* large = iconButton("fit", Text::tr("Enlarge"));
    large->setObjectName(plot.objectName() + "Large");
    logarithm->setCheckable(true);
    for (QToolButton* button : {logarithm, copy, large}) {
        row.addWidget(button);
        button->setEnabled(button == logarithm);
    }
    QObject::connect(logarithm, &QToolButton::toggled, &plot, &Plot::setLogarithmic);
    QObject::connect(large, &QToolButton::clicked, &plot, [&plot] { enlarge(plot); });
    QObject::connect(copy, &QToolButton::clicked, &plot, [&plot, copy] {
        QApplication::clipboard()->setText(plot.shown().toCsv());
        QToolTip::showText(copy->mapToGlobal(copy->rect().bottomLeft()), Text::tr("Copied"));
    });
    QObject::connect(&plot, &Plot::changed, copy, [=, &plot] {
        for (QToolButton* button : {copy, large})
            button->setEnabled(!plot.shown().places.empty());
    });
}

QColor colorOf(const texel::Format& format, int channel) {
    constexpr QRgb colors[]{0xf07068, 0x6cd07c, 0x70a4ff, 0xe8c860};
    const std::vector<int> own = format.ownChannels();
    return std::ssize(own) - format.isAlpha(own.back()) == 1 ? QColor(0xd8d8d8) : QColor(colors[channel]);
}

} // namespace texelview
