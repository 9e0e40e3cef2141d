#include "model/document/document.h"
#include "core/steps/linked_image.h"
#include "core/steps/step_edits.h"
#include "io/recipes/step_text.h"

#include "base/messages.h"

#include <utility>

namespace texelview {

using namespace texel;

Document::Document(Frame image, io::Recipe recipe) : image_(std::move(image)), steps_(std::move(recipe)) {
    connect(&steps_, &StepStack::changed, this, &Document::recompute);
    connect(&job_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        failure_ = isA<DeviceError>(failure) ? QString() : messageOf(failure);
        failedKernel_ = failedKernelOf(failure);
        emit failed(failure);
    });
    include({&job_, &refining_});
    connect(this, &Activity::ended, this, &Document::resultChanged);
}

QString Document::name() const {
    return path().isEmpty()                        ? image_.source->name()
           : name_.endsWith(path().name().shown()) ? name_
                                                   : path().name().shown();
}

bool Document::hasActiveSteps() const {
    return steps_.recipe().hasActiveSteps();
}

bool Document::isTiled() const {
    return engine_ && (engine_->needsTiles(original_.size) || engine_->needsTiles(result_.size));
}

bool Document::mayShowNonFinite() const {
    try {
        const StepEffects effects = effectsOf(image_.info.size, steps_.steps());
        return effects.givesNonFinite || (effects.keepsValues && image_.nonFinitePixels > 0);
    } catch (const Error&) {
        return image_.nonFinitePixels > 0;
    }
}

const KernelReport* Document::reportOn(const Step& step) const {
    const KernelReport* good = texel::reportOn(step, lastRun_.kernels);
    const KernelReport* bad = failedKernel_ ? texel::reportOn(step, {failedKernel_.get(), 1}) : nullptr;
    return bad ? bad : good;
}

bool Document::readsParameter(const Step& step, const ParameterInfo& parameter) const {
    if (!parameter.isFree)
        return true;
    const int which = parameter.name.back() - '1';
    if (!io::isUserKernel(step))
        return io::needsOf(step).sliders.at(which);
    // A file that does not compile keeps the sliders that it had.
    for (const KernelReport* report : {reportOn(step), texel::reportOn(step, lastRun_.kernels)})
        if (report && report->sliders)
            return report->sliders->at(which);
    return step.number(parameter.name) != 0;
}

void Document::setCanvas(std::optional<Rect> canvas) {
    if (canvas == canvas_)
        return;
    canvas_ = canvas;
    restart();
}

void Document::setImage(Frame image) {
    const bool isUpdate = evaluator_ && image.source == image_.source && image.source->isLive() &&
                          hasActiveSteps() && image.part == image_.part &&
                          image.info.size == image_.info.size && image.revision != image_.revision;
    const bool isAnotherFile = image.path != image_.path;
    const bool isRewritten = image.revision.file != lastSeenOnDisk_.file;
    // Any canvas was for the old pixels; whoever hears of the new ones sets it again.
    canvas_.reset();
    image_ = std::move(image);
    lastSeenOnDisk_ = image_.revision;
    // The result stays until the next, which may be made from it.
    if (isUpdate)
        recompute();
    else
        restart();
    if (isAnotherFile)
        emit fileReplaced();
    else if (isRewritten)
        emit fileRewritten();
    emit imageChanged();
}

void Document::markOutdated(const Revision& now) {
    lastSeenOnDisk_ = now;
    emit fileRewritten();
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
    if (const Surface ahead = evaluator_ && !canvas_ ? image_.readyOn(*engine_) : Surface{}) {
        original_ = DisplayImage::of(ahead);
        result_ = hasActiveSteps() ? DisplayImage{} : original_;
    } else if (image_.onHost) {
        image_.onEngine.reset();
    }
    recompute();
}

void Document::setLabel(const QString& label) {
    label_ = label.simplified();
    emit imageChanged();
}

void Document::setAlignment(std::shared_ptr<const FilmAlignment> alignment, const QString& misfit) {
    alignment_ = std::move(alignment);
    misfit_ = misfit;
    emit imageChanged();
}

void Document::setLook(const ValueSettings& look, bool ofResult) {
    const auto before = looks_;
    looks_.at(ofResult) = look;
    if (!hasActiveSteps())
        looks_.fill(look);
    if (looks_ != before)
        emit lookChanged();
}

void Document::setOverlay(const std::optional<OverlayStyle>& style) {
    if (style == overlay_)
        return;
    overlay_ = style;
    emit lookChanged();
}

void Document::followSecondImage(const Source& source) {
    const auto readsIt = [&](const Step& step) {
        return step.enabled && LinkedImage::of(step) && LinkedImage::of(step)->source().get() == &source;
    };
    if (std::ranges::any_of(steps_.steps(), readsIt))
        recompute();
}

void Document::setLinesUp(bool linesUp) {
    if (linesUp == linesUp_)
        return;
    linesUp_ = linesUp;
    linedUp_ = {};
    recompute();
}

void Document::stopBefore(std::optional<int> step) {
    if (step == stopBefore_)
        return;
    stopBefore_ = step;
    recompute();
}

void Document::recompute() {
    isCurrent_ = false;
    if (hasFailed()) {
        failure_.clear();
        emit failureIsPast();
    }
    evaluate(true);
    refining_.stop();
    emit resultChanged();
}

void Document::evaluate(bool mayPreview) {
    if (!evaluator_)
        return;
    Evaluator::Request request{image_, steps_.recipe(), !stopBefore_, linesUp_,
                               mayPreview ? std::optional(visible_) : std::nullopt};
    if (stopBefore_ && *stopBefore_ < std::ssize(request.recipe.steps))
        request.recipe.steps.resize(*stopBefore_);
    job_.start([this, evaluator = evaluator_, request](const JobContext& context) {
        evaluator->run(request, context.stop, [&](const Evaluator::Progress& progress) {
            context.deliverAnyway(
                std::bind_front(&Document::receive, this, evaluator, progress, context.stop));
        });
    });
}

void Document::receive(const std::shared_ptr<Evaluator>& from, const Evaluator::Progress& progress,
                       const std::stop_token& superseded) {
    if (from != evaluator_)
        return;
    const bool isLatest = !superseded.stop_requested();
    if (!progress.original && linesUp_)
        linedUp_ = progress.linedUp;
    if (progress.original) {
        original_ = progress.original;
    } else if (progress.preview) {
        result_ = progress.preview;
        if (isLatest)
            refining_.restart();
    } else {
        // A result that was still there took no run.
        const double earlier = std::exchange(lastRun_, progress.run).milliseconds;
        if (lastRun_.milliseconds == 0)
            lastRun_.milliseconds = earlier;
        result_ = DisplayImage::of(lastRun_.surface);
        isCurrent_ = isLatest && !stopBefore_;
        failedKernel_.reset();
    }
    emit resultChanged();
}

} // namespace texelview
