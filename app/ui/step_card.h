#pragma once

#include "model/step_stack.h"

#include <QFrame>

class QLabel;
class QVBoxLayout;

namespace texelview {

/// The controls of the step at one place in a stack, built from the step's description.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(StepStack& stack, int index);

    texel::StepKind kind() const { return kind_; }
    /// Shows the step as it is now.
    void refresh(std::optional<double> milliseconds);

signals:
    /// Before the step moves to another place, where another card will show it.
    void moving(int to, const QString& buttonName);

private:
    const texel::Step& step() const { return stack_.steps().at(index_); }
    void edit(const std::function<void(texel::Step&)>& change);
    QLayout* makeHeader();
    void addParameter(int parameter, QVBoxLayout& body);
    QWidget* makeChoice(const QString& name, std::span<const std::string_view> choices,
                        const std::function<int()>& get, const std::function<void(texel::Step&, int)>& set);

    StepStack& stack_;
    int index_;
    texel::StepKind kind_;
    QLabel* time_;
    /// Each puts one control in line with the step.
    std::vector<std::function<void()>> refreshers_;
};

/// "0.42 ms", "38 ms" or "1.25 s".
QString millisecondsText(double milliseconds);

} // namespace texelview
