#include "model/document/document.h"

#include "base/messages.h"
#include "model/document/preview.h"

#include <texel/error.h>

#include <QDateTime>

#include <cmath>
#include <condition_variable>
#include <cstring>

namespace texelview {

using namespace texel;

namespace {

Image withNonFiniteMarked(const Image& image) {
    Image marked = Engine::cpu().process(image, {}, {.asRgba = true});
    constexpr std::array<float, 4> magenta{1, 0, 1, 1};
    const int channels = image.format().channels;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (const float* p = image.row<float>(y) + channels * x;
                !std::all_of(p, p + channels, [](float value) { return std::isfinite(value); }))
                std::ranges::copy(magenta, marked.row<float>(y) + 4 * x);
    return std::move(marked).frozen();
}

/// Gives the cores to the preview's frame, and the slider time to move again, before the long run.
void pause(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(80), [] { return false; });
}

} // namespace

LoadedImage loadImage(const Path& path, const io::ReadOptions& options) {
    const FileStamp stamp = stampOf(path);
    const io::FileInfo info = io::readInfo(path, options);
    io::ImageFile file;
    withHostMemory(2 * info.size.pixels() * info.pixelBytes(), options.stop,
                   [&] { file = io::readImage(path, options); });
    const Image marked = file.nonFinitePixels > 0 ? withNonFiniteMarked(file.image) : Image{};
    return {path.absolute(), options.frame, options.layer, std::move(file), marked, stamp};
}

LoadedImage unreadableImage(const Path& path, const QString& layer, const QString& message) {
    return {.path = path.absolute(),
            .layer = layer,
            .stamp = stampOf(path),
            .failure =
                message.startsWith(path.shown() + ": ") ? message.mid(path.shown().size() + 2) : message};
}

LoadedImage pastedImage(const Image& pixels) {
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    return {.file = {pixels, {pixels.size(), pixels.format().depth, pixels.format().hasAlpha}},
            .stamp = {.seconds = now / 1000, .nanoseconds = now % 1000 * 1'000'000}};
}

Path pastedFileName(const LoadedImage& image) {
    return "pasted-" +
           QDateTime::fromMSecsSinceEpoch(image.stamp.seconds * 1000 + image.stamp.nanoseconds / 1'000'000)
               .toString("yyyyMMdd-hhmmss-zzz") +
           ".png";
}

struct Document::Resident {
    explicit Resident(const Engine& target)
        : engine(target), exact(engine, SIZE_MAX), preview(engine, SIZE_MAX) {}

    Engine engine;
    Surface source;
    Pipeline exact;
    Pipeline preview;
};

Document::Document(LoadedImage image, io::Recipe recipe)
    : image_(std::move(image)), steps_(std::move(recipe)) {
    connect(&steps_, &StepStack::changed, this, &Document::recompute);
    connect(&job_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        hasFailed_ = !isA<DeviceError>(failure);
        emit failed(failure);
    });
    connect(&job_, &JobQueue::becameIdle, this, &Document::changed);
}

QString Document::name() const {
    return path().isEmpty() ? tr("Pasted image") : path().shown().section('/', -1 - foldersInName_);
}

bool Document::hasActiveSteps() const {
    return std::ranges::any_of(steps_.steps(), &Step::enabled);
}

bool Document::isTiled() const {
    return engine_ && (engine_->needsTiles(original_.size) || engine_->needsTiles(result_.size));
}

DisplayImage Document::shown(const DisplayImage& picture) const {
    return marked_ && picture == original_ ? marked_ : picture;
}

void Document::setImage(LoadedImage image) {
    image_ = std::move(image);
    lastSeenOnDisk_ = image_.stamp;
    restart();
}

void Document::markOutdated(const FileStamp& now) {
    lastSeenOnDisk_ = now;
    emit changed();
}

void Document::setEngine(const std::optional<Engine>& engine) {
    if (engine == engine_)
        return;
    engine_ = engine;
    restart();
}

void Document::restart() {
    original_ = marked_ = result_ = {};
    lastRun_ = {};
    job_.cancel();
    resident_ = engine_ && isReadable() ? std::make_shared<Resident>(*engine_) : nullptr;
    // What was read ahead can be shown without a trip to the job's thread.
    if (const Surface ahead = resident_ && !image_.marked ? image_.uploadOn(*engine_) : Surface{}) {
        resident_->source = ahead;
        original_ = DisplayImage::of(ahead);
        result_ = hasActiveSteps() ? DisplayImage{} : original_;
    }
    image_.uploaded.reset();
    recompute();
}

void Document::stopBefore(std::optional<int> step) {
    stopBefore_ = step;
    recompute();
}

void Document::recompute() {
    isCurrent_ = false;
    if (std::exchange(hasFailed_, false))
        emit failureIsPast();
    io::Recipe shownRecipe = steps_.recipe();
    if (stopBefore_ && *stopBefore_ < std::ssize(shownRecipe.steps))
        shownRecipe.steps.resize(*stopBefore_);
    if (resident_) {
        job_.start([this, resident = resident_, image = image_.file.image, marked = image_.marked,
                    recipe = shownRecipe, visible = visible_](const JobContext& context) {
            const auto deliver = [&](const auto& update) {
                context.deliverAnyway([this, resident, update] {
                    if (resident != resident_)
                        return;
                    update();
                    emit changed();
                });
            };
            auto& [engine, source, exact, preview] = *resident;
            if (!source) {
                const DisplayImage markedPicture =
                    marked ? DisplayImage::of(engine.upload(marked)) : DisplayImage{};
                source = engine.upload(image);
                deliver([this, picture = DisplayImage::of(source), markedPicture] {
                    original_ = picture;
                    marked_ = markedPicture;
                });
            }
            if (needsPreview(engine, source.size(), recipe)) {
                deliver([this, picture = makePreview(engine, preview, source, recipe, visible)] {
                    result_ = picture;
                });
                pause(context.stop);
            }
            // A run that is over in a moment is left to finish, or a steady drag would show nothing.
            const std::stop_token stop =
                needsPreview(engine, source.size(), recipe) ? context.stop : std::stop_token{};
            deliver([this, run = exact.run(source, recipe.steps, {.light = recipe.light, .stop = stop}),
                     superseded = context.stop] {
                result_ = DisplayImage::of(run.surface);
                lastRun_ = run;
                isCurrent_ = !superseded.stop_requested() && !stopBefore_;
            });
        });
    }
    emit changed();
}

} // namespace texelview
