#pragma once

#include "model/browse/browser.h"
#include "model/browse/keepers.h"
#include "model/files/saver.h"
#include "ui/dialogs/screenshot_dialog.h"
#include "ui/export/export_dialog.h"
#include "ui/viewport/image_view.h"

namespace texelview {

void writeScreenshot(const Path& path, const QImage& image, const texel::ColorSpace& space,
                     const ProcessSettings& settings);

/// The ways out of the window: it asks what to save and where, and hands the work to the saver.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(ImageSet& images, ViewModel& viewModel, Comparison& comparison, Stage& stage, Notifier& notifier,
             ImageView& view, Saver& saver, Browser& browser, const Keepers& keepers,
             ProcessSettings settings);

    void askToExport(ExportScope scope);
    void askForScreenshot(bool isWhole);
    void askForFigure();
    void copyScreenshot() { copy(view_.capture()); }
    /// Every image whole at 100%, whatever the window's size. An empty path means the clipboard.
    void exportComparison(const Path& path, ComparisonOptions options);

private:
    BatchSources batchSources() const;
    void keepEncoding(const QPointer<Document>& of, const Frame& image, const QString& label);
    /// False if the user gave up.
    bool askToSaveBytes(const Encoding& encoding, const Path& madeFrom);
    void copy(const QImage& screen);
    /// Work for any thread.
    std::function<QImage()> wholeView(ComparisonOptions options) const;
    /// Suggests the last save's folder. Empty if the user gave up.
    Path askForPath(const QString& title, const QString& suffix, const QString& extension, const Path& image);
    Path currentPath() const;

    ImageSet& images_;
    ViewModel& viewModel_;
    Comparison& comparison_;
    Stage& stage_;
    Notifier& notifier_;
    ImageView& view_;
    Saver& saver_;
    Browser& browser_;
    const Keepers& keepers_;
    ProcessSettings settings_;
    Path lastFolder_;
    /// A save beside its image suggests the same for the next image, not that folder.
    Path lastImageFolder_;
};

} // namespace texelview
