#pragma once

#include "base/activity.h"
#include <QObject>

class QDockWidget;
class QMainWindow;

namespace texelview {

class StepPanel;

/// The panels beside the image. They share one column unless two would still leave it two thirds of the
/// width.
class SidePanels : public QObject {
    Q_OBJECT

public:
    SidePanels(QMainWindow& window, QWidget* imageList, StepPanel* steps, QWidget* measures,
               QWidget* metadata);
    ~SidePanels() override;

    void display(bool showsSteps, bool showsMeasures, bool showsMetadata);
    bool showsMeasures() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QDockWidget* makeDock(const char* name, QWidget* content);
    void arrange();

    QMainWindow& window_;
    StepPanel* stepPanel_;
    QDockWidget* steps_;
    QDockWidget* measures_;
    QDockWidget* metadata_;
    /// As they were last set, so that a divider that the user has moved stays until its contents change.
    QList<int> heights_;
    Delay soon_{0, [this] { arrange(); }};
};

} // namespace texelview
