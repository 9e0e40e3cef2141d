#pragma once

#include "core/batch/export_choices.h"
#include "ui/export/encoding_view.h"

class QAbstractButton;
class QVBoxLayout;

namespace texelview {

class ValueEditor;

/// The lossy formats at one size: how each scores, and a button that saves its very bytes.
class FormatPanel : public QWidget {
    Q_OBJECT

public:
    explicit FormatPanel(EncodingView& view);

    /// `settings` hold all the steps, whose result has that many pixels. `kilobytes` is for choices without a
    /// limit.
    void start(const ExportChoices& choices, const ProcessSettings& settings, int kilobytes,
               std::int64_t pixels);

signals:
    void saveWanted(const texelview::ExportPreview::Outcome& outcome);

private:
    struct Card {
        QString extension;
        QAbstractButton* title;
        QLabel* figures;
        QAbstractButton* save;
    };

    QWidget* makeCard(const QString& extension);
    void encode();
    void refresh();

    EncodingView& view_;
    ExportChoices choices_;
    ProcessSettings settings_;
    std::vector<Card> cards_;
    int raisesLeft_ = 0;
    ValueEditor* size_ = nullptr;
    QVBoxLayout* column_;
    QLabel* note_;
    /// Until the user chooses one for a closer look, it is the best.
    bool isChosen_ = false;
    /// An encoding takes far longer than a slider's step.
    Delay soon_{250, [this] { encode(); }};
};

} // namespace texelview
