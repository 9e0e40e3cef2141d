#pragma once

#include "base/job_queue.h"
#include "core/sources/film_alignment.h"
#include "core/steps/evaluator.h"
#include "model/document/step_stack.h"

namespace texelview {

/// One open image and its steps. It keeps its result up to date in the background.
class Document : public Activity {
    Q_OBJECT

public:
    Document(Frame image, io::Recipe recipe);

    const Frame& image() const { return image_; }
    const Path& path() const { return image_.path; }
    /// The file's name, after as many of its folders as tell it from the other open ones.
    QString name() const;
    void setName(const QString& name) { name_ = name; }
    /// The user's own name for it; empty if there is none.
    const QString& label() const { return label_; }
    void setLabel(const QString& label);
    /// What tells it from the other variants of its source; empty if there are none.
    const QString& distinction() const { return distinction_; }
    void setDistinction(const QString& distinction) { distinction_ = distinction; }
    bool isReadable() const { return image_.failure.isEmpty(); }
    StepStack& steps() { return steps_; }
    const StepStack& steps() const { return steps_; }
    bool hasActiveSteps() const;

    /// Without steps, an image and its result have one.
    const ValueSettings& look(bool ofResult = true) const { return looks_.at(ofResult || !hasActiveSteps()); }
    void setLook(const ValueSettings& look, bool ofResult = true);
    /// See ImageSet::isOverlay().
    const std::optional<OverlayStyle>& overlay() const { return overlay_; }
    void setOverlay(const std::optional<OverlayStyle>& style);

    /// Of a film that is aligned with A; otherwise null.
    const std::shared_ptr<const FilmAlignment>& alignment() const { return alignment_; }
    /// Of a film that is not, and should be: a sentence on why.
    const QString& misfit() const { return misfit_; }
    void setAlignment(std::shared_ptr<const FilmAlignment> alignment, const QString& misfit);

    /// Another file, or another state of the same one, under the same steps.
    void setImage(Frame image);
    /// The file is now in a state that cannot be read, so the pixels are those from before.
    void markOutdated(const Revision& now);
    const Revision& lastSeenOnDisk() const { return lastSeenOnDisk_; }
    const std::optional<texel::Engine>& engine() const { return engine_; }
    void setEngine(const std::optional<texel::Engine>& engine);
    /// Shows the image at its place within this box, or with none, alone.
    void setCanvas(std::optional<texel::Rect> canvas);
    /// Shows the image as it reaches a step instead of the result, until called with none.
    void stopBefore(std::optional<int> step);
    bool isStopped() const { return stopBefore_.has_value(); }
    /// Runs the steps again if one of them reads that source, which has changed.
    void followSecondImage(const Source& source);
    /// Also keeps the original as the steps crop and turn it.
    void setLinesUp(bool linesUp);
    bool linesUp() const { return linesUp_; }
    /// The part of the result that is on screen, from 0 to 1; a preview covers only that.
    void setVisiblePart(QRectF part) { visible_ = part; }

    /// Empty until they have reached the engine. A result stays until the next one replaces it.
    const DisplayImage& original() const { return original_; }
    /// Empty unless it is wanted, and the steps move pixels.
    const DisplayImage& linedUp() const { return linedUp_; }
    const DisplayImage& result() const { return result_; }
    /// In its result: the steps make NaN or infinity, or pass on the image's.
    bool mayShowNonFinite() const;
    bool isTiled() const;
    /// The result is exact, and comes from the steps as they are now.
    bool isCurrent() const { return isCurrent_; }
    /// The steps as they are now could not run, so the result is from before.
    bool hasFailed() const { return !failure_.isEmpty(); }
    const QString& failure() const { return failure_; }
    const texel::RunResult& lastRun() const { return lastRun_; }
    /// Of a kernel that has failed since then; otherwise null.
    const texel::KernelReport* failedKernel() const { return failedKernel_.get(); }
    /// The latest word of a step's kernel. It may be null.
    const texel::KernelReport* reportOn(const texel::Step& step) const;
    /// Whether a step reads p1 to p4, as far as is known; any other number is always read.
    bool readsParameter(const texel::Step& step, const texel::ParameterInfo& parameter) const;

signals:
    /// Other pixels, or other news of their source.
    void imageChanged();
    /// Just before that: it shows another file now, or its own has been written to.
    void fileReplaced();
    void fileRewritten();
    /// The pictures, or whether they are current or on their way.
    void resultChanged();
    /// A look, or how it lies over others.
    void lookChanged();
    void failed(const std::exception_ptr& failure);
    /// The steps that failed have been changed.
    void failureIsPast();

private:
    void restart();
    void recompute();
    void evaluate(bool mayPreview);
    void receive(const std::shared_ptr<Evaluator>& from, const Evaluator::Progress& progress,
                 const std::stop_token& superseded);

    Frame image_;
    Revision lastSeenOnDisk_ = image_.revision;
    QString name_;
    QString label_;
    QString distinction_;
    /// Of the original, and of the result.
    std::array<ValueSettings, 2> looks_;
    std::optional<OverlayStyle> overlay_;
    std::shared_ptr<const FilmAlignment> alignment_;
    QString misfit_;
    bool linesUp_ = false;
    StepStack steps_;
    std::optional<int> stopBefore_;
    std::optional<texel::Rect> canvas_;
    QRectF visible_{0, 0, 1, 1};
    std::optional<texel::Engine> engine_;
    /// Only the job's thread looks inside.
    std::shared_ptr<Evaluator> evaluator_;
    DisplayImage original_;
    DisplayImage linedUp_;

    DisplayImage result_;
    bool isCurrent_ = false;
    QString failure_;
    texel::RunResult lastRun_;
    std::shared_ptr<const texel::KernelReport> failedKernel_;
    /// Gives the cores to a preview's frame, and the slider time to move again, before the long run.
    Delay refining_{80, [this] { evaluate(false); }};
    DisposableJob job_;
};

} // namespace texelview
