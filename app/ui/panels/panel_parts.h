#pragma once

#include "ui/widgets/section.h"

#include <texel/image.h>

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

// What the sections of the measures panel are made of.
namespace texelview {

class Plot;

/// Right-aligned, selectable, and never the reason why the panel grows.
QLabel* figureLabel(const char* role = "");

/// With as many digits as one of so many columns of the panel has room for.
QString fittingText(long double value, const QWidget& panel, int columns);
QToolButton* textButton(const QString& name, const QString& text, const QString& description);

/// Buttons that switch the plot to a log scale, copy it as CSV, and enlarge it. Their names start with its
/// own.
void addPlotButtons(QHBoxLayout& row, Plot& plot);

/// Of a channel's curve.
QColor colorOf(const texel::Format& format, int channel);

} // namespace texelview
