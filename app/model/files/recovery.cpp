#include "model/files/recovery.h"

#include "core/sources/pasted.h"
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
    // Queued, so that replacing all images counts as one change.
    for (const auto signal : {&ImageSet::listChanged, &ImageSet::currentChanged, &ImageSet::sidesChanged,
                              &ImageSet::imageChanged, &ImageSet::stepsChanged})
        connect(&images, signal, this, &Recovery::look, Qt::QueuedConnection);
    connect(&viewModel, &ViewModel::changed, &lookSoon_, &Delay::start);
    // A kernel's text is in its own file, so changing it leaves nothing unsaved.
    connect(&images, &ImageSet::kernelRenewed, this, [this](const io::KernelFile& kernel) {
        for (io::Recipe& recipe : saved_)
            kernel.renew(recipe);
    });
    connect(&writer_, &JobQueue::failed, &notifier, &Notifier::handle, Qt::SingleShotConnection);
}

Recovery::~Recovery() {
    writer_.finish();
    try {
        store(path_, partToStore(unsaved_));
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

std::vector<Recovery::Earlier> Recovery::earlier() const {
    std::vector<Earlier> all;
    for (const QFileInfo& file :
         folder_.entryInfoList({offeredMark + '*'}, QDir::Files, QDir::Time).mid(0, mostKept)) {
        try {
            const SavedComparison work = readComparison(file.filePath());
            if (const QStringList names = namesIn(work); !names.isEmpty())
                all.push_back({file.lastModified(), names, withWorkInView(work)});
        } catch (const std::exception&) {
            // From a newer release, which will offer it.
        }
    }
    return all;
}

std::map<Path, io::Recipe> Recovery::earlierStepsIn(const Path& folder) const {
    std::map<Path, io::Recipe> recipes;
    for (const Earlier& each : earlier())
        for (const ImageRequest& image : withParked(each.work))
            if (image.path.folder() == folder && hasUnsavedSteps(image) && image.path.exists())
                recipes.emplace(image.path, image.recipe);
    return recipes;
}

SavedComparison Recovery::withWorkInView(SavedComparison work) const {
    const auto hasWork = [this](const ImageRequest& image) { return isLeftOverWork(image); };
    const auto edited = std::ranges::find_if(work.parked, hasWork);
    if (std::ranges::none_of(work.images, hasWork) && edited != work.parked.end()) {
        // The images that were only being looked at give way to one that was edited.
        work = {.images = {*edited}, .sides = {{{0, false}, {0, true}}}, .parked = work.parked};
        std::erase(work.parked, work.images[0]);
    }
    return work;
}

QStringList Recovery::namesIn(const SavedComparison& work) const {
    QStringList names;
    for (const ImageRequest& image : withParked(work)) {
        const bool isOurs = image.path.folder() == Path(folder_.path());
        if (isLeftOverWork(image))
            names << (!isOurs                 ? image.path.name().shown()
                      : image.label.isEmpty() ? tr("an image without a file")
                                              : "“" + image.label + "”");
    }
    names.removeDuplicates();
    return names;
}

bool Recovery::isLeftOverWork(const ImageRequest& image) const {
    return hasUnsavedSteps(image) || image.path.folder() == Path(folder_.path());
}

bool Recovery::hasUnsavedSteps(const ImageRequest& image) const {
    return !image.recipe.steps.empty() && std::ranges::count(saved_, image.recipe) == 0;
}

bool Recovery::hasUnsavedPixels(const ImageRequest& image) const {
    return image.source && std::ranges::count(savedPixels_, image.source, &std::weak_ptr<Source>::lock) == 0;
}

std::optional<SavedComparison> Recovery::partToStore(const std::optional<SavedComparison>& comparison) const {
    const auto belongsOnDisk = [this](const ImageRequest& image) {
        return hasUnsavedSteps(image) ||
               (hasUnsavedPixels(image) && !image.source->encoding().bytes.isEmpty());
    };
    return comparison && std::ranges::any_of(withParked(*comparison), belongsOnDisk) ? comparison
                                                                                     : std::nullopt;
}

void Recovery::keepPixels(const Path& path, const Frame& image) {
    if (keptPixels_.contains(path))
        return;
    keptPixels_ << path;
    archiver_.run([path, image] {
        try {
            writePasted(path, image);
        } catch (const std::exception&) { // The steps are kept even so, and the restore asks for a file.
        }
    });
}

void Recovery::look() {
    SavedComparison now = images_.snapshot(viewModel_.state());
    for (int i = 0; i < std::ssize(now.images); ++i) {
        if (const Frame& image = images_.at(i).image(); image.path.isEmpty()) {
            now.images[i].path = Path(folder_.path()) / pastedFileName(image);
            now.images[i].source = image.source->isOnlyCopy() ? image.source : nullptr;
        }
    }
    const bool isStored = partToStore(now).has_value();
    for (int i = 0; isStored && i < std::ssize(now.images); ++i)
        if (const Frame& image = images_.at(i).image(); image.path.isEmpty() && !image.source->isLive())
            keepPixels(now.images[i].path, image);

    const std::vector<ImageRequest> present = withParked(now);
    const auto isGone = [&](const ImageRequest& before) {
        const auto hasItsSteps = [&](const ImageRequest& image) {
            return image.path == before.path || image.recipe == before.recipe;
        };
        return (hasUnsavedSteps(before) && std::ranges::none_of(present, hasItsSteps)) ||
               (hasUnsavedPixels(before) &&
                std::ranges::count(present, before.source, &ImageRequest::source) == 0);
    };
    if (unsaved_ && std::ranges::any_of(withParked(*unsaved_), isGone)) {
        leftOver_ = unsaved_;
        archiver_.run([this, path = folder_.filePath(offeredMark + newName()),
                       closed = partToStore(leftOver_)] {
            try {
                store(path, closed);
            } catch (const std::exception&) {
                archiver_.reply([this, failure = std::current_exception()] { notifier_.handle(failure); });
            }
        });
        emit workClosed();
    }
    const bool hasUnsaved = std::ranges::any_of(present, [this](const ImageRequest& image) {
        return hasUnsavedSteps(image) || hasUnsavedPixels(image);
    });
    const std::optional<SavedComparison> next = hasUnsaved ? std::optional(now) : std::nullopt;
    const bool hasChanged = unsaved_ != next || wasStored_ != isStored;
    unsaved_ = next;
    wasStored_ = isStored;
    if (hasChanged)
        delay_.start();
}

void Recovery::write() {
    writer_.start([path = path_, part = partToStore(unsaved_)](const JobContext&) { store(path, part); });
}

void Recovery::markPixelsSaved(const std::shared_ptr<Source>& pixels) {
    savedPixels_.push_back(pixels);
    look();
}

void Recovery::markSaved(const io::Recipe& recipe) {
    saved_.push_back(recipe);
    look();
}

} // namespace texelview
