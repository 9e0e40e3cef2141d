#pragma once

#include "base/activity.h"

#include <QWidget>
#include <optional>

class QLabel;
class QPlainTextEdit;

namespace texelview {

/// A formula's text. Only valid text is passed on; in other text the error is marked.
class FormulaEditor : public QWidget {
    Q_OBJECT

public:
    FormulaEditor();

    /// Leaves alone what is being typed.
    void display(const QString& formula);

signals:
    /// An example comes with a value for its slider.
    void edited(const QString& formula, std::optional<double> p1);
    /// Around each burst of edits, which should undo as one.
    void typingStarted();
    void typingEnded();

private:
    QWidget* makeExamples();
    bool markErrors();

    QString lastGood_;
    Delay pause_{700, [this] { emit typingEnded(); }};
    QPlainTextEdit* field_;
    QLabel* problem_;
};

} // namespace texelview
