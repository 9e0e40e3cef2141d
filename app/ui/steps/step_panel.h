#pragma once

#include "ui/steps/step_card.h"
#include "ui/steps/step_commands.h"

class QComboBox;
class QScrollArea;

namespace texelview {

/// The steps of the image being edited, a card each.
class StepPanel : public QWidget {
    Q_OBJECT

public:
    StepPanel(ImageSet& images, StepCommands& commands);

    void focusLastStep();
    /// At which nothing has to scroll.
    int wantedHeight() const;

signals:
    void contentsChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void rebuild();
    void revealLast();

    ImageSet& images_;
    StepCommands& commands_;
    QPointer<Document> document_;
    std::vector<StepCard*> cards_;
    QScrollArea* scroll_;
    QVBoxLayout* list_;
    QLabel* hint_;
    QComboBox* light_;
    QWidget* lightRow_;
    bool revealsLast_ = false;
    /// The button that keeps the keyboard's focus while its step moves.
    std::optional<std::pair<int, QString>> followed_;
};

} // namespace texelview
