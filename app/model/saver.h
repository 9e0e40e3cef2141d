#pragma once

#include "model/batch.h"
#include "model/workspace.h"

namespace texelview {

/// Writes files in the background, in order. A save that has been asked for is always finished.
class Saver : public QObject {
    Q_OBJECT

public:
    explicit Saver(Workspace& workspace);
    ~Saver() override;

    /// At full size, from the source and the steps as they are now: the pixels that `process` gives.
    void saveResult(const Document& document, const QString& path, const ProcessSettings& settings);
    /// Refuses a path that is one of the open images. Without a path, `work` writes nothing.
    void save(const QString& path, std::function<void(const texel::Engine&)> work);
    bool isBusy() const { return pending_ > 0; }

signals:
    void started();
    /// `failure` is empty on success.
    void finished(const QString& path, const QString& failure);

private:
    Workspace& workspace_;
    int pending_ = 0;
    QThreadPool thread_;
};

} // namespace texelview
