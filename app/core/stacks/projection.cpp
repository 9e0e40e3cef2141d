#include "core/stacks/projection.h"
#include <texel/error.h>

#include "base/messages.h"
#include "base/recent_results.h"
#include "core/effects/true_metadata.h"
#include "core/stacks/slices.h"
#include "io/metadata/calibration.h"
#include "io/support/recast.h"

#include <texel/memory.h>
#include <texel/stack.h>

namespace texelview {

using namespace texel;

namespace {

/// 0 for an image that is no stack.
char axisToFold(const io::FileInfo& info, Projection projection) {
    if (projection.axis != 0 && !io::axisNamed(info.axes, projection.axis))
        refuse(Text::tr("project: there is no axis %1, only %2")
                   .arg(projection.axis)
                   .arg(io::lettersOf(info.axes)));
    const QString letters = isStack(info) ? stackAxesOf(info) : QString();
    if (projection.axis != 0 || letters.isEmpty())
        return projection.axis;
    // An array's first axis may be a pixel's channels.
    const auto first =
        std::ranges::find_if(info.axes, [&](const io::Axis& axis) { return letters.contains(axis.letter); });
    return letters.contains('Z') ? 'Z' : first->letter;
}

bool foldsChannels(const io::FileInfo& info, char axis) {
    const io::Axis* folded = io::axisNamed(info.axes, axis);
    return folded && !folded->indexesFrames;
}

io::FileInfo withoutAxis(io::FileInfo info, char axis) {
    if (foldsChannels(info, axis)) {
        info.pixelFormat = formatOfChannel(info.pixelFormat);
        info.channelNames = {"Y"};
        if (std::exchange(info.layersAreBands, false)) {
            info.layers.clear();
            info.layer.clear();
        }
    }
    std::erase_if(info.axes, [&](const io::Axis& each) { return each.letter == axis; });
    info.frameCount = io::frameCountOf(info.axes);
    info.video.reset();
    return info;
}

/// The frame of one stack that has another's places, on the axes that both have by name.
int frameAmong(const io::Axes& axes, const io::Axes& others, int otherFrame) {
    int frame = 1;
    for (const io::Axis& axis : io::frameAxesOf(axes))
        frame = io::frameAt(axes, frame, axis.letter, io::placeAlong(others, otherFrame, axis.letter));
    return frame;
}

/// A source is told from a later one at its address by when it was made.
using FoldKey = std::tuple<const Source*, QDateTime, Revision, io::Part, io::Recipe, bool>;

/// Its recipe ends in its only projection.
class ProjectedSource : public Source {
public:
    ProjectedSource(std::shared_ptr<Source> stack, io::Recipe recipe, Engine engine, bool keepsType)
        : stack_(std::move(stack)), recipe_(std::move(recipe)),
          projection_(projectionOf(recipe_.steps.back()).value()), engine_(std::move(engine)),
          keepsType_(keepsType) {}

    QString name() const override { return stack_->name(); }
    Revision revision() const override { return stack_->revision(); }

    io::FileInfo describe(const io::ReadOptions& options) override {
        io::FileInfo info = describeStack(options);
        const char axis = axisToFold(info, projection_);
        info.axes = axesAfter(info.axes, info.size, recipe_.steps);
        info.pixelFormat = resultFormat(info.size, info.pixelFormat, recipe_.steps);
        if (const Size size = resultSize(info.size, recipe_.steps); size != info.size)
            info.windows = {.data = Rect::of(info.size = size)};
        info = withoutAxis(info, axis);
        if (options.frame > info.frameCount)
            refuse(Text::tr("there is no frame %1; the projection has %2")
                       .arg(options.frame)
                       .arg(info.frameCount));
        if (axis != 0 && !keepsType_)
            info.pixelFormat = Projector::resultFormat(projection_.fold, info.pixelFormat);
        info.sampleDepth = info.pixelFormat.depth;
        info.tile = {};
        info.isConverted = info.isIndexed = false;
        io::completeAxes(info, info.layersAreBands ? io::axisNamed(info.axes, 'C')->length : 0);
        return info;
    }

    Frame read(const io::ReadOptions& options) override {
        const Revision now = revision();
        const io::Part part = io::Part::of(options);
        static RecentResults<FoldKey, Kept<io::ImageFile>, 16> folds;
        const auto known = folds.entryFor({stack_.get(), stack_->made, now, part, recipe_, keepsType_});
        const std::scoped_lock lock(known->mutex);
        std::shared_ptr<const io::ImageFile> file = known->value.get();
        if (!file) {
            file = std::make_shared<const io::ImageFile>(fold(options));
            known->value = {hostBudget(), file, file->image.bytes()};
        }
        return {*file, shared_from_this(), {}, part, now, file->image};
    }

private:
    io::FileInfo describeStack(const io::ReadOptions& options) const {
        return stack_->describe(io::Part::of(options).at(1, options.layer).reading(options.stop));
    }

    io::ImageFile fold(const io::ReadOptions& options);
    void describeFold(io::ImageFile& fold, const Frame& slice, char axis) const;

    const std::shared_ptr<Source> stack_;
    const io::Recipe recipe_;
    const Projection projection_;
    const Engine engine_;
    const bool keepsType_;
};

io::ImageFile ProjectedSource::fold(const io::ReadOptions& options) {
    io::ImageFile file{{describe(options)}};
    const io::FileInfo whole = describeStack(options);
    const char axis = axisToFold(whole, projection_);
    const io::Part start =
        io::Part::of(options).at(frameAmong(whole.axes, file.info.axes, options.frame), options.layer);
    io::Recipe before{{recipe_.steps.begin(), recipe_.steps.end() - 1}, recipe_.light};
    for (Step& step : before.steps)
        if (step.enabled)
            io::loadStepFile(step);
    const Engine engine = before.hasActiveSteps() ? engine_ : Engine::cpu();

    Projector projector(axis == 0 ? Fold::Max : projection_.fold, recipe_.light);
    Frame frame;
    Surface result;
    for (const Slice& slice :
         axis == 0 ? std::vector{Slice{start}} : slicesAlong(*stack_, whole, start, axis)) {
        if (options.stop.stop_requested())
            throw Cancelled();
        if (!result || slice.channel <= 0) {
            frame = stack_->read(slice.part.reading(options.stop));
            result = frame.on(engine);
            if (before.hasActiveSteps())
                result = engine.run(result, io::withImagesLike(before, slice.part).steps,
                                    {.light = before.light, .stop = options.stop});
        }
        const bool isAsRead = slice.channel < 0 && !before.hasActiveSteps();
        projector.add(isAsRead ? frame.pixels()
                               : engine.download(
                                     slice.channel < 0 ? result : channelOf(engine, result, slice.channel)));
    }
    file.image = projector.result();
    if (const Format& wanted = file.info.pixelFormat; file.image.format().depth != wanted.depth)
        file.image = io::recastData(file.image, wanted.depth, wanted.noData).image.withFormat(wanted);
    file.image = std::move(file.image).frozen();
    describeFold(file, frame, axis);
    return file;
}

void ProjectedSource::describeFold(io::ImageFile& fold, const Frame& slice, char axis) const {
    fold.info.pixelFormat = fold.image.format();
    fold.info.windows.data = placeOf(fold.image);
    fold.nonFinitePixels = io::countNonFinite(fold.image);
    io::Metadata& metadata = fold.metadata = slice.metadata;
    fold.info.remarks << keepWhatIsTrue(metadata, slice.info.windows.data, recipe_.steps, fold.image.format(),
                                        true);
    if (axis == 0) {
        fold.info.remarks << Text::tr("It is no stack, so there was nothing to project.");
        return;
    }
    metadata.changes.hasOtherValues = true;
    metadata.isBoolean &= projection_.fold == Fold::Max;
    metadata.axes = fold.info.axes;
    // An array is written as NumPy would fold it, however that shape is guessed.
    if (metadata.axesOrigin == io::AxesOrigin::Guess)
        metadata.axesOrigin = io::AxesOrigin::User;
    metadata.palette.clear();
    if (axis == 'T')
        metadata.milliseconds.reset();
    if (foldsChannels(slice.info, axis))
        metadata.bands.clear();
    const io::Calibration calibration = io::calibrationOf(metadata.axes);
    if (metadata.calibration)
        metadata.calibration = calibration.description.isEmpty() ? std::nullopt : std::optional(calibration);
}

} // namespace

bool projects(const io::Recipe& recipe) {
    return std::ranges::any_of(recipe.steps, [](const Step& step) { return projectionOf(step).has_value(); });
}

std::pair<io::Recipe, io::Recipe> splitAtProjection(const io::Recipe& recipe) {
    const auto end = std::find_if(recipe.steps.rbegin(), recipe.steps.rend(), [](const Step& step) {
                         return projectionOf(step).has_value();
                     }).base();
    return {{{recipe.steps.begin(), end}, recipe.light}, {{end, recipe.steps.end()}, recipe.light}};
}

std::shared_ptr<Source> projectedSource(std::shared_ptr<Source> source, const io::Recipe& folding,
                                        const Engine& engine, bool keepsType) {
    io::Recipe next{{}, folding.light};
    for (const Step& step : folding.steps) {
        next.steps.push_back(step);
        if (projectionOf(step))
            source = std::make_shared<ProjectedSource>(source, std::exchange(next, {{}, folding.light}),
                                                       engine, keepsType);
    }
    return source;
}

std::pair<Frame, io::Recipe> projected(const Engine& engine, const Frame& frame, const io::Recipe& recipe,
                                       const std::stop_token& stop, bool keepsType) {
    if (!projects(recipe))
        return {frame, recipe};
    const auto [folding, rest] = splitAtProjection(recipe);
    const io::FileInfo info = infoAfterProjections(frame.info, folding);
    const io::Part part = frame.part.at(frameAmong(info.axes, frame.info.axes, frame.part.frame),
                                        info.layers.isEmpty() ? QString() : frame.part.layer);
    return {projectedSource(frame.stack(), folding, engine, keepsType)->read(part.reading(stop)), rest};
}

io::FileInfo infoAfterProjections(io::FileInfo info, const io::Recipe& recipe) {
    for (const Step& step : recipe.steps)
        if (const auto projection = projectionOf(step))
            info = withoutAxis(info, axisToFold(info, *projection));
    return info;
}

} // namespace texelview
