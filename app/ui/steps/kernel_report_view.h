#pragma once

#include "base/activity.h"
#include <texel/user_kernel.h>

#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace texelview {

/// What a kernel's card says of its last run: its cost, what is amiss, the compiler's words, and what it
/// printed.
class KernelReportView : public QWidget {
    Q_OBJECT

public:
    KernelReportView();

    /// The report may be null.
    void display(const texel::KernelReport* report, bool isRunning);

private:
    QLabel* cost_;
    QLabel* remarks_;
    QPlainTextEdit* log_;
    QPlainTextEdit* printed_;
    /// Most runs are over before this would be read.
    Delay sayRunning_;
};

} // namespace texelview
