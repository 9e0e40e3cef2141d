#pragma once

#include "model/document/view_model.h"
#include "model/host/notifier.h"

#include <QImage>

namespace texelview {

/// The frame of one image that goes with this frame of another. Along one axis that may lie past its end.
int frameBeside(const Document& own, const Document& leader, int frame);

/// Reads files in the background and puts them in a workspace. What cannot be read changes nothing.
class Opener : public Activity {
    Q_OBJECT

public:
    using Receiver = std::function<void(const std::vector<Opened>&)>;

    Opener(ImageSet& images, ViewModel& viewModel, EngineHost& engines, Notifier& notifier);

    /// Whether a damaged file is shown as far as it goes, under a warning, or refused.
    void setSalvaging(bool salvages) { salvages_ = salvages; }
    /// Replaces the open images, or joins them.
    void open(const std::vector<ImageRequest>& requests, bool keepOthers,
              Unreadable unreadable = Unreadable::Report);
    /// Replaces everything. When salvaging, a file that cannot be read keeps its place, empty.
    void restore(const SavedComparison& saved);
    /// Another frame or layer of an open file, under the same steps. Other files that have it follow.
    void reopen(Document& document, int frame, const QString& layer, std::optional<io::TakenAs> takenAs = {});
    /// With other names for its axes, as have the other arrays of its shape.
    void renameAxes(Document& document, const QString& letters);
    /// A past update of a live image, or with 0 the latest. If it `leads`, the other live images go to that
    /// moment too.
    void goToUpdate(Document& document, std::int64_t update, bool leads = true);
    /// Makes it an overlay, and reads it again if an overlay takes its values otherwise.
    void layOver(Document& document);
    /// The document, its variants, and the other files that have that part.
    QList<QPointer<Document>> thoseThatFollow(Document& document, int frame, const QString& layer,
                                              bool onlyVariants = false) const;
    void stepFrame(Document& document, int step);
    /// The one that it has, or that is on its way.
    io::Part wantedPartOf(const Document& document) const;
    void read(const std::vector<ImageRequest>& requests, const Receiver& receiver,
              Unreadable unreadable = Unreadable::Report);
    /// The step with its file read, if that can be done.
    void readStepFile(const texel::Step& step, const std::function<void(const texel::Step&)>& receiver);
    /// The contents of an image file, which joins the open ones.
    void paste(const QByteArray& contents);
    /// For the image being edited, or if there is none yet, for the one on its way.
    void applyRecipe(const Path& path);
    /// Unlike the commands above, which all happen in their order, this replaces the request before it.
    void browse(const std::vector<ImageRequest>& requests, const Receiver& receiver);
    void cancelBrowsing() { browsing_.cancel(); }
    void warnAbout(const Frame& image);
    void cancel();

signals:
    /// From 0 to 1.
    void progressed(double fraction);
    /// A small picture of a large file that is still being opened.
    void glimpsed(const QImage& picture);
    void changed();
    /// open() or restore() has put its images in the workspace.
    void opened();
    /// A comparison has brought steps for files that are not open.
    void stepsParked();
    void nonFiniteWanted(const texelview::Source& source);

private:
    JobQueue::Work reading(const std::vector<ImageRequest>& requests, const Receiver& receiver,
                           Unreadable unreadable);
    void changeParts(const std::vector<std::pair<Document*, io::Part>>& parts);
    void announceStart();
    void glimpse(const ImageRequest& request);
    void place(const std::vector<Opened>& images, bool keepOthers);

    ImageSet& images_;
    ViewModel& viewModel_;
    EngineHost& engines_;
    Notifier& notifier_;
    bool salvages_ = true;
    /// The frames and layers that have been asked for and have not arrived.
    std::vector<std::pair<QPointer<Document>, ImageRequest>> wantedParts_;
    /// The last that were shown of each stack, which its next frame would repeat.
    QHash<Path, QStringList> remarks_;
    JobQueue commands_;
    LatestJob browsing_;
    LatestJob changingParts_;
    DisposableJob glimpsing_;
};

} // namespace texelview
