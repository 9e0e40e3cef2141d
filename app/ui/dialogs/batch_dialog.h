#pragma once

#include "base/job_queue.h"
#include "model/batch/batch.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace texelview {

/// Runs a recipe on many files, as `process` does.
class BatchDialog : public QDialog {
    Q_OBJECT

public:
    /// `openFiles` are never written to.
    BatchDialog(QWidget* parent, ProcessSettings settings, const Path& folder, Paths openFiles = {});

    /// Stops a batch that is running, and otherwise closes.
    void reject() override;

private:
    QLayout* makeForm(const Path& folder);
    void start();
    void showProgress(const BatchProgress& progress);
    void showOutcome(const BatchOutcome& outcome, bool wasStopped);
    void refresh();

    ProcessSettings settings_;
    Paths openFiles_;
    /// Empty while the input is the folder named in its field.
    Paths files_;
    QWidget* form_;
    QLineEdit* input_;
    QLineEdit* output_;
    QComboBox* format_;
    QSpinBox* quality_;
    QComboBox* existing_;
    QCheckBox* keepMetadata_;
    QProgressBar* bar_;
    QLabel* status_;
    QPlainTextEdit* failures_;
    QPushButton* start_;
    QPushButton* close_;
    LatestJob job_;
};

} // namespace texelview
