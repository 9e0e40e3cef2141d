#pragma once

#include "base/job_queue.h"
#include "core/batch/batch.h"
#include "core/steps/step_plan.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QCheckBox;
class QFormLayout;
class QProgressBar;

namespace texelview {

/// What a batch can draw on.
struct BatchSources {
    /// The one being edited, and its steps.
    Path image;
    SharedSteps steps;
    std::map<Path, io::Recipe> ownSteps;
    bool carriesSteps = false;
    Paths keepers;
    /// They are never written to.
    Paths openFiles;
};

/// Which files a batch takes and where it puts them, and how it is going.
class BatchPanel : public QWidget {
    Q_OBJECT

public:
    BatchPanel(BatchSources sources, bool takesKeepers);

    /// What the image being edited would get.
    io::Recipe stepsOfImage() const;
    /// Without an extension, each file keeps its format. The settings' steps follow each file's others.
    void start(ProcessSettings settings, const QString& extension);
    void cancel() { job_.cancel(); }
    bool isRunning() const { return job_.isRunning(); }

signals:
    void busyChanged();
    void stepsChanged();

private:
    QLayout* makeFields();
    void addStepFields(QFormLayout& form);
    void chooseCommonSteps(int index);
    StepPlan plan() const;
    void showProgress(const BatchProgress& progress);
    void showOutcome(const BatchOutcome& outcome, bool wasStopped);

    BatchSources sources_;
    io::Recipe recipe_;
    /// Empty while the input is the folder named in its field.
    Paths files_;
    QWidget* fields_;
    QLineEdit* input_;
    QLineEdit* output_;
    QCheckBox* keepers_;
    QComboBox* steps_;
    QComboBox* then_;
    QComboBox* existing_;
    QProgressBar* bar_;
    QLabel* status_;
    QLabel* failures_;
    LatestJob job_;
};

} // namespace texelview
