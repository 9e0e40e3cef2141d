#pragma once

#include "model/workspace.h"

namespace texelview {

/// Reads files in the background and puts them in a workspace. What cannot be read changes nothing.
class Opener : public QObject {
    Q_OBJECT

public:
    struct Request {
        QString path;
        io::Recipe recipe;
        int frame = 1;
        QString layer;
    };
    /// Gets the images that could be read, each with the index of its request.
    using Receiver = std::function<void(const std::vector<std::pair<int, LoadedImage>>&)>;

    explicit Opener(Workspace& workspace);

    /// Whether a damaged file is shown as far as it goes, under a warning, or refused.
    void setSalvaging(bool salvages) { salvages_ = salvages; }
    /// Replaces the open images, or joins them.
    void open(const std::vector<Request>& requests, bool keepOthers);
    void open(const QStringList& paths, bool keepOthers);
    /// Another frame or layer of an open file, under the same steps.
    void reopen(Document& document, int frame, const QString& layer);
    void read(const std::vector<Request>& requests, const Receiver& receiver);
    void cancel();
    bool isBusy() const { return job_.isBusy(); }

signals:
    /// From 0 to 1.
    void progressed(double fraction);
    void changed();

private:
    void warnAbout(const LoadedImage& image);

    Workspace& workspace_;
    bool salvages_ = true;
    LatestJob job_;
};

} // namespace texelview
