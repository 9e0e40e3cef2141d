#pragma once

#include "base/job_queue.h"
#include "io/image_file.h"
#include "model/document/display_image.h"
#include "model/document/step_stack.h"

#include <texel/pipeline.h>

namespace texelview {

/// A file as it was read. The host keeps it, so that nothing is lost with the GPU.
struct LoadedImage {
    /// Empty for a pasted image.
    Path path;
    int frame = 1;
    QString layer;
    io::ImageFile file;
    /// The image with its NaNs and infinities painted over, if it has any.
    texel::Image marked;
    /// When it was read, to tell whether the file has changed since.
    FileStamp stamp;
    /// An upload that was made ahead of time, and its engine.
    std::optional<std::pair<texel::Engine, texel::Surface>> uploaded;
    /// Why a file met while browsing cannot be shown; it then has no pixels.
    QString failure;

    /// Empty unless it was uploaded to this engine.
    texel::Surface uploadOn(const texel::Engine& engine) const {
        return uploaded && uploaded->first == engine ? uploaded->second : texel::Surface{};
    }
};

LoadedImage loadImage(const Path& path, const io::ReadOptions& options);

LoadedImage unreadableImage(const Path& path, const QString& layer, const QString& message);
LoadedImage pastedImage(const texel::Image& pixels);
/// A name under which a pasted image can be kept: each has its own.
Path pastedFileName(const LoadedImage& image);

/// One open image and its steps. It keeps its result up to date in the background.
class Document : public QObject {
    Q_OBJECT

public:
    Document(LoadedImage image, io::Recipe recipe);

    const LoadedImage& image() const { return image_; }
    const Path& path() const { return image_.path; }
    /// The file's name, after as many of its folders as setFoldersInName() asked for.
    QString name() const;
    void setFoldersInName(int count) { foldersInName_ = count; }
    bool isReadable() const { return image_.failure.isEmpty(); }
    StepStack& steps() { return steps_; }
    const StepStack& steps() const { return steps_; }
    bool hasActiveSteps() const;

    /// Another file, or another state of the same one, under the same steps.
    void setImage(LoadedImage image);
    /// The file is now in a state that cannot be read, so the pixels are those from before.
    void markOutdated(const FileStamp& now);
    const FileStamp& lastSeenOnDisk() const { return lastSeenOnDisk_; }
    const std::optional<texel::Engine>& engine() const { return engine_; }
    void setEngine(const std::optional<texel::Engine>& engine);
    /// Shows the image as it reaches a step instead of the result, until called with none.
    void stopBefore(std::optional<int> step);
    /// The part of the result that is on screen, from 0 to 1; a preview covers only that.
    void setVisiblePart(QRectF part) { visible_ = part; }

    /// Empty until they have reached the engine. A result stays until the next one replaces it.
    const DisplayImage& original() const { return original_; }
    const DisplayImage& result() const { return result_; }
    /// For showing in place of a picture that is the file's own pixels.
    DisplayImage shown(const DisplayImage& picture) const;
    bool isTiled() const;
    bool isBusy() const { return job_.isBusy(); }
    /// The result is exact, and comes from the steps as they are now.
    bool isCurrent() const { return isCurrent_; }
    /// The steps as they are now could not run, so the result is from before.
    bool hasFailed() const { return hasFailed_; }
    const texel::RunResult& lastRun() const { return lastRun_; }

signals:
    void changed();
    void failed(const std::exception_ptr& failure);
    /// The steps that failed have been changed.
    void failureIsPast();

private:
    struct Resident;
    void restart();
    void recompute();

    LoadedImage image_;
    FileStamp lastSeenOnDisk_ = image_.stamp;
    int foldersInName_ = 0;
    StepStack steps_;
    std::optional<int> stopBefore_;
    QRectF visible_{0, 0, 1, 1};
    std::optional<texel::Engine> engine_;
    /// Only the job's thread looks inside.
    std::shared_ptr<Resident> resident_;
    DisplayImage original_;
    DisplayImage marked_;
    DisplayImage result_;
    bool isCurrent_ = false;
    bool hasFailed_ = false;
    texel::RunResult lastRun_;
    LatestJob job_;
};

} // namespace texelview
