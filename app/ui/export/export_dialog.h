#pragma once

#include "model/document/image_set.h"
#include "model/files/export_preview.h"
#include "ui/export/batch_panel.h"
#include "ui/export/export_form.h"
#include "ui/widgets/dialog.h"

class QAbstractButton;
class QDialogButtonBox;

namespace texelview {

class EncodingView;
class FormatPanel;

enum class ExportScope { Image, Folder, Keepers };

/// Exports the current image or many files, with the encoded result in view. It runs a batch itself; for one
/// image it is accepted, and leaves the saving to its caller.
class ExportDialog : public Dialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, const Document& document, const BatchSources& sources,
                 const texel::ColorSpace& display, ProcessSettings settings, ExportScope scope);

    const ExportChoices& choices() const { return form_->choices(); }
    QString extension() const;

    void accept() override;
    /// Stops a batch that is running, and otherwise closes.
    void reject() override;

signals:
    /// The user wants the encoding on show among the open images.
    void encodingKept(const texelview::Frame& image, const QString& label);
    /// The user wants these very bytes in a file.
    void saveWanted(const texelview::ExportPreview::Outcome& outcome);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Page { Image, Formats, Batch };

    QLayout* makeTabs();
    void turnTo(Page page);
    void compareFormats();
    /// With the panel's own steps after them.
    io::Recipe withLastSteps(io::Recipe recipe) const;
    void preview();
    void refreshButtons();

    ProcessSettings settings_;
    Frame image_;
    io::Recipe recipe_;
    Page page_ = Page::Image;
    std::array<QAbstractButton*, 3> tabs_{};
    ExportForm* form_;
    EncodingView* encoding_;
    FormatPanel* formats_;
    BatchPanel* batch_;
    QDialogButtonBox* buttons_ = nullptr;
    QPushButton* keep_ = nullptr;
};

} // namespace texelview
