#pragma once

#include "model/document/image_set.h"
#include "model/session/notifier.h"
#include "model/session/saved_comparison.h"
#include "model/view/view_model.h"

#include <QDir>
#include <QLockFile>

namespace texelview {

/// Keeps unsaved steps on disk as saved comparisons, so that a crash or a hasty close does not lose them.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(ImageSet& images, ViewModel& viewModel, Notifier& notifier, const QString& folder);
    ~Recovery() override;

    /// The latest unsaved steps whose images are no longer open, here or in another window.
    const std::optional<SavedComparison>& leftOver() const { return leftOver_; }
    /// True once for each set of steps that a window left behind. They stay on disk after that.
    bool takeOffer();
    /// These steps are safe in a file of the user's own.
    void markSaved(const io::Recipe& recipe);

signals:
    /// Images with unsaved steps have just been closed or replaced; leftOver() holds them.
    void stepsClosed();

private:
    void findLeftOver();
    bool isUnsaved(const ImageRequest& image) const;
    void keepPixels(const Path& path, const io::ImageFile& file);
    void look();

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    QDir folder_;
    QString path_;
    QLockFile lock_;
    QString unofferedPath_;
    std::optional<SavedComparison> leftOver_;
    std::optional<SavedComparison> unsaved_;
    std::vector<io::Recipe> saved_;
    QTimer delay_;
    LatestJob writer_;
    Paths keptPixels_;
    /// Unlike a job queue, it finishes its work when the window closes.
    Worker archiver_;
};

} // namespace texelview
