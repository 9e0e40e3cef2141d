#pragma once

#include "base/job_queue.h"
#include "model/document/image_set.h"
#include "model/host/engine_host.h"

namespace texelview {

/// While the user steps backwards through videos, decodes the frames before those that are kept.
class Rewinder : public Activity {
    Q_OBJECT

public:
    Rewinder(const ImageSet& images, const EngineHost& engines);

private:
    void follow();

    const ImageSet& images_;
    const EngineHost& engines_;
    int lastFrame_ = 0;
    /// By path. With decoders of their own, they do not hold up the next step.
    QHash<Path, std::shared_ptr<Source>> readers_;
    DisposableJob job_;
};

} // namespace texelview
