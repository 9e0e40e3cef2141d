#include "model/session/recovery.h"

#include "model/session/snapshot.h"
#include <QUuid>

namespace texelview {
namespace {

constexpr int mostKept = 20;
const QString offeredMark = "offered-";

QString newName() {
    return QUuid::createUuid().toString(QUuid::Id128) + '.' + comparisonExtension;
}

std::vector<ImageRequest> withParked(const SavedComparison& comparison) {
    std::vector<ImageRequest> all = comparison.images;
    all.insert(all.end(), comparison.parked.begin(), comparison.parked.end());
    return all;
}

void store(const Path& path, const std::optional<SavedComparison>& comparison) {
    if (comparison)
        writeComparison(path, *comparison);
    else
        QFile::remove(path.stored());
}

} // namespace

Recovery::Recovery(ImageSet& images, ViewModel& viewModel, Notifier& notifier, const QString& folder)
    : images_(images), viewModel_(viewModel), notifier_(notifier), folder_(folder),
      path_(folder_.filePath(newName())), lock_(path_ + ".lock") {
    QDir().mkpath(folder);
    lock_.tryLock();
    findLeftOver();
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, [this] {
        writer_.start([path = path_, comparison = unsaved_](const JobContext&) { store(path, comparison); });
    });
    // Queued, so that replacing all images counts as one change.
    for (const auto signal : {&ImageSet::listChanged, &ImageSet::currentChanged, &ImageSet::sidesChanged,
                              &ImageSet::imageChanged, &ImageSet::stepsChanged})
        connect(&images, signal, this, &Recovery::look, Qt::QueuedConnection);
    connect(&viewModel, &ViewModel::changed, this, &Recovery::look, Qt::QueuedConnection);
    connect(&writer_, &JobQueue::failed, &notifier, &Notifier::handle, Qt::SingleShotConnection);
}

Recovery::~Recovery() {
    writer_.finish();
    try {
        store(path_, unsaved_);
    } catch (const std::exception&) { // Nobody is left to tell.
    }
}

void Recovery::findLeftOver() {
    // Taking and dropping a lock removes it, if its window is gone.
    for (const QFileInfo& file : folder_.entryInfoList({"*.lock"}, QDir::Files)) {
        QLockFile lock(file.filePath());
        lock.setStaleLockTime(0);
        lock.tryLock();
    }
    for (const QString& name : folder_.entryList({"pasted-*"}, QDir::Files, QDir::Time).mid(mostKept))
        folder_.remove(name);
    int count = 0;
    for (const QFileInfo& file :
         folder_.entryInfoList({"*." + comparisonExtension}, QDir::Files, QDir::Time)) {
        QLockFile owner(file.filePath() + ".lock");
        owner.setStaleLockTime(0);
        const bool wasOffered = file.fileName().startsWith(offeredMark);
        if (wasOffered && ++count > mostKept)
            QFile::remove(file.filePath());
        if (!unofferedPath_.isEmpty() || (leftOver_ && wasOffered) || !owner.tryLock())
            continue;
        try {
            leftOver_ = readComparison(file.filePath());
            unofferedPath_ = wasOffered ? QString() : file.filePath();
        } catch (const std::exception&) { // From a newer release, which will offer it.
        }
    }
}

bool Recovery::takeOffer() {
    return !unofferedPath_.isEmpty() &&
           QFile::rename(std::exchange(unofferedPath_, {}), folder_.filePath(offeredMark + newName()));
}

bool Recovery::isUnsaved(const ImageRequest& image) const {
    return !image.recipe.steps.empty() && std::ranges::count(saved_, image.recipe) == 0;
}

void Recovery::keepPixels(const Path& path, const io::ImageFile& file) {
    if (keptPixels_.contains(path))
        return;
    keptPixels_ << path;
    archiver_.run([path, file] {
        try {
            writePasted(path, file);
        } catch (const std::exception&) { // The steps are kept even so, and the restore asks for a file.
        }
    });
}

void Recovery::look() {
    SavedComparison now = snapshotOf(images_, viewModel_.state());
    const bool hasUnsaved =
        std::ranges::any_of(withParked(now), [this](const ImageRequest& image) { return isUnsaved(image); });
    for (int i = 0; i < std::ssize(now.images); ++i) {
        if (!now.images[i].path.isEmpty())
            continue;
        const LoadedImage& pasted = images_.at(i).image();
        now.images[i].path = Path(folder_.path()) / pastedFileName(pasted);
        if (hasUnsaved && !pasted.source->isLive())
            keepPixels(now.images[i].path, pasted.file);
    }

    const auto isGone = [&, present = withParked(now)](const ImageRequest& before) {
        return isUnsaved(before) && std::ranges::none_of(present, [&](const ImageRequest& image) {
                   return image.path == before.path || image.recipe == before.recipe;
               });
    };
    if (unsaved_ && std::ranges::any_of(withParked(*unsaved_), isGone)) {
        leftOver_ = unsaved_;
        archiver_.run([this, path = folder_.filePath(offeredMark + newName()), closed = leftOver_] {
            try {
                store(path, closed);
            } catch (const std::exception&) {
                archiver_.reply([this, failure = std::current_exception()] { notifier_.handle(failure); });
            }
        });
        emit stepsClosed();
    }
    const std::optional<SavedComparison> next = hasUnsaved ? std::optional(now) : std::nullopt;
    if (std::exchange(unsaved_, next) != next && !delay_.isActive())
        delay_.start(300);
}

void Recovery::markSaved(const io::Recipe& recipe) {
    saved_.push_back(recipe);
    look();
}

} // namespace texelview
