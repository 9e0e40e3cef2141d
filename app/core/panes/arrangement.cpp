#include "core/panes/arrangement.h"
#include "core/stacks/projection.h"
#include "io/recipes/step_text.h"

#include "base/messages.h"
#include "core/effects/step_changes.h"
#include "core/panes/slice_reader.h"
#include "core/view/looks.h"

#include <texel/range.h>
#include <texel/stack.h>
#include <texel/statistics.h>

namespace texelview {

using namespace texel;

namespace {

bool holdsNonFinite(const Engine& engine, const Surface& image) {
    const Format& format = image.format();
    if (!traitsOf(format.depth).isFloat)
        return false;
    // The range of data is about to ask for its census, which saves a trip.
    if (format.isData() && !format.noData)
        return ValueCensus(engine, image).count() < double(image.size().pixels()) * format.channels;
    return std::ranges::any_of(statistics(engine, image),
                               [](const ChannelStatistics& each) { return each.nans + each.infinities > 0; });
}

OverlayKind kindOfValues(const Format& format, std::span<const std::int64_t> labels) {
    if (format.isData() && format.channels == 2)
        return OverlayKind::Flow;
    const auto isOnOrOff = [](std::int64_t label) { return label == 0 || label == 1 || label == 255; };
    if (!labels.empty() && labels.size() <= 2 && std::ranges::all_of(labels, isOnOrOff))
        return OverlayKind::Mask;
    const bool isLevels = format.depth == Depth::U8 && labels.size() > 100 && !format.isLabels();
    return isPhoto(format) || format.isLabels() || (!labels.empty() && !isLevels) ? OverlayKind::Labels
                                                                                  : OverlayKind::Heat;
}

/// By their lengths, as one of the two may have guessed its letters.
bool sharesAnAxis(const io::FileInfo& overlay, const io::FileInfo& image) {
    const auto isShared = [&](const io::Axis& axis) {
        return std::ranges::count(io::frameAxesOf(image.axes), axis.length, &io::Axis::length) > 0;
    };
    return (overlay.frameCount > 1 && overlay.frameCount == image.frameCount) ||
           std::ranges::any_of(io::frameAxesOf(overlay.axes), isShared);
}

/// Why the one cannot lie over the other; empty if it can.
QString misfitOf(const io::FileInfo& overlay, Size size, const io::FileInfo& image, Size original) {
    if (overlay.frameCount > 1 && image.frameCount > 1 && !sharesAnAxis(overlay, image))
        return Text::tr("it has %1 frames, and the image %2").arg(overlay.frameCount).arg(image.frameCount);
    // A network's map is coarse, and its sides are rounded.
    const auto hasShape = [&](Size other) {
        return std::abs(double(size.width) * other.height / other.width - size.height) <=
               std::max(1.0, size.height * 0.02);
    };
    return hasShape(original)
               ? QString()
               : Text::tr("it is %1, and the image %2").arg(io::text(size), io::text(original));
}

/// As the steps move the image that it lies on.
Surface movedLike(const Engine& engine, const Surface& overlay, Size original, std::vector<Step> moves,
                  const std::stop_token& stop) {
    if (moves.empty())
        return overlay;
    if (overlay.size() != original)
        moves.insert(moves.begin(),
                     makeStep(StepKind::Resize, {double(original.width), double(original.height)}));
    for (Step& step : moves)
        if (describe(step.kind).filter)
            step.filter = Filter::Nearest;
    return engine.run(overlay, moves, {.stop = stop});
}

} // namespace

class Arranger::Job {
public:
    Job(Arranger& owner, const PaneWish& wish, const Options& options)
        : engine_(owner.engine_), before_(owner.made_), wish_(wish), options_(options),
          image_(engine_, wish.image, options.stop) {}

    Arrangement run() {
        if (wish_.view == StackView::Mosaic)
            addMosaic();
        if (wish_.view == StackView::Composite)
            addChannels();
        for (const PaneWish::Overlay& overlay : wish_.overlays)
            result_.overlays.push_back(std::make_shared<const OverlayPixels>(overlayOf(overlay)));
        return result_;
    }

    std::vector<Made> made;

private:
    /// The slices say which frames it is of, so the one that is shown does not count.
    Surface remembered(PaneWish of, std::vector<Slice> slices, SheetPlan plan,
                       const std::function<Surface()>& make) {
        const auto bare = [](Subject& subject) {
            subject = {{{}, subject.frame.source, {}, {}, subject.frame.revision}, subject.recipe};
        };
        bare(of.image);
        for (PaneWish::Overlay& overlay : of.overlays)
            bare(overlay.subject);
        if (of.errors)
            bare(of.errors->reference);
        const auto old = std::ranges::find_if(before_, [&](const Made& each) {
            return each.wish == of && each.slices == slices && each.plan == plan;
        });
        const Surface surface = old != before_.end() ? old->surface : make();
        made.push_back({std::move(of), std::move(slices), plan, surface});
        return surface;
    }

    Sheet sheetOf(const PaneWish& of, const std::vector<Slice>& slices, int pixelBytes,
                  const std::function<Surface(SheetPlan)>& draw) {
        const Mosaic& mosaic = *result_.mosaic;
        const auto pictureOf = [&](SheetPlan plan) {
            const auto [columns, rows] = mosaic.grid();
            const auto [x, y, width, height] = plan.cells;
            return DisplayImage{
                remembered(of, slices, plan, [&] { return draw(plan); }),
                mosaic.size(),
                {double(x) / columns, double(y) / rows, double(width) / columns, double(height) / rows},
                plan.level == 0};
        };
        const SheetPlan whole = SheetPlan::within(engine_, mosaic, Rect::of(mosaic.grid()), 0, pixelBytes);
        Sheet sheet{pictureOf(whole)};
        const Rect near = intersection(options_.closeup.value_or(SheetPlan{}).cells, whole.cells);
        if (const SheetPlan plan =
                near.empty() ? whole
                             : SheetPlan::within(engine_, mosaic, near, options_.closeup->level, pixelBytes);
            plan.level < whole.level)
            sheet.closeup = pictureOf(plan);
        return sheet;
    }

    Surface tiled(SheetPlan plan, bool blends, const TileMaker& tileAt) const {
        int done = 0;
        const auto counted = [&](int index) {
            if (options_.progress)
                options_.progress(
                    done++, int(std::min<std::int64_t>(plan.cells.size().pixels(), result_.mosaic->count())));
            return tileAt(index);
        };
        return drawSheet(engine_, *result_.mosaic, plan, blends, counted, options_.stop);
    }

    Sheet tilesOf(SliceReader& reader, const Subject& subject, const std::vector<Slice>& slices) {
        const Mosaic& mosaic = *result_.mosaic;
        const Format format =
            resultFormat(reader.info().size, reader.info().pixelFormat, reader.first().recipe.steps);
        const bool isAll = std::ssize(slices) == reader.info().frameCount && slices[0].channel < 0 &&
                           !reader.first().hasSteps();
        const std::vector<Surface> strips =
            isAll ? reader.first().frame.stack()->stripsOn(engine_) : std::vector<Surface>();
        return sheetOf(
            {subject}, slices, slices[0].channel < 0 ? format.pixelBytes() : traitsOf(format.depth).bytes,
            [&](SheetPlan plan) {
                if (!strips.empty() && plan == SheetPlan{Rect::of(mosaic.grid())})
                    return mosaicOf(engine_, strips, mosaic.tile, mosaic.columns);
                return tiled(plan, true, [&](int index) { return reader.pixelsOf(slices[index]); });
            });
    }

    void addMosaic() {
        const std::vector<Slice> slices = image_.tilesAlong(wish_.tilesAlong);
        const auto mosaic = std::make_shared<Mosaic>(slices, image_.info().axes, image_.resultSize());
        result_.mosaic = mosaic;
        result_.tiles = wish_.errors ? errorsOf(*wish_.errors) : tilesOf(image_, wish_.image, slices);
        const Surface& sheet = result_.tiles.whole.surface;
        result_.hasNonFinite = holdsNonFinite(engine_, sheet);
        // A dead channel looks like any faint one.
        if (sheet.size() == mosaic->size() && sheet.format().isData() && sheet.format().channels == 1)
            mosaic->flatValues = flatValuesIn(engine_, sheet, *mosaic);
    }

    /// Tile by tile, so that no map reads across a seam, and none is of reduced images.
    Sheet errorsOf(const PaneWish::Errors& errors) {
        const std::vector<Slice>& slices = result_.mosaic->slices;
        SliceReader reference(engine_, errors.reference, options_.stop);
        const std::vector<Slice> others = reference.tilesAlong(wish_.tilesAlong);
        if (others.size() != slices.size())
            refuse(Text::tr("A has %1 tiles, and B has %2").arg(others.size()).arg(slices.size()));
        Matching matching = errors.matching;
        if (!matching.range && (reference.info().pixelFormat.isData() || others[0].channel >= 0))
            matching.range =
                ValueCensus(engine_, tilesOf(reference, errors.reference, others).whole.surface).range();
        const auto errorsAt = [&](int index) {
            const FramePair pair(engine_,
                                 {reference.subjectOf(others[index]), image_.subjectOf(slices[index])},
                                 matching, {}, options_.stop);
            if (!pair.mismatch().isEmpty())
                refuse(pair.mismatch());
            return Upload{engine_, pair.pixels().map(errors.kind, {.stop = options_.stop})};
        };
        PaneWish of{.image = wish_.image, .errors = errors};
        of.errors->gain = 1;
        std::vector<Slice> both = slices;
        both.insert(both.end(), others.begin(), others.end());
        Sheet sheet =
            sheetOf(of, both, sizeof(float), [&](SheetPlan plan) { return tiled(plan, true, errorsAt); });
        for (DisplayImage* picture : {&sheet.whole, &sheet.closeup})
            if (*picture)
                picture->surface = colored(engine_, picture->surface, errors.kind, errors.gain);
        return sheet;
    }

    void addChannels() {
        result_.isComposite = true;
        const std::vector<Slice> slices = image_.slicesAlong('C');
        for (const int channel : wish_.channels) {
            if (channel >= std::ssize(slices))
                refuse(Text::tr("its steps leave no channel %1").arg(channel + 1));
            const Slice& slice = slices[channel];
            result_.channels.emplace_back(
                remembered({wish_.image}, {slice}, {}, [&] { return image_.subjectOf(slice).result; }),
                slice.label);
        }
    }

    OverlayPixels overlayOf(PaneWish::Overlay wished) {
        if (wished.update != 0) {
            io::ReadOptions past = wished.subject.frame.part.reading();
            past.update = wished.update;
            wished.subject = {wished.subject.frame.source->read(past), wished.subject.recipe};
        }
        // A stack that fitted the image's slices is folded with them.
        if (const io::FileInfo& own = wished.subject.frame.info;
            projects(wish_.image.recipe) && !projects(wished.subject.recipe) &&
            !sharesAnAxis(own, image_.info()) && sharesAnAxis(own, wish_.image.frame.info))
            wished.subject = {wished.subject.frame, {{makeStep("project")}}};
        SliceReader overlay(engine_, wished.subject, options_.stop);
        const Size original = wish_.image.frame.info.size;
        // It may have been made for the result, and not for the original.
        const bool fitsResult =
            overlay.resultSize() == image_.resultSize() && overlay.resultSize() != original;
        const std::vector<Step> moves =
            fitsResult ? std::vector<Step>() : movingStepsOf(wish_.image.recipe, original).steps;
        OverlayPixels pixels{.problem = misfitOf(overlay.info(), overlay.resultSize(), image_.info(),
                                                 fitsResult ? image_.resultSize() : original)};
        if (!pixels.problem.isEmpty())
            return pixels;

        const io::Part& own = overlay.first().frame.part;
        std::vector<Slice> slices;
        for (const Slice& under :
             result_.mosaic ? result_.mosaic->slices : std::vector{Slice{image_.first().frame.part}})
            slices.push_back(
                {own.at(io::frameLike(overlay.info().axes, own.frame, image_.info().axes, under.part.frame),
                        own.layer)});
        const auto tileAt = [&](int index) {
            return Upload{engine_, movedLike(engine_, overlay.subjectOf(slices[index]).result, original,
                                             moves, options_.stop)};
        };
        const PaneWish of{.image = {wish_.image.frame, {moves}}, .overlays = {{wished.subject}}};
        if (result_.mosaic)
            pixels.sheet = sheetOf(of, slices, overlay.info().pixelFormat.pixelBytes(),
                                   [&](SheetPlan plan) { return tiled(plan, false, tileAt); });
        else
            pixels.sheet.whole =
                DisplayImage::of(remembered(of, slices, {}, [&] { return tileAt(0).surface; }));
        describeOverlay(pixels, wished, moves);
        return pixels;
    }

    void describeOverlay(OverlayPixels& pixels, const PaneWish::Overlay& wished,
                         std::span<const Step> moves) const {
        const Surface& surface = pixels.sheet.whole.surface;
        if (wished.kind.value_or(OverlayKind::Labels) == OverlayKind::Labels)
            pixels.labels = labelsIn(engine_, surface, 4096);
        pixels.kind = wished.kind.value_or(kindOfValues(surface.format(), pixels.labels));
        pixels.hasNonFinite = holdsNonFinite(engine_, surface);
        if (pixels.kind != OverlayKind::Flow)
            return;
        const auto turns = [](const Step& step) {
            return describe(step.kind).action == StepAction::Turn ||
                   describe(step.kind).action == StepAction::Straighten;
        };
        if (surface.format().channels < 2 || !surface.format().isData())
            pixels.problem = Text::tr("flow is data of two channels");
        else if (std::ranges::any_of(moves, turns))
            pixels.problem = Text::tr("flow does not turn with the image");
        else if (wished.drawsLines)
            pixels.vectors = engine_.download(surface);
    }

    const Engine& engine_;
    const std::vector<Made>& before_;
    const PaneWish& wish_;
    const Options& options_;
    SliceReader image_;
    Arrangement result_;
};

bool Arranger::isInstant(const PaneWish& wish) const {
    const Frame& frame = wish.image.frame;
    constexpr std::size_t fewBytes = 32 << 20;
    const bool isAllFrames =
        frame.info.frameCount > 1 &&
        (wish.tilesAlong == 0 || io::lettersOf(io::frameAxesOf(frame.info.axes)) == QString(wish.tilesAlong));
    return engine_.capabilities().hasOwnMemory && wish.view == StackView::Mosaic && isAllFrames &&
           wish.overlays.empty() && !wish.errors && !wish.image.hasSteps() &&
           frame.info.imageBytes() * frame.info.frameCount <= fewBytes &&
           !frame.stack()->stripsOn(engine_).empty();
}

Arrangement Arranger::arrange(const PaneWish& wish, const Options& options) {
    Job job(*this, wish, options);
    Arrangement arrangement = job.run();
    made_ = std::move(job.made);
    return arrangement;
}

} // namespace texelview
