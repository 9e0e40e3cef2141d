#include "ui/shell/file_commands.h"
#include "core/sources/numbered_files.h"
#include "core/steps/linked_image.h"

#include "base/messages.h"

#include "core/sources/pasted.h"
#include "io/folder.h"
#include "model/browse/browser.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/recent_files.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QFileDialog>
#include <QMimeData>

namespace texelview {
namespace {

Paths localFiles(const QMimeData& data) {
    Paths paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << pathOf(url);
    return paths;
}

/// Of the image files on offer, the type that loses least; empty if there is none.
QString bestImageType(const QMimeData& data) {
    for (const QString& type : io::clipboardTypes())
        if (data.formats().contains(type))
            return type;
    return {};
}

io::TakenAs otherMeaningOf(const Frame& image) {
    if (image.part.takenAs != io::TakenAs::ByFile)
        return io::TakenAs::ByFile;
    return image.info.pixelFormat.isData() ? io::TakenAs::Picture : io::TakenAs::Data;
}

} // namespace

FileCommands::FileCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                           Browser& browser, NoticeBar& notices, bool isUnattended)
    : images_(images), viewModel_(viewModel), notifier_(notifier), opener_(opener), browser_(browser),
      notices_(notices) {
    opener.setSalvaging(!isUnattended);
    if (isUnattended)
        return;
    unsaved_ = std::make_unique<UnsavedWork>(images, viewModel, notifier, opener, notices);
    connect(unsaved_.get(), &UnsavedWork::restoreWanted, this, &FileCommands::restore);
    connect(unsaved_.get(), &UnsavedWork::stepsGiven, this, [this] {
        if (browser_.carriesSteps())
            browser_.setCarriesSteps(false);
    });
}

void FileCommands::fill(CommandMenu& menu, Exporter& exporter) {
    const auto hasImage = [this] { return images_.count() > 0; };

    menu.add("open", tr("&Open…"), "Ctrl+O", [this] { askToOpen(false); }).icon("open");
    menu.add("addImages", tr("&Add images to compare…"), "Ctrl+Shift+O", [this] { askToOpen(true); })
        .icon("add");
    menu.add("openFolder", tr("Open a &folder…"), "Ctrl+F", [this] { askForFolder(false); });
    menu.add("addFolder", tr("Add a fo&lder to compare…"), "Ctrl+Shift+F", [this] { askForFolder(true); })
        .enabledIf(hasImage);
    showRecentFilesIn(menu.addMenu(tr("Open recen&t")), [this](const Path& path) { open({path}, false); });
    menu.add("paste", tr("&Paste an image"), "Ctrl+V", [this] {
        if (const QMimeData* data = QApplication::clipboard()->mimeData(); data && canTake(*data))
            take(*data);
        else
            notifier_.post(tr("The clipboard holds no image."), Severity::Information);
    });
    if (unsaved_)
        unsaved_->fill(menu.addSubmenu(tr("Bring back &unsaved work")));
    menu.add("closeImage", tr("&Close the image"), "Ctrl+W",
             [this] {
                 images_.remove(images_.current());
                 viewModel_.forgetModeIfAlone();
             })
        .icon("close")
        .enabledIf(hasImage);
    menu.addSeparator();
    const auto canEdit = [this] { return images_.canEdit(); };
    menu.add("saveResult", tr("&Export…"), "Ctrl+S", [&] { exporter.askToExport(ExportScope::Image); })
        .icon("save")
        .shortly(tr("Export"))
        .enabledIf(canEdit)
        .alsoCalled(tr("save as"));
    menu.add("batch", tr("Export many f&iles…"), "Ctrl+Shift+B",
             [&] { exporter.askToExport(ExportScope::Folder); })
        .enabledIf(canEdit);
    menu.add("saveComparison", tr("Save the co&mparison…"), "Ctrl+D", [this] { askToSaveComparison(); })
        .enabledIf(hasImage);
    menu.add("saveScreenshot", tr("Sc&reenshot…"), "Ctrl+Shift+S", [&] { exporter.askForScreenshot(false); })
        .icon("screenshot")
        .enabledIf(hasImage);
    menu.add("copyScreenshot", tr("Cop&y the view"), "Ctrl+C", [&] { exporter.copyScreenshot(); })
        .enabledIf(hasImage)
        .unlisted();
    menu.add("exportComparison", tr("Save the &view at full resolution…"), "Ctrl+Shift+E",
             [&] { exporter.askForScreenshot(true); })
        .enabledIf(hasImage)
        .unlisted();
    menu.add("figure", tr("Make a fi&gure…"), "Ctrl+G", [&] { exporter.askForFigure(); })
        .enabledIf(canEdit)
        .alsoCalled(tr("paper insets PDF"));
}

void FileCommands::addFrameCommands(CommandMenu& menu) {
    const auto hasFrames = [this] {
        return images_.current() && images_.current()->image().info.frameCount > 1;
    };
    menu.add("nextFrame", tr("Next frame"), ".", [this] { opener_.stepFrame(*images_.leader(), 1); })
        .enabledIf(hasFrames);
    menu.add("previousFrame", tr("Previous frame"), ",", [this] { opener_.stepFrame(*images_.leader(), -1); })
        .enabledIf(hasFrames);
}

void FileCommands::addMeaningCommand(CommandMenu& menu) {
    menu.add("asData", tr("Read as plain &numbers"), "Shift+U",
             [this] {
                 const Frame& image = images_.current()->image();
                 opener_.reopen(*images_.current(), image.part.frame,
                                image.info.layersAreBands ? QString() : image.part.layer,
                                otherMeaningOf(image));
             })
        .enabledIf([this] { return images_.canEdit() && !images_.current()->path().isEmpty(); })
        .checkedIf(
            [this] { return images_.current() && images_.current()->image().info.pixelFormat.isData(); });
}

void FileCommands::addOverlayCommand(CommandMenu& menu) {
    menu.add("addOverlay", tr("Lay a &file over the images…"), "",
             [this] {
                 std::vector<ImageRequest> overlays;
                 for (const QString& path : QFileDialog::getOpenFileNames(
                          notices_.window(), tr("Choose labels, a mask, a heat map or flow"), nearestFolder(),
                          imageFilter()))
                     overlays.push_back({.path = path, .overlay = OverlayStyle{}});
                 openOverlays(overlays);
             })
        .enabledIf([this] { return images_.count() > 0; })
        .alsoCalled(tr("overlay"));
}

void FileCommands::openOverlays(const std::vector<ImageRequest>& overlays) {
    opener_.read({}, [this, requests = overlays](const std::vector<Opened>&) mutable {
        try {
            for (ImageRequest& request : requests)
                if (request.path.isFolder() && !io::isSeriesFolder(request.path))
                    request.path =
                        firstImages({request.path},
                                    images_.count() > 0 ? images_.side(0).document->path() : Path())
                            .at(0);
            opener_.open(requests, true);
        } catch (const std::exception&) {
            notifier_.handle(std::current_exception());
        }
    });
}

void FileCommands::open(const Paths& paths, bool keepOthers, const ImageRequest& pattern) {
    notices_.hide();
    try {
        if (paths.size() == 1 && isComparisonFile(paths[0])) {
            const SavedComparison saved = readComparison(paths[0]);
            markStepsSaved(saved);

            restore(saved);
        } else {
            const Document* current = keepOthers ? images_.current() : nullptr;
            std::vector<ImageRequest> requests;
            for (const Path& file : filesFor(paths, current ? current->path() : Path()))
                requests.emplace_back(pattern).path = file;
            browser_.noteOpening(paths, current != nullptr, !pattern.recipe.steps.empty());
            // A bad first file must not shut the user out of its folder.
            const bool browses = unsaved_ && std::ranges::all_of(paths, &Path::isFolder);
            opener_.open(requests, keepOthers, browses ? Unreadable::Show : Unreadable::Report);
        }
        remember(paths);
    } catch (const std::exception&) {
        notifier_.handle(std::current_exception());
    }
}

Paths FileCommands::filesFor(const Paths& paths, const Path& open) {
    // `texelview *.jpg` must not read a whole shoot into memory.
    if (paths.size() > largestGrid)
        notifier_.post(tr("Opening the first %1 of %2 files. Left and Right browse the rest of the folder.")
                           .arg(largestGrid)
                           .arg(paths.size()),
                       Severity::Information);
    const Paths all = open.isEmpty() ? paths : Paths{open} + paths;
    const auto isStack = [&](const Path& path) {
        return !path.isFolder() || io::isSeriesFolder(path) || meetsVideo(path, all, {});
    };
    if (Paths stacks = paths.mid(0, largestGrid);
        std::ranges::any_of(stacks, &Path::isFolder) && std::ranges::all_of(stacks, isStack)) {
        for (Path& path : stacks)
            path = path.withoutLastSlash();
        return stacks;
    }
    if (all.size() != 2 || !holdsCandidatesFor(all[1], all[0].absolute()) ||
        (!open.isEmpty() && browser_.isOpenedWhole(open.folder())))
        return firstImages(paths.mid(0, largestGrid), open);
    const Paths candidates = io::expandFolders({all[1]});
    if (candidates.size() < largestGrid)
        return paths.first(paths.size() - 1) + candidates;
    // Too many to be open at once: B walks through them, and so does the ranking.
    connect(
        &opener_, &Opener::opened, this, [this] { images_.setCurrent(images_.side(1).document); },
        Qt::SingleShotConnection);
    return paths.first(paths.size() - 1) + candidates.first(1);
}

void FileCommands::restore(SavedComparison saved) {
    // Files tend to move together, so a folder that has answered once is tried before asking again.
    Paths newFolders;
    const auto locate = [&](const Path& path) -> Path {
        if (path.exists() || !unsaved_)
            return path;
        for (const Path& folder : newFolders)
            if ((folder / path.name()).exists())
                return folder / path.name();
        const Path found = QFileDialog::getOpenFileName(
            notices_.window(), tr("Where is %1 now?").arg(path.shown()), newFolders.value(0).stored());
        if (!found.isEmpty())
            newFolders << found.folder();
        return found.isEmpty() ? path : found;
    };
    for (ImageRequest& image : saved.images) {
        image.path = image.source ? image.path : locate(image.path);
        for (texel::Step& step : image.recipe.steps)
            if (!step.file().empty() && !step.image && !step.table && !step.kernel)
                step.setFile(locate(step.file()).bytes());
    }
    browser_.noteOpening({}, false, false);
    opener_.restore(saved);
}

bool FileCommands::canTake(const QMimeData& data) {
    return !localFiles(data).isEmpty() || data.hasImage() || !bestImageType(data).isEmpty();
}

void FileCommands::take(const QMimeData& data) {
    const Paths paths = localFiles(data);
    if (paths.size() == 1 && paths[0].extension() == "json" && (images_.current() || opener_.isRunning()))
        return opener_.applyRecipe(paths[0]);
    if (!paths.isEmpty())
        return open(paths, true);
    // Qt's own readers would drop the depth and the profile, and refuse a large image.
    if (const QString type = bestImageType(data); !type.isEmpty())
        return opener_.paste(data.data(type));
    const auto pixels = data.imageData().value<QImage>();
    if (pixels.isNull())
        refuse(tr("The image cannot be taken: it is damaged, or too large for the memory."));
    // Only this program's own clipboard holds pixels without a file's contents.
    QBuffer png;
    constexpr int uncompressed = 100;
    pixels.save(&png, "PNG", uncompressed);
    opener_.paste(png.data());
}

QString FileCommands::nearestFolder() const {
    const Document* current = images_.current();
    const Path near = current && !current->path().isEmpty() ? current->path() : recentFiles().value(0);
    return (near.isFolder() ? near : near.folder()).absolute().stored();
}

void FileCommands::askForFolder(bool keepOthers) {
    const QString path = QFileDialog::getExistingDirectory(
        notices_.window(), keepOthers ? tr("Add a folder") : tr("Open a folder"), nearestFolder());
    if (!path.isEmpty())
        open({path}, keepOthers);
}

void FileCommands::askToOpen(bool keepOthers) {
    const QStringList paths = QFileDialog::getOpenFileNames(
        notices_.window(), keepOthers ? tr("Add images") : tr("Open images or a comparison"), nearestFolder(),
        imageFilter({comparisonExtension}));
    if (!paths.isEmpty())
        open({paths.begin(), paths.end()}, keepOthers);
}

void FileCommands::askToSaveComparison() {
    const Path path =
        askWhereToSave(notices_.window(), tr("Save the comparison"),
                       nameBeside(images_.at(0).path(), '.' + comparisonExtension),
                       tr("Comparisons (*.%1)").arg(comparisonExtension), [this](const Path& target) {
                           images_.checkNotRead(target);
                           return true;
                       });
    if (path.isEmpty())
        return;
    // The name is how it is told from an image when it is opened.
    if (!isComparisonFile(path))
        return notifier_.post(
            tr("%1: a comparison's name must end in .%2").arg(path.shown(), comparisonExtension),
            Severity::Error);

    SavedComparison comparison = images_.snapshot(viewModel_.state());
    for (int i = 0; i < images_.count(); ++i) {
        const Frame& image = images_.at(i).image();
        const auto writtenBeside = [&](const Frame& pixels) {
            const Path file = nameBeside(path, '-' + pastedFileName(pixels).stored());
            return std::pair(file, writePasted(file, pixels));
        };
        ImageRequest& saved = comparison.images[i];
        if (image.path.isEmpty()) {
            std::tie(saved.path, saved.part) = writtenBeside(image);
            saved.label =
                saved.label.isEmpty() && image.source->isLive() ? image.source->name() : saved.label;
        }
        for (texel::Step& step : saved.recipe.steps)
            if (const LinkedImage* linked = LinkedImage::of(step))
                step.setFile(writtenBeside(linked->source()->read({})).first.bytes());
    }
    writeComparison(path, comparison);
    markStepsSaved(images_.snapshot({}));
    for (int i = 0; unsaved_ && i < images_.count(); ++i)
        unsaved_->recovery().markPixelsSaved(images_.at(i).image().source);
    remember({path});
    notifier_.post(tr("Saved %1").arg(path.shown()), Severity::Information);
}

void FileCommands::offerUnsavedSteps() {
    if (unsaved_)
        unsaved_->offerFromLastTime();
}

void FileCommands::markStepsSaved(const SavedComparison& comparison) {
    for (const auto* images : {&comparison.images, &comparison.parked})
        for (const ImageRequest& image : *images)
            markRecipeSaved(image.recipe);
}

void FileCommands::markRecipeSaved(const io::Recipe& recipe) {
    if (unsaved_)
        unsaved_->recovery().markSaved(recipe);
}

void FileCommands::remember(const Paths& paths) {
    if (unsaved_)
        addRecentFiles(paths);
}

} // namespace texelview
