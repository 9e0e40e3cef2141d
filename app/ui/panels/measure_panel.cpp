#include "ui/panels/measure_panel.h"

#include <QVBoxLayout>

namespace texelview {

QWidget* makeMeasurePanel(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps) {
    auto* panel = new QWidget;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(12, 8, 12, 10);
    column->setSpacing(10);
    column->addWidget(makeFiguresSection(comparison, viewModel, jumps));
    column->addWidget(makePixelSection(comparison));
    column->addWidget(makeHistogramSection(comparison.summaries(), viewModel), 10);
    column->addWidget(makeStatisticsSection(comparison.summaries(), viewModel));
    column->addWidget(makeProfileSection(comparison, viewModel), 10);
    column->addStretch();
    panel->setMinimumWidth(
        panel->fontMetrics().horizontalAdvance("Deviation -0.0000 -0.0000 -0.0000 -0.0000") + 40);
    return panel;
}

} // namespace texelview
