#pragma once

#include "core/batch/batch.h"
#include "model/view/stage.h"

#include <QSet>

namespace texelview {

/// Writes files in the background, in order. A save that has been asked for is always finished.
class Saver : public Activity {
    Q_OBJECT

public:
    using Work = std::function<void()>;

    Saver(ImageSet& images, Stage& stage, EngineHost& engines)
        : images_(images), stage_(stage), engines_(engines) {}

    /// At full size, from the source and the steps as they are now: the pixels that `process` gives.
    void saveResult(const Document& document, const Path& path, ProcessSettings settings,
                    const std::vector<texel::Step>& lastSteps = {});
    /// False, having said why, for an open image; unless it is only an earlier save, open to be looked at.
    bool checkTarget(const Path& path);
    /// Without a path, `work` writes nothing.
    void save(const Path& path, Work work);
    /// For work that needs the workspace's surfaces: `prepare` makes it once they are all up to date, and
    /// again if the CPU has to take over from the GPU.
    void saveWhenSettled(const Path& path, const std::function<Work()>& prepare);

signals:
    /// `failure` is empty on success.
    void finished(const texelview::Path& path, const QString& failure, const QStringList& remarks = {});

private:
    bool begin(const Path& path);
    void awaitSettling(const Path& path, const std::function<Work()>& prepare, bool mayRetry);
    void run(Work work, const std::function<void(const std::exception_ptr&)>& then);
    void end(const Path& path, const std::exception_ptr& failure);

    ImageSet& images_;
    Stage& stage_;
    EngineHost& engines_;
    QSet<Path> written_;
    int pending_ = 0;
    /// Of the save that is about to end.
    QStringList remarks_;
    Worker worker_;
};

} // namespace texelview
