#pragma once

#include "model/document/document.h"

#include <QFrame>

class QLabel;
class QVBoxLayout;

namespace texelview {

/// The controls of the step at one place in a stack, built from the step's description.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Document& document, int index);

    texel::StepKind kind() const { return kind_; }
    /// Shows the step as it is now.
    void refresh(std::optional<double> milliseconds);

signals:
    /// Before the step moves to another place, where another card will show it.
    void moving(int to, const QString& buttonName);
    void fileWanted(int index);
    void handlesWanted(int index);
    void horizonWanted();

private:
    const texel::Step& step() const { return stack_.steps().at(index_); }
    void edit(const std::function<void(texel::Step&)>& change);
    texel::Size inputSize() const;
    QLayout* makeHeader();
    QWidget* makeCurve();
    QWidget* makeFileButton();
    QWidget* makeToolButton();
    QWidget* makeTextField(const texel::ParameterInfo& parameter);
    void addNumber(const texel::ParameterInfo& info, QVBoxLayout& body);
    QWidget* makeChoice(const QString& name, const QStringList& choices, const std::function<int()>& get,
                        const std::function<void(texel::Step&, int)>& set);

    Document& document_;
    StepStack& stack_;
    int index_;
    texel::StepKind kind_;
    QLabel* time_;
    /// Each puts one control in line with the step.
    std::vector<std::function<void()>> refreshers_;
    DisposableJob histogram_;
};

/// "0.42 ms", "38 ms" or "1.25 s".
QString millisecondsText(double milliseconds);

} // namespace texelview
