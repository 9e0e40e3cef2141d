#pragma once

#include "model/workspace.h"

namespace texelview {

/// Reads files in the background and puts them in a workspace. What cannot be read changes nothing.
class Opener : public QObject {
    Q_OBJECT

public:
    /// An image that could be read, with the files of its steps.
    struct Opened {
        int request;
        LoadedImage image;
        io::Recipe recipe;
    };
    using Receiver = std::function<void(const std::vector<Opened>&)>;

    /// What becomes of a file that cannot be read: an error, or an empty image that says why.
    enum class Unreadable { Report, Show };

    explicit Opener(Workspace& workspace);

    /// Whether a damaged file is shown as far as it goes, under a warning, or refused.
    void setSalvaging(bool salvages) { salvages_ = salvages; }
    /// Replaces the open images, or joins them.
    void open(const std::vector<ImageRequest>& requests, bool keepOthers,
              Unreadable unreadable = Unreadable::Report);
    void open(const QStringList& paths, bool keepOthers);
    /// Replaces everything. When salvaging, a file that cannot be read keeps its place, empty.
    void restore(const SavedComparison& saved);
    /// Another frame or layer of an open file, under the same steps. The file that it is compared with
    /// follows.
    void reopen(Document& document, int frame, const QString& layer);
    void read(const std::vector<ImageRequest>& requests, const Receiver& receiver,
              Unreadable unreadable = Unreadable::Report);
    void warnAbout(const LoadedImage& image);
    void cancel();
    bool isBusy() const { return job_.isBusy(); }

signals:
    /// From 0 to 1.
    void progressed(double fraction);
    void changed();
    /// open() or restore() has put its images in the workspace.
    void opened();

private:
    void place(const std::vector<Opened>& images, bool keepOthers);

    Workspace& workspace_;
    bool salvages_ = true;
    LatestJob job_;
};

} // namespace texelview
