#pragma once

#include "model/document/view_model.h"
#include "model/host/notifier.h"

#include <QDir>
#include <QLockFile>

namespace texelview {

/// Keeps unsaved steps and kept encodings on disk as saved comparisons, so that a crash or a hasty close does
/// not lose them. Other pixels that come from no file are only held, for the way back.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(ImageSet& images, ViewModel& viewModel, Notifier& notifier, const QString& folder);
    ~Recovery() override;

    /// The latest unsaved work whose images are no longer open, here or in another window.
    bool hasLeftOver() const { return leftOver_.has_value(); }
    /// It, with an image that has such work in view.
    SavedComparison leftOver() const { return withWorkInView(leftOver_.value()); }
    /// Of the images that the work is on.
    QStringList leftOverNames() const { return namesIn(leftOver_.value()); }
    struct Earlier {
        QDateTime closed;
        QStringList names;
        SavedComparison work;
    };
    /// All that is on disk and in no window, the latest first.
    std::vector<Earlier> earlier() const;
    /// The latest steps that each file in that folder had.
    std::map<Path, io::Recipe> earlierStepsIn(const Path& folder) const;
    /// True once for each set of steps that a window left behind. They stay on disk after that.
    bool takeOffer();
    /// These are safe in a file of the user's own.
    void markSaved(const io::Recipe& recipe);
    void markPixelsSaved(const std::shared_ptr<Source>& pixels);

signals:
    /// Images with unsaved work have just been closed or replaced; leftOver() holds them.
    void workClosed();

private:
    void findLeftOver();
    SavedComparison withWorkInView(SavedComparison work) const;
    QStringList namesIn(const SavedComparison& work) const;
    /// Also of a comparison that was read from the folder, where pixels without a file have been given one.
    bool isLeftOverWork(const ImageRequest& image) const;
    bool hasUnsavedSteps(const ImageRequest& image) const;
    bool hasUnsavedPixels(const ImageRequest& image) const;
    /// Empty if it has nothing that belongs on the disk.
    std::optional<SavedComparison> partToStore(const std::optional<SavedComparison>& comparison) const;
    void keepPixels(const Path& path, const Frame& image);
    void look();
    void write();

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    QDir folder_;
    QString path_;
    QLockFile lock_;
    QString unofferedPath_;
    std::optional<SavedComparison> leftOver_;
    std::optional<SavedComparison> unsaved_;
    bool wasStored_ = false;
    std::vector<io::Recipe> saved_;
    std::vector<std::weak_ptr<Source>> savedPixels_;
    /// A pan must not go through the steps of a whole shoot at every frame.
    Delay lookSoon_{200, [this] { look(); }};
    Delay delay_{300, [this] { write(); }};
    LatestJob writer_;
    Paths keptPixels_;
    /// Unlike a job queue, it finishes its work when the window closes.
    Worker archiver_;
};

} // namespace texelview
