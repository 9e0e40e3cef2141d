#pragma once

#include "model/compare/comparison.h"
#include "model/view/workspace.h"

#include <QWidget>

class QAbstractButton;
class QAction;

namespace texelview {

class Section;

/// `jumps` go to the worst difference and to its neighbours in rank.
QWidget* makeMeasurePanel(Workspace& workspace, const QList<QAction*>& jumps);

// Its sections, from the top. Each has a file.
QWidget* makeFiguresSection(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps);
QWidget* makeConvergenceSection(const ImageSet& images, const Comparison& comparison);

QWidget* makeHistogramSection(const ImageSet& images, Comparison& comparison, Looks& looks);
QWidget* makeAxisSection(AxisProfile& profile, const ViewModel& viewModel);

Section* makeDisplaySection(Looks& looks, ViewModel& viewModel);
Section* makeStatisticsSection(Comparison& comparison, const ViewModel& viewModel);
QWidget* makeProfileSection(Comparison& comparison, const ViewModel& viewModel);

/// What the file of the image being edited says about itself.
QWidget* makeMetadataPanel(ImageSet& images);
QWidget* makeCameraSection(ImageSet& images);

/// The values under the pointer, in one line.
QWidget* makePixelReadout(const ImageSet& images, Comparison& comparison, const StackProbe& stack);
/// The measures folded to two lines: the verdict, and the headline numbers.
QAbstractButton* makeFoldedMeasures(const ImageSet& images, const Comparison& comparison);

} // namespace texelview
