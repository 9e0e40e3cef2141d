#include "model/recovery.h"

#include <QUuid>

namespace texelview {
namespace {

std::vector<io::Recipe> recipesOf(const SavedComparison& comparison) {
    std::vector<io::Recipe> recipes;
    for (const ImageRequest& image : comparison.images)
        if (!image.recipe.steps.empty())
            recipes.push_back(image.recipe);
    return recipes;
}

void store(const QString& path, const std::optional<SavedComparison>& comparison) {
    if (comparison)
        writeComparison(path, *comparison);
    else
        QFile::remove(path);
}

} // namespace

Recovery::Recovery(Workspace& workspace, const QString& folder)
    : workspace_(workspace),
      path_(QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + '.' + comparisonExtension)),
      lock_(path_ + ".lock") {
    QDir().mkpath(folder);
    lock_.tryLock();
    for (const QFileInfo& file :
         QDir(folder).entryInfoList({"*." + comparisonExtension}, QDir::Files, QDir::Time)) {
        QLockFile owner(file.filePath() + ".lock");
        owner.setStaleLockTime(0);
        try {
            if (leftOver_ || !owner.tryLock())
                continue;
            leftOver_ = readComparison(file.filePath());
            leftOverPath_ = file.filePath();
        } catch (const std::exception&) { // From a newer release, which will offer it.
        }
    }
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &Recovery::write);
    // Queued, so that replacing all images counts as one change.
    connect(&workspace, &Workspace::changed, this, &Recovery::look, Qt::QueuedConnection);
    connect(&writer_, &LatestJob::failed, &workspace, [this](const std::exception_ptr& failure) {
        writer_.disconnect();
        workspace_.handle(failure);
    });
}

Recovery::~Recovery() {
    writer_.finish();
    try {
        store(path_, unsaved_);
        if (wasOffered_ && !leftOverPath_.isEmpty())
            QFile::remove(leftOverPath_);
    } catch (const std::exception&) { // Nobody is left to tell.
    }
}

void Recovery::look() {
    SavedComparison now = workspace_.snapshot();
    // Pasted pixels cannot be read again, but their steps can be kept: the restore asks for a file.
    for (ImageRequest& image : now.images)
        image.path = image.path.isEmpty() ? "/" + tr("Pasted image") : image.path;
    const std::vector<io::Recipe> recipes = recipesOf(now);
    const bool isUnsaved = !recipes.empty() && recipes != saved_;
    if (unsaved_ && recipes.empty() &&
        !std::ranges::equal(now.images, unsaved_->images, {}, &ImageRequest::path, &ImageRequest::path)) {
        leftOver_ = unsaved_;
        emit stepsClosed();
    }
    const std::optional<SavedComparison> next = isUnsaved ? std::optional(now) : std::nullopt;
    if (std::exchange(unsaved_, next) != next && !delay_.isActive())
        delay_.start(300);
}

void Recovery::write() {
    writer_.start(
        [path = path_, comparison = unsaved_](const LatestJob::Context&) { store(path, comparison); });
}

void Recovery::markSaved() {
    saved_ = recipesOf(workspace_.snapshot());
    look();
}

} // namespace texelview
