#pragma once

#include <texel/step.h>

#include <QList>
#include <QString>

class QAction;
class QWidget;

namespace texelview {

QString titleOf(texel::StepGroup group);

/// Opens all the steps, in their groups and under a search field, below a button. `actions` add them, and are
/// indexed by StepKind.
void showStepPicker(QWidget& button, const QList<QAction*>& actions);

} // namespace texelview
