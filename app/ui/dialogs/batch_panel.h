#pragma once

#include "base/job_queue.h"
#include "core/batch/batch.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;

namespace texelview {

/// Which files a batch takes and where it puts them, and how it is going.
class BatchPanel : public QWidget {
    Q_OBJECT

public:
    /// `openFiles` are never written to.
    BatchPanel(const Path& folder, Paths openFiles, bool filesHaveOwnSteps);

    bool usesOwnSteps() const;
    /// Without an extension, each file keeps its format.
    void start(ProcessSettings settings, const QString& extension);
    void cancel() { job_.cancel(); }
    bool isRunning() const { return job_.isRunning(); }

signals:
    void busyChanged();

private:
    QLayout* makeFields(const Path& folder, bool filesHaveOwnSteps);
    void showProgress(const BatchProgress& progress);
    void showOutcome(const BatchOutcome& outcome, bool wasStopped);

    Paths openFiles_;
    /// Empty while the input is the folder named in its field.
    Paths files_;
    QWidget* fields_;
    QLineEdit* input_;
    QLineEdit* output_;
    QComboBox* steps_;
    QComboBox* existing_;
    QProgressBar* bar_;
    QLabel* status_;
    QPlainTextEdit* failures_;
    LatestJob job_;
};

} // namespace texelview
