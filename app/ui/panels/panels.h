#pragma once

#include "model/compare/comparison.h"

#include <QWidget>

class QAction;

namespace texelview {

class Section;

/// `jumps` go to the worst difference and to its neighbours in rank.
QWidget* makeMeasurePanel(ImageSet& images, Comparison& comparison, ViewModel& viewModel,
                          const QList<QAction*>& jumps);

// Its sections, from the top. Each has a file.
QWidget* makeFiguresSection(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps);
QWidget* makeConvergenceSection(const ImageSet& images, const Comparison& comparison);
QWidget* makePixelSection(Comparison& comparison);
QWidget* makeHistogramSection(Comparison& comparison, ViewModel& viewModel);
QWidget* makeCameraSection(ImageSet& images);
Section* makeDisplaySection(const Summaries& summaries, ViewModel& viewModel);
Section* makeStatisticsSection(Comparison& comparison, const ViewModel& viewModel);
QWidget* makeProfileSection(Comparison& comparison, const ViewModel& viewModel);

/// What the file of the image being edited says about itself.
QWidget* makeMetadataPanel(ImageSet& images);

} // namespace texelview
