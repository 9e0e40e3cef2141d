#include "model/document/document.h"

#include "base/messages.h"

#include <texel/error.h>

#include <utility>

namespace texelview {

using namespace texel;

Document::Document(LoadedImage image, io::Recipe recipe)
    : image_(std::move(image)), steps_(std::move(recipe)) {
    connect(&steps_, &StepStack::changed, this, &Document::recompute);
    connect(&job_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        failure_ = isA<DeviceError>(failure) ? QString() : messageOf(failure);
        emit failed(failure);
    });
    connect(&job_, &JobQueue::becameIdle, this, &Document::resultChanged);
}

QString Document::name() const {
    return path().isEmpty() ? image_.source->name() : path().shown().section('/', -1 - foldersInName_);
}

bool Document::hasActiveSteps() const {
    return std::ranges::any_of(steps_.steps(), &Step::enabled);
}

bool Document::isTiled() const {
    return engine_ && (engine_->needsTiles(original_.size) || engine_->needsTiles(result_.size));
}

bool Document::mayShowNonFinite() const {
    try {
        const StepEffects effects = effectsOf(image_.file.info.size, steps_.steps());
        return effects.givesNonFinite || (effects.keepsValues && image_.file.nonFinitePixels > 0);
    } catch (const Error&) {
        return image_.file.nonFinitePixels > 0;
    }
}

void Document::setCanvas(std::optional<Rect> canvas) {
    if (std::exchange(canvas_, canvas) != canvas)
        restart();
}

void Document::setImage(LoadedImage image) {
    const bool isUpdate = evaluator_ && image.source == image_.source && image.source->isLive() &&
                          hasActiveSteps() &&
                          std::tie(image.frame, image.layer, image.file.info.size) ==
                              std::tie(image_.frame, image_.layer, image_.file.info.size) &&
                          image.stamp != image_.stamp;
    // Any canvas was for the old pixels; whoever hears of the new ones sets it again.
    canvas_.reset();
    image_ = std::move(image);
    lastSeenOnDisk_ = image_.stamp;
    // The result stays until the next, which may be made from it.
    if (isUpdate)
        recompute();
    else
        restart();
    emit imageChanged();
}

void Document::markOutdated(const FileStamp& now) {
    lastSeenOnDisk_ = now;
    emit imageChanged();
}

void Document::setEngine(const std::optional<Engine>& engine) {
    if (engine == engine_)
        return;
    engine_ = engine;
    restart();
}

void Document::restart() {
    original_ = linedUp_ = result_ = {};
    lastRun_ = {};
    job_.cancel();
    evaluator_ = engine_ && isReadable() ? std::make_shared<Evaluator>(*engine_, canvas_) : nullptr;
    // What was read ahead can be shown without a trip to the job's thread.
    if (const Surface ahead = evaluator_ && !canvas_ ? image_.uploadOn(*engine_) : Surface{}) {
        original_ = DisplayImage::of(ahead);
        result_ = hasActiveSteps() ? DisplayImage{} : original_;
    } else if (!image_.isHeld()) {
        image_.uploaded.reset();
    }
    recompute();
}

void Document::setLabel(const QString& label) {
    label_ = label.simplified();
    emit imageChanged();
}

void Document::setLinesUp(bool linesUp) {
    if (std::exchange(linesUp_, linesUp) == linesUp)
        return;
    linedUp_ = {};
    recompute();
}

void Document::stopBefore(std::optional<int> step) {
    if (std::exchange(stopBefore_, step) != step)
        recompute();
}

void Document::recompute() {
    isCurrent_ = false;
    if (!std::exchange(failure_, {}).isEmpty())
        emit failureIsPast();
    io::Recipe shownRecipe = steps_.recipe();
    if (stopBefore_ && *stopBefore_ < std::ssize(shownRecipe.steps))
        shownRecipe.steps.resize(*stopBefore_);
    if (evaluator_) {
        job_.start([this, evaluator = evaluator_, image = image_, shownRecipe, isWhole = !stopBefore_,
                    linesUp = linesUp_, visible = visible_](const JobContext& context) {
            evaluator->run(image, shownRecipe, isWhole, linesUp, visible, context.stop,
                           [&](const Evaluator::Progress& progress) {
                               context.deliverAnyway([this, evaluator, progress, stop = context.stop] {
                                   if (evaluator == evaluator_)
                                       receive(progress, !stop.stop_requested());
                               });
                           });
        });
    }
    emit resultChanged();
}

void Document::receive(const Evaluator::Progress& progress, bool isLatest) {
    if (!progress.original && linesUp_)
        linedUp_ = progress.linedUp;
    if (progress.original) {
        original_ = progress.original;
    } else if (progress.preview) {
        result_ = progress.preview;
    } else {
        // A result that was still there took no run.
        const double earlier = std::exchange(lastRun_, progress.run).milliseconds;
        if (lastRun_.milliseconds == 0)
            lastRun_.milliseconds = earlier;
        result_ = DisplayImage::of(lastRun_.surface);
        isCurrent_ = isLatest && !stopBefore_;
    }
    emit resultChanged();
}

} // namespace texelview
