#pragma once

class QWidget;

namespace texelview {

/// In a window of its own, beside which work goes on.
void showManual(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace texelview
