#pragma once

#include "model/compare/comparison.h"

#include <QWidget>

class QAction;

namespace texelview {

/// `jumps` go to the worst difference and to its neighbours in rank.
QWidget* makeMeasurePanel(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps);

// Its sections, from the top. Each has a file.
QWidget* makeFiguresSection(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps);
QWidget* makePixelSection(Comparison& comparison);
QWidget* makeHistogramSection(Summaries& summaries, ViewModel& viewModel);
QWidget* makeStatisticsSection(Summaries& summaries, const ViewModel& viewModel);
QWidget* makeProfileSection(Comparison& comparison, const ViewModel& viewModel);

} // namespace texelview
