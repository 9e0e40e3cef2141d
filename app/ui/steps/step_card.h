#pragma once

#include "model/document/document.h"

#include <QFrame>

class QLabel;
class QToolButton;
class QVBoxLayout;

namespace texelview {

class StepTools;
class ValueEditor;

/// The controls of the step at one place in a stack, built from the step's description.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Document& document, int index, StepTools& tools);

    texel::StepKind kind() const { return kind_; }
    /// Shows the step as it is now, and why it cannot run if that is so.
    void refresh(std::optional<double> milliseconds, const QString& failure, bool showsMore);
    bool isFolded() const { return content_->isHidden(); }
    void setFolded(bool isFolded);

signals:
    /// Before the step moves to another place, where another card will show it.
    void moving(int to, const QString& buttonName);
    void fileWanted(int index);
    void consentGiven(const texelview::Path& kernel);

private:
    const texel::Step& step() const { return stack_.steps().at(index_); }
    void edit(const std::function<void(texel::Step&)>& change);
    texel::Size inputSize() const;
    QLayout* makeHeader();
    QWidget* makeFailure();
    void addParameter(const texel::ParameterInfo& parameter);
    void addWays();
    void addRow(const QString& label, QWidget* control);
    void addNumber(const texel::ParameterInfo& info);
    void addChoice(const QString& label, const QStringList& choices, const std::function<int()>& get,
                   const std::function<void(texel::Step&, int)>& set);
    void addFileButton(const texel::ParameterInfo& parameter);
    void showLastRowIf(const std::function<bool()>& isWanted);
    /// A gesture also ends with the card, or all later edits would undo as one.
    void beginGesture();
    void endGesture();

    // In step_card_editors.cpp.
    void addCurve();
    void addBalance();
    void addKernel();
    void addFormula();
    void addKernelButtons();
    void addKernelReport();

    void addToolButtons();
    ValueEditor* addEditor(const texel::ParameterInfo& parameter);

    Document& document_;
    QMetaObject::Connection endsGesture_;
    StepStack& stack_;
    int index_;
    texel::StepKind kind_;
    StepTools& tools_;
    QWidget* content_;
    QVBoxLayout* body_;
    QToolButton* fold_;
    QLabel* summary_;
    QLabel* time_;
    QLabel* failure_;
    bool showsMore_ = false;
    /// Each puts one control in line with the step.
    std::vector<std::function<void()>> refreshers_;
    DisposableJob histogram_;
};

/// "0.42 ms", "38 ms" or "1.25 s".
QString millisecondsText(double milliseconds);

} // namespace texelview
