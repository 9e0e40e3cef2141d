#pragma once

#include "model/browse/browser.h"
#include "model/files/opener.h"
#include "ui/export/exporter.h"
#include "ui/shell/unsaved_work.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/notice_bar.h"

class QMimeData;

namespace texelview {

/// The File menu: every way in which images, and saved comparisons, come into the window.
class FileCommands : public QObject {
    Q_OBJECT

public:
    /// An unattended window asks nothing, and remembers nothing.
    FileCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener, Browser& browser,
                 NoticeBar& notices, bool isUnattended);

    void fill(CommandMenu& menu, Exporter& exporter);
    /// Commands that read the open file in another way.
    void addFrameCommands(CommandMenu& menu);
    void addMeaningCommand(CommandMenu& menu);
    void addOverlayCommand(CommandMenu& menu);
    /// After what is being opened. A folder gives the file that goes with A.
    void openOverlays(const std::vector<ImageRequest>& overlays);

    /// Images, folders (their first image) or one saved comparison. `pattern` gives all but the path.
    void open(const Paths& paths, bool keepOthers, const ImageRequest& pattern = {});
    static bool canTake(const QMimeData& data);
    /// What is dropped or pasted. Images join the open ones, a recipe is applied, and a comparison opens.
    void take(const QMimeData& data);
    void offerUnsavedSteps();
    void markRecipeSaved(const io::Recipe& recipe);

private:
    /// A folder stands for its first image, its counterpart of the open one, or all its candidates.
    Paths filesFor(const Paths& paths, const Path& open);
    void markStepsSaved(const SavedComparison& comparison);
    QString nearestFolder() const;
    void askForFolder(bool keepOthers);
    void askToOpen(bool keepOthers);
    void askToSaveComparison();
    void restore(SavedComparison saved);

    void remember(const Paths& paths);

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    Opener& opener_;
    Browser& browser_;
    NoticeBar& notices_;
    /// Null when unattended.
    std::unique_ptr<UnsavedWork> unsaved_;
};

} // namespace texelview
