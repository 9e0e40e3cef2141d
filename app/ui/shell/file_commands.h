#pragma once

#include "model/files/opener.h"
#include "model/files/recovery.h"
#include "ui/dialogs/exporter.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/notice_bar.h"

class QMimeData;

namespace texelview {

/// The File menu: every way in which images, and saved comparisons, come into the window.
class FileCommands : public QObject {
    Q_OBJECT

public:
    /// An unattended window asks nothing, and remembers nothing.
    FileCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                 NoticeBar& notices, bool isUnattended);

    void fill(CommandMenu& menu, Exporter& exporter);

    /// Images, folders (their first image) or one saved comparison. `pattern` gives all but the path.
    void open(const Paths& paths, bool keepOthers, const ImageRequest& pattern = {});
    static bool canTake(const QMimeData& data);
    /// What is dropped or pasted. Images join the open ones, a recipe is applied, and a comparison opens.
    void take(const QMimeData& data);
    void offerUnsavedSteps();
    void markRecipeSaved(const io::Recipe& recipe);

private:
    void markStepsSaved(const SavedComparison& comparison);
    QString nearestFolder() const;
    void askForFolder(bool keepOthers);
    void askToOpen(bool keepOthers);
    void askToSaveComparison();
    void restore(SavedComparison saved);
    void restoreUnsavedSteps();
    void remember(const Paths& paths);

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    Opener& opener_;
    NoticeBar& notices_;
    /// Null when unattended.
    std::unique_ptr<Recovery> recovery_;
};

} // namespace texelview
