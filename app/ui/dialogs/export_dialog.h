#pragma once

#include "model/document/image_set.h"
#include "ui/dialogs/export_form.h"
#include "ui/widgets/dialog.h"

class QDialogButtonBox;

namespace texelview {

class BatchPanel;
class EncodingView;

/// Exports the current image or many files, with the encoded result in view. It runs a batch itself; for one
/// image it is accepted, and leaves the saving to its caller.
class ExportDialog : public Dialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, const ImageSet& images, const texel::ColorSpace& display,
                 ProcessSettings settings, bool isBatch);

    const ExportChoices& choices() const { return form_->choices(); }
    QString extension() const;

    void accept() override;
    /// Stops a batch that is running, and otherwise closes.
    void reject() override;

signals:
    /// The user wants the encoding on show among the open images.
    void encodingKept(const texelview::Frame& image, const QString& label);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* makeScopeRow(bool isBatch);
    /// With the panel's own steps after them.
    io::Recipe withLastSteps(io::Recipe recipe) const;
    void preview();
    void refreshButtons();

    ProcessSettings settings_;
    Frame image_;
    io::Recipe recipe_;
    std::map<Path, io::Recipe> ownRecipes_;
    ExportForm* form_;
    EncodingView* encoding_;
    BatchPanel* batch_;
    QDialogButtonBox* buttons_ = nullptr;
    QPushButton* keep_ = nullptr;
};

} // namespace texelview
