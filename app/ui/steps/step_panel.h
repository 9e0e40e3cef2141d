#pragma once

#include "model/browse/browser.h"
#include "ui/steps/step_card.h"
#include "ui/steps/step_commands.h"

class QAbstractButton;
class QComboBox;

namespace texelview {

/// The steps of the image being edited, a card each; without any, the everyday ones to start with.
class StepPanel : public QWidget {
    Q_OBJECT

public:
    StepPanel(ImageSet& images, const Browser& browser, StepCommands& steps, const Commands& commands);

    /// Gives that card, if there is one.
    QWidget* focusLastStep();

private:
    QWidget* makeStarters();
    QLayout* makeScopeRow(const Commands& commands);
    QWidget* makeMore();
    void refresh();
    void rebuild();

    ImageSet& images_;
    const Browser& browser_;
    StepCommands& commands_;
    QPointer<Document> document_;
    std::vector<StepCard*> cards_;
    QVBoxLayout* list_;
    QWidget* starters_ = nullptr;
    QLabel* scope_;
    QAbstractButton* applyToAll_;
    QAbstractButton* onlyThis_;
    QToolButton* more_;
    QComboBox* light_;
    QLabel* lastRun_;
    /// The button that keeps the keyboard's focus while its step moves.
    std::optional<std::pair<int, QString>> followed_;
};

} // namespace texelview
